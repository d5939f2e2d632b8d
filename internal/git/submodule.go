package git

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/tree"
)

// submodule is a commit of another repository, at a path of a tree.
type submodule struct {
	path, commit string
	name, url    string // Empty if .gitmodules does not declare it.
	unwanted     bool   // Its update setting is "none".
}

// declare completes a submodule from the .gitmodules of a tree, and from the owner's settings.
func (r Repository) declare(module submodule, files string) submodule {
	declared, _ := r.git().configured(`^submodule\.`, "--blob", files+":.gitmodules") // It may have none.
	owners, _ := r.git().configured(`^submodule\.`)
	for key, path := range declared {
		section, isPath := strings.CutSuffix(key, ".path")
		name := strings.TrimPrefix(section, "submodule.")
		if isPath && path == module.path && filepath.IsLocal(name) {
			module.name = name
			module.url = cmp.Or(owners[section+".url"], declared[section+".url"])
			module.unwanted = cmp.Or(owners[section+".update"], declared[section+".update"]) == "none"
		}
	}
	return module
}

// storeOf returns the repository in which we keep a submodule's commits, where Git itself has not.
func storeOf(common string, module submodule) string {
	return filepath.Join(common, "archy", "modules", shortHash(module.name))
}

func shortHash(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

// moduleAt returns a submodule's repository, given its Git folder.
func (r Repository) moduleAt(gitDir string, module submodule) Repository {
	source := Repository{Dir: filepath.Join(r.Dir, module.path), Lock: r.Lock, ctx: r.ctx, gitDir: gitDir}
	if !exists(filepath.Join(source.Dir, ".git")) {
		source.Dir = gitDir
	}
	return source
}

// findSource returns a repository that has a submodule's commit. It lies inside this one's Git folder,
// so whatever can read that can read the submodule's history too.
func (r Repository) findSource(module submodule) (source Repository, found bool) {
	common, err := r.CommonDir()
	if err != nil || module.name == "" {
		return source, false
	}
	candidates := []string{filepath.Join(common, "modules", module.name), storeOf(common, module)}
	worktrees, _ := os.ReadDir(filepath.Join(common, "worktrees")) // There may be none.
	for _, worktree := range worktrees {
		candidates = append(candidates, filepath.Join(common, "worktrees", worktree.Name(), "modules", module.name))
	}
	for _, gitDir := range candidates {
		source = r.moduleAt(gitDir, module)
		if exists(gitDir) && source.git().do("cat-file", "-e", module.commit+"^{commit}") == nil {
			return source, true
		}
	}
	return source, false
}

// fetchSource gets a submodule's commit from the owner's copy of it, or else from its address.
func (r Repository) fetchSource(module submodule) (Repository, error) {
	common, err := r.CommonDir()
	if err != nil {
		return r, err
	}
	store := storeOf(common, module)
	git := command{ctx: r.ctx, dir: common, lock: common}
	if err := git.do("init", "--quiet", "--bare", "--template=", formatOf(module.commit), store); err != nil {
		return r, err
	}
	git = command{ctx: r.ctx, dir: store, lock: store, env: []string{"GIT_DIR=" + store}}
	address := r.absoluteURL(module.url)
	if err := git.do("config", "remote.origin.url", address); err != nil {
		return r, err
	}
	refspec := module.commit + ":refs/archy/" + module.commit
	fetch := func(git command, from, refspec string) error {
		return git.do("fetch", "--quiet", "--update-shallow", "--no-recurse-submodules", "--", from, refspec)
	}
	owners := filepath.Join(r.Dir, module.path)
	if exists(filepath.Join(owners, ".git")) &&
		fetch(git.withSettings("protocol.file.allow=always"), owners, refspec) == nil {
		return r.moduleAt(store, module), nil
	}
	// The address comes from a file of the project, so it gets only the protocols that Git allows a submodule.
	git = git.withEnv("GIT_PROTOCOL_FROM_USER=0")
	err = fetch(git, address, refspec)
	if err != nil && fetch(git, address, "+refs/heads/*:refs/heads/*") == nil { // Some servers give branches only.
		err = git.do("cat-file", "-e", module.commit)
	}
	if err != nil {
		return r, wire.Errorf(wire.Conflict,
			"The submodule %s needs the commit %.8s, which could not be fetched (%v). "+
				"Run `git submodule update --init --recursive` in your checkout, "+
				"or do without it by setting submodule.%s.update to none. Then resume.",
			module.path, module.commit, err, module.name)
	}
	return r.moduleAt(store, module), nil
}

func formatOf(id string) string {
	if len(id) == 2*sha256.Size {
		return "--object-format=sha256"
	}
	return "--object-format=sha1"
}

// absoluteURL resolves an address such as ../lib.git, which starts from the repository's own.
func (r Repository) absoluteURL(url string) string {
	if !strings.HasPrefix(url, "./") && !strings.HasPrefix(url, "../") {
		return url
	}
	origin, _ := r.git().line("config", "remote.origin.url") // It fails if there is none.
	base := strings.TrimSuffix(cmp.Or(origin, r.Dir), "/") + "/"
	url = strings.TrimPrefix(url, "./")
	for strings.HasPrefix(url, "../") {
		url = strings.TrimPrefix(url, "../")
		base = base[:strings.LastIndexAny(strings.TrimSuffix(base, "/"), "/:")+1]
	}
	return base + url
}

func (r Repository) submodulesOf(files string) ([]submodule, error) {
	records, err := r.git().list("ls-tree", "-r", "-d", "-z", files)
	var modules []submodule
	for _, record := range records {
		// A record is "MODE TYPE ID\tPATH".
		facts, path, _ := strings.Cut(record, "\t")
		if strings.HasPrefix(facts, submoduleMode) {
			modules = append(modules, submodule{path: path, commit: strings.Fields(facts)[2]})
		}
	}
	return modules, err
}

// fillSubmodules checks out each submodule of a tree whose folder in dir is empty, and theirs in turn.
func (r Repository) fillSubmodules(dir, trusted, files string) error {
	modules, err := r.submodulesOf(files)
	if err != nil {
		return err
	}
	for _, module := range modules {
		folder := filepath.Join(dir, module.path)
		if !isRealFolder(dir, module.path) || !isEmpty(folder) {
			continue
		}
		module = r.declare(module, trusted)
		source, found := r.findSource(module)
		if !found && (module.name == "" || module.unwanted) {
			continue
		}
		if !found {
			source, err = r.fetchSource(module)
			if err != nil {
				return err
			}
		}
		if err := source.checkOut(folder, module.commit); err != nil {
			return err
		}
	}
	return nil
}

// checkOut makes an empty folder a small repository at one commit, which borrows this one's objects.
func (r Repository) checkOut(dir, commit string) error {
	if err := (command{ctx: r.ctx, dir: dir}).do("init", "--quiet", "--template=", formatOf(commit)); err != nil {
		return err
	}
	gitDir := filepath.Join(dir, ".git")
	if err := borrowObjects(filepath.Join(gitDir, "objects"), filepath.Join(r.gitDir, "objects")); err != nil {
		return err
	}
	if shallow, err := os.ReadFile(filepath.Join(r.gitDir, "shallow")); err == nil {
		if err := os.WriteFile(filepath.Join(gitDir, "shallow"), shallow, 0o644); err != nil {
			return err
		}
	}
	if err := r.gitAt(gitDir, dir).do("update-ref", "--no-deref", "HEAD", commit); err != nil {
		return err
	}
	git, err := r.filesAt(r.gitDir, dir, false)
	if err != nil {
		return err
	}
	git = git.withEnv("GIT_INDEX_FILE=" + filepath.Join(gitDir, "index"))
	if err := git.do("read-tree", "--reset", "-u", commit); err != nil {
		return err
	}
	return r.fillSubmodules(dir, commit, commit)
}

// emptySubmodules clears the submodules that some changes move or remove, unless they have been edited.
func (w Worktree) emptySubmodules(changes []change, seen Snapshot) error {
	for _, c := range changes {
		if !c.old.isSubmodule() || !isRealFolder(w.Path, c.path) {
			continue
		}
		if i := slices.IndexFunc(seen.InSubmodules, func(path string) bool { return within(path, c.path) }); i >= 0 {
			return &OverlapError{Dir: w.Path, Paths: seen.InSubmodules[i : i+1]}
		}
		if err := tree.Remove(filepath.Join(w.Path, c.path)); err != nil {
			return err
		}
	}
	return nil
}

func isEmpty(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && len(entries) == 0
}

// submoduleEdits returns the files of some submodules that differ from their commits. It judges by the
// files alone, since the .git in each is the agent's to rewrite.
func (r Repository) submoduleEdits(outer *stage, base string, modules []submodule, gitDir string) ([]string, error) {
	var edited []string
	for _, module := range modules {
		dir := filepath.Join(outer.dir, module.path)
		if isEmpty(dir) {
			continue
		}
		module = r.declare(module, base)
		source, found := r.findSource(module)
		// One that the owner checked out with Git is at whichever commit they left it, and has their settings.
		owners := filepath.Join(gitDir, "modules", module.name)
		adopted := gitDir != "" && module.name != "" && exists(owners)
		if adopted {
			source, found = r.moduleAt(owners, module), true
			module.commit = "HEAD"
		}
		if !found {
			edited = append(edited, module.path)
			continue
		}
		paths, err := source.editsIn(dir, module.commit, outer.cache+"-"+shortHash(module.path), adopted)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			edited = append(edited, module.path+"/"+path)
		}
	}
	return edited, nil
}

// editsIn returns the paths in which a folder differs from a commit. It stores none of its files.
func (r Repository) editsIn(dir, commit, cache string, adopted bool) ([]string, error) {
	git, err := r.filesAt(r.gitDir, dir, adopted)
	if err != nil {
		return nil, err
	}
	s, err := newStage(git, dir, cache, cache)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if err := s.reset(commit); err != nil {
		return nil, err
	}
	if err := s.git.refresh(); err != nil {
		return nil, err
	}
	found, err := s.survey("")
	if err != nil {
		return nil, err
	}
	ownersGitDir := ""
	if adopted {
		ownersGitDir = r.gitDir
	}
	deeper, err := r.submoduleEdits(s, commit, found.submodules, ownersGitDir)
	if err != nil {
		return nil, err
	}
	return slices.Concat(found.written, found.removed, found.nested, deeper), s.remember()
}

// refresh has the index note which files were only touched.
func (c command) refresh() error {
	return c.do("update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh")
}
