package runs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/google/renameio/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
)

// run is a ledger's state, and where its files are.
type run struct {
	ledger.Run
	dir      string // Its jobs, its evidence and its patches.
	checkDir string // Where each check gets its own checkout.
}

func (r *run) branch() string  { return "archy/run-" + r.ID }
func (r *run) keeper() string  { return "refs/archy/" + r.ID }
func (r *run) trunk() string   { return "refs/heads/" + r.Charter.Trunk }
func (r *run) journal() string { return filepath.Join(r.dir, "landing") }

func (r *run) attemptDir(number int) string {
	return filepath.Join(r.dir, "attempts", strconv.Itoa(number))
}

func (r *run) evidencePath(digest string) string { return filepath.Join(r.dir, "evidence", digest) }

func (r *run) repository() git.Repository {
	return git.Repository{Dir: r.Workspace, Lock: filepath.Join(r.dir, "git.lock")}
}

// worktree is where the agents work.
func (r *run) worktree() git.Worktree {
	w := git.Worktree{
		Repository: r.repository(),
		Path:       r.Charter.Worktree,
		Base:       r.Base.Tree,
		Trusted:    r.Base.Tree,
		Index:      filepath.Join(r.dir, "index"),
		Private:    ledger.ControlFolder,
		Adopted:    r.Start.Adopted,
	}
	if !r.Charter.Borrowed {
		w.Branch = r.branch()
	}
	return w
}

// checkout is where a check sees a tree, and nothing that would not land with it.
func (r *run) checkout(tree string) git.Worktree {
	w := git.Worktree{
		Repository: r.repository(),
		Path:       r.checkDir,
		Base:       tree,
		Trusted:    r.Base.Tree,
		Index:      filepath.Join(r.dir, "check-index"),
		Private:    ledger.ControlFolder,
	}
	if !r.HasAgent() {
		w.Trusted = tree
	}
	return w
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// begun reports whether the run's worktree has been made, whether or not it is still there.
func (r *run) begun() bool {
	return r.Charter.Borrowed || len(r.Attempts) > 0 || exists(r.worktree().Index)
}

// makeWorktree makes the run's worktree before its first use.
func (r *run) makeWorktree(ctx context.Context) error {
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return err
	}
	if r.begun() || !exists(filepath.Join(r.Workspace, ".git")) {
		return r.present()
	}
	w := r.worktree()
	w.Repository = w.Until(ctx)
	return w.Create(r.Base.Commit, cmp.Or(r.Start.Seed, r.Base.Tree))
}

// present says what is missing of a run's repository or worktree.
func (r *run) present() error {
	if !exists(filepath.Join(r.Workspace, ".git")) {
		return wire.Errorf(wire.WorkspaceMissing,
			"Its repository, %s, is missing. Mount it and resume, or if it has moved, say where to.", r.Workspace)
	}
	if !exists(filepath.Join(r.Charter.Worktree, ".git")) {
		return wire.Errorf(wire.WorkspaceMissing, "Its worktree, %s, is missing, and is never made again empty. "+
			"Restore it and resume, or start afresh with `archy run replace`.", r.Charter.Worktree)
	}
	return nil
}

// baseAt returns the commit that a name stands for, and its tree.
func baseAt(repository git.Repository, name string) (event.Base, error) {
	commit, err := repository.Resolve(name + "^{commit}")
	if err != nil {
		return event.Base{}, err
	}
	tree, err := repository.Resolve(commit + "^{tree}")
	return event.Base{Commit: commit, Tree: tree}, err
}

func digest(contents []byte) string { return fmt.Sprintf("%x", sha256.Sum256(contents)) }

func writeFile(path string, contents []byte, mode os.FileMode) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, contents, mode, renameio.WithTempDir(dir))
}

// keep stores a copy of some evidence under its digest.
func (r *run) keep(evidence event.Evidence, contents []byte) (event.Evidence, error) {
	evidence.Digest = digest(contents)
	evidence.Bytes = len(contents)
	return evidence, writeFile(r.evidencePath(evidence.Digest), contents, 0o400)
}

// keepPatch saves the difference between two trees before any of it is undone, and returns the file.
func (r *run) keepPatch(from, to string) (string, error) {
	patch, err := r.repository().Patch(from, to)
	if err != nil {
		return "", err
	}
	file := filepath.Join(r.dir, fmt.Sprintf("discarded-%.12s.patch", digest([]byte(patch))))
	return file, writeFile(file, []byte(patch), 0o600)
}

// writeInside puts a file of ours into a worktree, whatever an agent has left in its place.
func writeInside(worktree, name string, contents []byte) error {
	root, err := os.OpenRoot(worktree)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if err := root.RemoveAll(name); err != nil {
		return err
	}
	return root.WriteFile(name, contents, 0o644)
}
