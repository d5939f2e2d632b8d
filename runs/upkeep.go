package runs

import (
	"os"
	"path/filepath"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/sessions"
)

// relocation follows a repository that has moved. A copy is not a move.
func (r *run) relocation(dir string) (event.Event, error) {
	dir, err := sessions.RealFolder(dir)
	if err != nil {
		return nil, err
	}
	top, err := git.Find(dir)
	if err != nil {
		return nil, err
	}
	if exists(filepath.Join(r.Workspace, ".git")) {
		return nil, wire.Errorf(wire.Conflict,
			"The repository is still at %s, so it has not moved. To work on a copy, "+
				"start a new run there.", r.Workspace)
	}
	if root, _ := top.Root(r.trunk()); root != r.Charter.Project {
		return nil, wire.Errorf(wire.Conflict,
			"%s is another project: its %s does not begin with the commit %.8s.",
			top.Dir, r.Charter.Trunk, r.Charter.Project)
	}
	moved := event.Moved{Workspace: top.Dir}
	if err := ledger.Decide(r.Run, moved); err != nil {
		return nil, err
	}
	worktree := r.worktree()
	worktree.Repository = top
	if r.Pruned || !r.begun() {
		return moved, nil
	}
	if r.HasAgent() && len(r.Attempts) == 0 { // Nobody has worked there, so the worktree is simply made again.
		return moved, os.Remove(worktree.Index)
	}
	if _, err := worktree.Head(); err != nil {
		return nil, wire.Errorf(wire.Conflict,
			"%s is a fresh clone, without this run's branch. Restore the moved folder, "+
				"or start a new run there.", top.Dir)
	}
	if err := worktree.Reconnect(); err != nil {
		return nil, err
	}
	return moved, worktree.RenewSubmodules()
}

// prune removes a finished run's worktree, if all that it holds is on trunk. The ledger and the evidence stay.
func (e *Engine) prune(r *run, discardIgnored bool) (event.Event, error) {
	if ledger.Decide(r.Run, event.Pruned{}) != nil {
		return event.Pruned{}, nil // Recording it gives the refusal, or finds the repeat.
	}
	if r.Charter.Borrowed {
		return nil, wire.Errorf(wire.Conflict, "That worktree is your own. Remove it with `git worktree remove`.")
	}
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return nil, err
	}
	if r.begun() && exists(r.Charter.Worktree) {
		if err := r.refuseUnlanded(discardIgnored); err != nil {
			return nil, err
		}
	}
	repository := r.repository()
	branch := "refs/heads/" + r.branch()
	if tip, err := repository.Resolve(branch); err == nil && !r.isSpare(tip) {
		return nil, wire.Errorf(wire.Conflict,
			"Its branch, %s, holds commits that are not on %s, and is kept.", r.branch(), r.Charter.Trunk)
	}
	for _, worktree := range []git.Worktree{r.checkout(""), r.worktree()} {
		if err := worktree.Remove(); err != nil {
			return nil, err
		}
	}
	if err := repository.Forget(branch, r.keeper()); err != nil {
		return nil, err
	}
	return event.Pruned{}, e.pruneCaches()
}

// isSpare reports whether trunk has a commit, or once had it. The owner may have amended it since.
func (r *run) isSpare(commit string) bool {
	wasOnTrunk := commit == r.Base.Commit || r.Landed != nil && commit == r.Landed.Commit
	return wasOnTrunk || r.repository().Holds(r.trunk(), commit)
}

// refuseUnlanded returns an error if removing the worktree would lose something that somebody wrote.
func (r *run) refuseUnlanded(discardIgnored bool) error {
	worktree := r.worktree()
	head, err := worktree.Head()
	if err != nil {
		return err
	}
	worktree.Base, err = worktree.Resolve(head + "^{tree}")
	if err != nil {
		return err
	}
	seen, err := worktree.Snapshot()
	if err != nil {
		return err
	}
	if seen.Tree != worktree.Base || seen.Whole() != nil || !r.isSpare(head) {
		return wire.Errorf(wire.Conflict, "Its worktree, %s, holds work that is not on %s, and is kept. "+
			"To throw that away, use `git worktree remove --force` on it.", worktree.Path, r.Charter.Trunk)
	}
	leftOut, err := worktree.LeftOut()
	if len(leftOut) > 0 && !discardIgnored {
		return wire.Errorf(wire.Conflict,
			"Its worktree, %s, is kept, because it holds files that Git ignores and that never landed: %s. "+
				"Copy what you want, and then use `archy run prune %s --discard`.",
			worktree.Path, ledger.Listed(leftOut), r.ID)
	}
	return err
}
