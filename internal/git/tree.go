package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The modes of a tree's entries, beside those of regular files.
const (
	absentMode    = "000000"
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

// entry is what a tree holds at one path.
type entry struct{ mode, id string }

func (e entry) exists() bool      { return e.mode != absentMode }
func (e entry) isRegular() bool   { return strings.HasPrefix(e.mode, "100") }
func (e entry) isSubmodule() bool { return e.mode == submoduleMode }

// change is how one path differs between two trees.
type change struct {
	path     string
	old, new entry
}

// changes runs one of Git's diff commands.
func (c command) changes(verb string, args ...string) ([]change, error) {
	fields, err := c.list(append([]string{verb, "--raw", "-z", "--no-renames"}, args...)...)
	if err != nil {
		return nil, err
	}
	var all []change
	for record := range slices.Chunk(fields, 2) {
		// A record is ":OLDMODE NEWMODE OLDID NEWID STATUS", and then the path.
		parts := strings.Fields(strings.TrimPrefix(record[0], ":"))
		all = append(all, change{path: record[1], old: entry{parts[0], parts[2]}, new: entry{parts[1], parts[3]}})
	}
	return all, nil
}

// edits returns the files that differ from the index. It starts no Git inside a submodule.
func (c command) edits() ([]change, error) {
	return c.changes("diff-files", "--ignore-submodules=all")
}

func (r Repository) changes(from, to string) ([]change, error) {
	if from == to {
		return nil, nil
	}
	return r.git().changes("diff-tree", "-r", "--ignore-submodules=none", from, to)
}

func pathsOf(changes []change) []string {
	var paths []string
	for _, c := range changes {
		paths = append(paths, c.path)
	}
	return paths
}

func byPath(changes []change) map[string]change {
	found := make(map[string]change, len(changes))
	for _, c := range changes {
		found[c.path] = c
	}
	return found
}

// Changed returns the paths in which two trees differ.
func (r Repository) Changed(from, to string) ([]string, error) {
	changes, err := r.changes(from, to)
	return pathsOf(changes), err
}

// Edited returns the files of one tree that another has changed or removed.
func (r Repository) Edited(from, to string) ([]string, error) {
	changes, err := r.changes(from, to)
	return pathsOf(slices.DeleteFunc(changes, func(c change) bool { return !c.old.exists() })), err
}

// Take returns a tree with some of its paths as another tree has them.
func (r Repository) Take(tree, source string, paths []string) (string, error) {
	changes, err := r.changes(tree, source)
	if err != nil {
		return "", err
	}
	sorted := slices.Sorted(slices.Values(paths))
	wanted := slices.DeleteFunc(changes, func(c change) bool {
		_, found := slices.BinarySearch(sorted, c.path)
		return !found
	})
	return r.apply(tree, wanted)
}

// apply returns a tree with the new side of some changes.
func (r Repository) apply(tree string, changes []change) (string, error) {
	if len(changes) == 0 {
		return tree, nil
	}
	scratch, err := os.MkdirTemp("", "archy-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	git := r.git().withSettings(exactIndex...).withSettings(freshClone...)
	git = git.withEnv("GIT_INDEX_FILE=" + filepath.Join(scratch, "index"))
	if err := git.do("read-tree", tree); err != nil {
		return "", err
	}
	var records []string
	for _, c := range changes {
		records = append(records, c.new.mode+" "+c.new.id+"\t"+c.path)
	}
	if err := git.withList(records).do("update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return git.line("write-tree", "--missing-ok")
}

func (r Repository) diff(from, to string, options ...string) (string, error) {
	args := []string{"diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none"}
	return r.git().output(slices.Concat(args, options, []string{from, to})...)
}

// Diff returns the difference between two trees, for a person to read.
func (r Repository) Diff(from, to string) (string, error) {
	return r.diff(from, to, "--patch", "--find-renames")
}

// Patch returns the difference between two trees, whole, for `git apply`.
func (r Repository) Patch(from, to string) (string, error) {
	return r.diff(from, to, "--patch", "--binary")
}

// Summary counts the files and lines between two trees.
func (r Repository) Summary(from, to string) string {
	counts, err := r.diff(from, to, "--shortstat")
	switch {
	case err != nil:
		return "the change could not be counted"
	case counts == "":
		return "no file changed"
	}
	return strings.NewReplacer("(+)", "", "(-)", "").Replace(strings.TrimSpace(counts))
}

// Files lists a tree.
func (r Repository) Files(tree string) ([]string, error) {
	return r.git().list("ls-tree", "-r", "-z", "--name-only", tree)
}

// HasMarkers reports whether a tree has a file at a path, with a conflict marker in it.
func (r Repository) HasMarkers(tree, path string) bool {
	text, _ := r.git().output("cat-file", "blob", tree+":"+path) // A file that is gone has none.
	return countMarkers(text) > 0
}

func countMarkers(text string) int { return strings.Count("\n"+text, "\n<<<<<<<") }

// parents returns the folders above a path, the nearest first.
func parents(path string) []string {
	var folders []string
	for dir := filepath.Dir(path); dir != "."; dir = filepath.Dir(dir) {
		folders = append(folders, dir)
	}
	return folders
}

// pathSet finds the paths that cannot exist beside some others, because one's file is the other's folder.
type pathSet struct{ files, folders map[string]bool }

func newPathSet(paths []string) pathSet {
	set := pathSet{files: map[string]bool{}, folders: map[string]bool{}}
	for _, path := range paths {
		set.files[path] = true
		for _, dir := range parents(path) {
			set.folders[dir] = true
		}
	}
	return set
}

func (s pathSet) collidesWith(path string) bool {
	isFile := func(dir string) bool { return s.files[dir] }
	return s.files[path] || s.folders[path] || slices.ContainsFunc(parents(path), isFile)
}
