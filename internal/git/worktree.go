package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"archipelago-terminal/internal/files/tree"
)

// Worktree is a linked worktree of a repository, in which somebody else may write anything.
type Worktree struct {
	Repository
	Path   string
	Branch string // The branch that Create makes, or "" for none.
	Base   string // The tree that its files are compared with.
	// Trusted is a tree of the owner's, whose .gitmodules says where submodules are fetched from.
	Trusted string
	// Index is a file that remembers which files are unchanged. It only saves time.
	Index   string
	Private string // A folder that no tree may hold.
	// Adopted is set if Create did not make it. Its files then follow the owner's settings, such as
	// a sparse checkout, so it is read with those settings and from its own index.
	Adopted bool
}

// errUnregistered means that the repository does not list a folder among its worktrees.
var errUnregistered = errors.New("it is no longer a worktree of the repository")

// gitDir finds the worktree's own Git folder from the repository's side. The .git file in the worktree
// would say too, but whoever works there can rewrite it.
func (w Worktree) gitDir() (string, error) {
	common, err := w.CommonDir()
	if err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(filepath.Join(common, "worktrees")) // There may be none.
	for _, entry := range entries {
		dir := filepath.Join(common, "worktrees", entry.Name())
		text, _ := os.ReadFile(filepath.Join(dir, "gitdir"))
		link := strings.TrimSuffix(string(text), "\n")
		if !filepath.IsAbs(link) {
			link = filepath.Join(dir, link)
		}
		if samePlace(filepath.Dir(link), w.Path) {
			return dir, nil
		}
	}
	return "", fmt.Errorf("%s: %w", w.Path, errUnregistered)
}

// samePlace compares two paths that may not exist, and that may reach their folder through a link.
func samePlace(a, b string) bool {
	if filepath.Base(a) != filepath.Base(b) {
		return false
	}
	parentA, errA := os.Stat(filepath.Dir(a))
	parentB, errB := os.Stat(filepath.Dir(b))
	return a == b || errA == nil && errB == nil && os.SameFile(parentA, parentB)
}

// open returns the worktree's Git folder, and the command that works on its files.
func (w Worktree) open() (string, command, error) {
	gitDir, err := w.gitDir()
	if err != nil {
		return "", command{}, err
	}
	git, err := w.filesAt(gitDir, w.Path, w.Adopted)
	return gitDir, git, err
}

// filesAt returns the command that works on files which are not the owner's.
func (r Repository) filesAt(gitDir, dir string, ownersSettings bool) (command, error) {
	git := r.gitAt(gitDir, dir).withSettings(exactIndex...)
	if !ownersSettings {
		git = git.withSettings(freshClone...)
	}
	return git.withFiltersAt(r.Dir)
}

// Create makes the worktree, at a commit, with the files of a tree, their submodules, and the ignored files
// that the owner's .worktreeinclude names. It replaces what was there. Index is written last.
func (w Worktree) Create(commit, files string) error {
	if err := w.Remove(); err != nil {
		return err
	}
	if err := w.register(commit); err != nil {
		return err
	}
	gitDir, git, err := w.open()
	if err != nil {
		return err
	}
	// Git has copied the owner's sparse checkout, which would mislead the agent's own Git.
	for _, name := range []string{"config.worktree", "info/sparse-checkout"} {
		if err := os.RemoveAll(filepath.Join(gitDir, name)); err != nil {
			return err
		}
	}
	stage, err := newStage(git, w.Path, w.Index, "")
	if err != nil {
		return err
	}
	defer stage.close()
	if err := stage.git.do("read-tree", "--reset", "-u", files); err != nil {
		return err
	}
	if err := w.fillSubmodules(w.Path, w.Trusted, files); err != nil {
		return err
	}
	if err := w.copyIncluded(); err != nil {
		return err
	}
	// With a copy of our index, the reset finds the files unchanged without reading them.
	if err := copyIndex(stage.index, filepath.Join(gitDir, "index")); err != nil {
		return err
	}
	if err := git.do("reset", "--quiet", "--mixed", commit, "--"); err != nil {
		return err
	}
	return stage.remember()
}

// register has Git list the worktree. Two of these at once can read each other's half-made records.
func (w Worktree) register(commit string) error {
	if err := os.MkdirAll(filepath.Dir(w.Path), 0o700); err != nil {
		return err
	}
	common, err := w.CommonDir()
	if err != nil {
		return err
	}
	git := w.git()
	git.lock = common
	if w.Branch == "" {
		return git.do("worktree", "add", "--quiet", "--no-checkout", "--detach", w.Path, commit)
	}
	return git.do("worktree", "add", "--quiet", "--no-checkout", "--no-track", "-B", w.Branch, w.Path, commit)
}

// Remove deletes the worktree, whatever it holds. It prunes no other, whose disk may only be unmounted.
func (w Worktree) Remove() error {
	gitDir, err := w.gitDir()
	if err != nil && !errors.Is(err, errUnregistered) {
		return err
	}
	var doomed []string
	neighbours, _ := os.ReadDir(filepath.Dir(w.Index)) // There may be none yet.
	for _, entry := range neighbours {
		if strings.HasPrefix(entry.Name(), filepath.Base(w.Index)) { // Its submodules have indexes too.
			doomed = append(doomed, filepath.Join(filepath.Dir(w.Index), entry.Name()))
		}
	}
	for _, path := range append(doomed, w.Path, gitDir) {
		if err := tree.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

// Reconnect points the worktree at its repository again, after that has moved.
func (w Worktree) Reconnect() error {
	gitDir, err := w.gitDir()
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(w.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.RemoveAll(".git"); err != nil {
		return err
	}
	return root.WriteFile(".git", []byte("gitdir: "+gitDir+"\n"), 0o644)
}

// RenewSubmodules checks the worktree's submodules out again, since they borrow from the repository by its
// path. If any has been edited, it leaves them all.
func (w Worktree) RenewSubmodules() error {
	seen, err := w.Snapshot()
	if err != nil || w.Adopted || len(seen.InSubmodules) > 0 {
		return err
	}
	modules, err := w.submodulesOf(seen.Tree)
	if err != nil {
		return err
	}
	for _, module := range modules {
		dir := filepath.Join(w.Path, module.path)
		if err := tree.Remove(dir); err != nil {
			return err
		}
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
	}
	return w.fillSubmodules(w.Path, w.Trusted, seen.Tree)
}

// Head returns the commit that the worktree is at.
func (w Worktree) Head() (string, error) {
	gitDir, err := w.gitDir()
	if err != nil {
		return "", err
	}
	return w.gitAt(gitDir, w.Path).line("rev-parse", "--verify", "HEAD")
}

// Unfinished names the merge, rebase or the like that somebody is in the middle of there, or is empty.
func (w Worktree) Unfinished() (string, error) {
	gitDir, err := w.gitDir()
	if err != nil {
		return "", err
	}
	return unfinished(gitDir), nil
}

func unfinished(gitDir string) string {
	marks := []struct{ file, operation string }{
		{"MERGE_HEAD", "merge"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	}
	for _, mark := range marks {
		if exists(filepath.Join(gitDir, mark.file)) {
			return mark.operation
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Hide has Git ignore the private folder, if there is one. An agent's `git clean` undoes that.
func (w Worktree) Hide() error {
	root, err := os.OpenRoot(w.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	file, err := root.OpenFile(filepath.Join(w.Private, ".gitignore"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString("*\n")
	return errors.Join(err, file.Close())
}

// ErrEdited means that a worktree's files are not those that the caller last saw.
var ErrEdited = errors.New("the worktree was edited meanwhile")

// Write changes the worktree's files from one tree to another. It overwrites nothing that is not in from:
// the error is then ErrEdited or an *OverlapError.
func (w Worktree) Write(from, to string) error {
	stage, seen, err := w.stage()
	if err != nil {
		return err
	}
	defer stage.close()
	if seen.Tree != from {
		return ErrEdited
	}
	changes, err := w.changes(from, to)
	if err != nil {
		return err
	}
	if paths := stage.git.inTheWay(changes, true); len(paths) > 0 {
		return &OverlapError{Dir: w.Path, Paths: paths}
	}
	if !w.Adopted {
		if err := w.emptySubmodules(changes, seen); err != nil {
			return err
		}
	}
	if err := stage.git.do("read-tree", "--reset", "-u", to); err != nil {
		return err
	}
	if w.Adopted {
		return nil
	}
	if err := w.fillSubmodules(w.Path, w.Trusted, to); err != nil {
		return err
	}
	return stage.remember()
}

// MoveTo gives the worktree's branch and its own index a commit. Its files stay as they are.
func (w Worktree) MoveTo(commit string) error {
	_, git, err := w.open()
	if err != nil {
		return err
	}
	// Somebody may have switched to a branch of the owner's, which must not move.
	if w.Branch != "" {
		if err := git.do("symbolic-ref", "HEAD", "refs/heads/"+w.Branch); err != nil {
			return err
		}
	}
	return git.do("reset", "--quiet", "--mixed", commit, "--")
}
