package runs

import (
	"cmp"
	"os"
	"path/filepath"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/runs/internal/git"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/sessions"
)

// relocation follows a repository that has moved. A copy is not a move.
func (r *run) relocation(dir string) (event ledger.Event, err error) {
	if dir, err = sessions.RealFolder(dir); err != nil {
		return event, err
	}
	top, err := git.Checkout{Dir: dir}.Top()
	if err != nil {
		return event, err
	}
	event = ledger.Event{Kind: ledger.Moved, Workspace: top.Dir}
	if _, err := os.Stat(filepath.Join(r.Workspace, ".git")); err == nil {
		return event, wire.Errorf(wire.Conflict, "The repository is still at %s, so it has not moved. To work on a copy, start a new run there.", r.Workspace)
	} else if project, _ := top.Project(r.trunk()); project != r.Charter.Project {
		return event, wire.Errorf(wire.Conflict, "%s is another project: its %s does not begin with the commit %.8s.", top.Dir, r.Charter.Trunk, r.Charter.Project)
	} else if _, err := ledger.Apply(r.Run, event); err != nil || len(r.Attempts) == 0 && os.RemoveAll(r.worktree().Index) == nil {
		return event, err // With no attempt yet, the worktree is simply made again.
	}
	if _, err := top.Resolve("refs/heads/" + r.branch()); err != nil && !r.Charter.Borrowed {
		return event, wire.Errorf(wire.Conflict, "%s is a fresh clone, without this run's branch. Restore the moved folder, or start a new run there.", top.Dir)
	}
	return event, top.Repair(r.Charter.Worktree)
}

// prune removes a finished run's worktree, if all that it holds is on trunk. The ledger and the evidence stay.
func (r *run) prune() (ledger.Event, error) {
	event := ledger.Event{Kind: ledger.Pruned}
	if _, err := ledger.Apply(r.Run, event); err != nil {
		return event, nil // Recording it gives the refusal, or finds the repeat.
	} else if r.Charter.Borrowed {
		return event, wire.Errorf(wire.Conflict, "That worktree is your own. Remove it with `git worktree remove`.")
	}
	worktree, repository := r.worktree(), r.repository()
	if _, err := os.Stat(worktree.Dir); err == nil {
		tree, err := worktree.Snapshot()
		committed, _ := worktree.Resolve("HEAD^{tree}")
		head, _ := worktree.Resolve("HEAD")
		if err != nil || tree != committed || !repository.Holds(r.trunk(), head) {
			return event, cmp.Or(err, wire.Errorf(wire.Conflict, "Its worktree, %s, holds work that is not on %s, and is kept. To throw that away, use `git worktree remove --force` on it.", worktree.Dir, r.Charter.Trunk))
		}
	}
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return event, err
	}
	if branch, err := repository.Resolve("refs/heads/" + r.branch()); err == nil && !repository.Holds(r.trunk(), branch) {
		return event, wire.Errorf(wire.Conflict, "Its branch, %s, holds commits that are not on %s, and is kept.", r.branch(), r.Charter.Trunk)
	}
	if err := repository.RemoveWorktree(worktree.Dir); err != nil {
		return event, err
	}
	return event, cmp.Or(repository.Forget(r.branch(), r.keeper()), os.RemoveAll(worktree.Index))
}
