package git

import (
	"maps"
	"slices"
	"strings"
)

// Merged is a change that has been carried onto another tree.
type Merged struct {
	Tree string
	// Marked are the files that hold both sides, between conflict markers.
	Marked []string
	// SetAside are the paths whose conflict markers cannot show, such as an edit of a deleted file, or of
	// a binary one. Tree has them without the change, so that doing nothing never undoes the other side.
	SetAside []string
}

// Conflicts returns the paths of both kinds.
func (m Merged) Conflicts() []string {
	return slices.Sorted(slices.Values(slices.Concat(m.Marked, m.SetAside)))
}

// Merge carries the change from base to changed onto another tree. All three are trees: history plays no
// part, so nothing comes back that an amend or a reset has taken out of onto. No file or branch is touched.
func (r Repository) Merge(base, changed, onto string) (Merged, error) {
	switch {
	case onto == base:
		return Merged{Tree: changed}, nil
	case changed == base || changed == onto:
		return Merged{Tree: onto}, nil
	}
	tree, conflicts, err := r.mergeTrees(base, changed, onto)
	if err != nil {
		return Merged{}, err
	}
	merged := Merged{Tree: tree}
	for _, path := range slices.Sorted(maps.Keys(conflicts)) {
		if !r.gainedMarkers(tree, path, conflicts[path]) {
			return r.mergeByPath(base, changed, onto, tree, conflicts)
		}
		merged.Marked = append(merged.Marked, path)
	}
	return merged, nil
}

// sides are the two versions of a file in conflict. A side that has no such file is the zero entry.
type sides struct{ onto, changed entry }

func (r Repository) mergeTrees(base, changed, onto string) (string, map[string]sides, error) {
	git, err := r.git().withSettings(plainMerge...).withEnv(productIdentity...).withoutMergeDrivers()
	if err != nil {
		return "", nil, err
	}
	// Before 2.40, merge-tree cannot be told the base. Three commits of our own leave it no choice.
	root, err := git.commit(base, "base")
	if err != nil {
		return "", nil, err
	}
	ours, err := git.commit(onto, "trunk", root)
	if err != nil {
		return "", nil, err
	}
	theirs, err := git.commit(changed, "change", root)
	if err != nil {
		return "", nil, err
	}
	records, err := git.list("merge-tree", "--write-tree", "--no-messages", "-z", ours, theirs)
	conflicted := exitCode(err) == 1 && len(records) > 1
	if err != nil && !conflicted {
		return "", nil, err
	}
	conflicts := map[string]sides{}
	for _, record := range records[1:] {
		// A record is "MODE ID STAGE\tPATH".
		facts, path, _ := strings.Cut(record, "\t")
		parts := strings.Fields(facts)
		both := conflicts[path]
		switch parts[2] {
		case "2":
			both.onto = entry{parts[0], parts[1]}
		case "3":
			both.changed = entry{parts[0], parts[1]}
		}
		conflicts[path] = both
	}
	return records[0], conflicts, nil
}

// gainedMarkers reports whether a merge has written a conflict into a file.
func (r Repository) gainedMarkers(tree, path string, both sides) bool {
	if !both.onto.isRegular() || !both.changed.isRegular() {
		return false
	}
	merged, _ := r.Resolve(tree + ":" + path) // If it is missing, it has no markers either.
	return merged != both.onto.id && merged != both.changed.id && r.HasMarkers(tree, path)
}

// mergeByPath settles a merge that has conflicts without markers. Git's own result would not do: it keeps
// a file that onto has deleted, and moves others to made-up names. Here onto always keeps its side.
func (r Repository) mergeByPath(base, changed, onto, gitsTree string, conflicts map[string]sides) (Merged, error) {
	wanted, err := r.changes(base, changed)
	if err != nil {
		return Merged{}, err
	}
	theirs, err := r.changes(base, onto)
	if err != nil {
		return Merged{}, err
	}
	byGit, err := r.changes(onto, gitsTree)
	if err != nil {
		return Merged{}, err
	}
	theirChange, gitsChange := byPath(theirs), byPath(byGit)
	theirFiles := newPathSet(pathsOf(slices.DeleteFunc(theirs, func(c change) bool { return !c.new.exists() })))

	var merged Merged
	var kept []change
	for _, c := range wanted {
		their, byBoth := theirChange[c.path]
		both, conflicted := conflicts[c.path]
		marked := conflicted && r.gainedMarkers(gitsTree, c.path, both)
		// Git makes something else of a file that only one side has touched if it was renamed, or is in the way.
		asGitHasIt := !c.new.exists() || gitsChange[c.path].new == c.new && !theirFiles.collidesWith(c.path)
		switch {
		case byBoth && their.new == c.new:
		case !byBoth && !conflicted && asGitHasIt:
			kept = append(kept, c)
		case !byBoth || conflicted && !marked:
			merged.SetAside = append(merged.SetAside, c.path)
		case their.new.isRegular() && c.new.isRegular() && gitsChange[c.path].new.isRegular():
			kept = append(kept, gitsChange[c.path])
			if marked {
				merged.Marked = append(merged.Marked, c.path)
			}
		default:
			merged.SetAside = append(merged.SetAside, c.path)
		}
	}
	merged.Tree, err = r.apply(onto, kept)
	return merged, err
}

// Replay carries the commits of head that onto lacks onto it, and returns the last. If the merge as a whole
// has conflicts, it returns no commit. Commits that cannot be replayed one by one are joined by a merge commit.
func (r Repository) Replay(head, onto, mergeMessage string) (string, Merged, error) {
	base, err := r.MergeBase(head, onto)
	if err != nil {
		return "", Merged{}, err
	}
	whole, err := r.mergeCommits(base, head, onto)
	switch {
	case err != nil || len(whole.Conflicts()) > 0:
		return "", whole, err
	case base == onto:
		return head, whole, nil
	}
	tip, err := r.replayEach(head, onto)
	if err != nil {
		return "", whole, err
	}
	// A merge among the commits may have changed files, or settled a conflict, which a replay leaves out.
	if tree, _ := r.Resolve(tip + "^{tree}"); tree != whole.Tree {
		tip, err = r.author().commit(whole.Tree, mergeMessage, onto, head)
	}
	return tip, whole, err
}

func (r Repository) mergeCommits(base, changed, onto string) (Merged, error) {
	output, err := r.git().output("rev-parse", base+"^{tree}", changed+"^{tree}", onto+"^{tree}")
	if err != nil {
		return Merged{}, err
	}
	trees := strings.Fields(output)
	return r.Merge(trees[0], trees[1], trees[2])
}

// replayEach replays commits with their authors and messages, as far as the first that conflicts.
func (r Repository) replayEach(head, onto string) (string, error) {
	commits, err := r.git().output("rev-list", "--reverse", "--topo-order", "--no-merges", onto+".."+head, "--")
	if err != nil {
		return "", err
	}
	tip, committer := onto, r.author()
	for commit := range strings.FieldsSeq(commits) {
		merged, err := r.mergeCommits(commit+"^", commit, tip)
		if err != nil || len(merged.Conflicts()) > 0 {
			break
		}
		if tree, _ := r.Resolve(tip + "^{tree}"); tree == merged.Tree {
			continue
		}
		facts, err := r.git().line("rev-list", "-1", "--no-commit-header", "--format=%an%n%ae%n%aI%n%B", commit, "--")
		if err != nil {
			return "", err
		}
		lines := strings.SplitN(facts+"\n", "\n", 4)
		git := committer.withEnv("GIT_AUTHOR_NAME="+lines[0], "GIT_AUTHOR_EMAIL="+lines[1], "GIT_AUTHOR_DATE="+lines[2])
		tip, err = git.commit(merged.Tree, strings.TrimRight(lines[3], "\n")+"\n", tip)
		if err != nil {
			return "", err
		}
	}
	return tip, nil
}
