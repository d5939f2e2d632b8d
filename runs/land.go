package runs

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/runs/ledger"
)

// subjectLength is the longest first line of a commit, in characters.
const subjectLength = 72

var errEdited = wire.Errorf(wire.Conflict, "The worktree was edited while it was landing. Resume to land it as it is now.")

// ahead returns the run that lands in the same repository before this one: one that has begun, or else came first.
func (e *Engine) ahead(r *run) (id string) {
	for _, other := range e.open {
		moving := other.State == wire.RunQueued || other.State == wire.RunWorking
		if other != r && moving && other.Workspace == r.Workspace && other.Present().Kind == ledger.LandPhase &&
			(other.Landing != nil || cmp.Or(other.EnteredAt.Compare(r.EnteredAt), cmp.Compare(other.ID, r.ID)) < 0) {
			id = max(id, other.ID)
		}
	}
	return id
}

// trunkReady leaves to the owner what no agent could mend: a checkout that is on another branch, or has work in it.
func (r *run) trunkReady() error {
	repository := r.repository()
	if branch := repository.Branch(); branch != r.Charter.Trunk {
		return wire.Errorf(wire.Conflict, "dirty-trunk: %s is no longer on %s. Switch back, and resume.", r.Workspace, r.Charter.Trunk)
	}
	dirty, err := repository.Uncommitted()
	if len(dirty) > 0 && !r.Charter.Borrowed { // For a session, Git itself refuses to overwrite any of them.
		return wire.Errorf(wire.Conflict, "dirty-trunk: %s has uncommitted changes, in %s. Commit or stash them, and resume.", r.Workspace, ledger.Listed(dirty))
	}
	return err
}

// carry makes the commit that would land. It moves no branch, so it can be repeated.
func (e *Engine) carry(r *run) error {
	if first := e.ahead(r); first != "" {
		return e.record(r, ledger.Event{Kind: ledger.Blocked, Reason: fmt.Sprintf("The run %s is landing first.", first)})
	}
	tree, held, err := e.audit(r)
	if held || err != nil {
		return err
	} else if err := cmp.Or(r.nested(tree, r.Charter.Scope), r.trunkReady()); err != nil {
		return err
	}
	worktree, rebase := r.worktree(), ledger.Rebase{Before: tree}
	// A run lands what was sealed as one commit. A session keeps its own commits.
	parent := r.Base.Commit
	if r.Charter.Borrowed {
		parent, err = worktree.Resolve("HEAD")
	}
	commit, commitErr := worktree.Commit(tree, parent, r.commitMessage())
	onto, ontoErr := r.base(r.trunk())
	if err := cmp.Or(err, commitErr, ontoErr); err != nil {
		return err
	}
	result, conflicts, err := worktree.Rebase(commit, onto.Commit, filepath.Join(r.dir, "rebase"))
	if err != nil {
		return wire.Errorf(wire.Conflict, "rebase-failed: %v. Trunk is untouched. Mend that, and resume.", err)
	}
	rebase.Onto, rebase.Commit, rebase.Tree, rebase.Conflicts = onto, onto.Commit, result, conflicts
	if conflicts == nil {
		rebase.Commit = result
		rebase.Tree, err = worktree.Resolve(result + "^{tree}")
	}
	if err := cmp.Or(err, worktree.Keep(r.keeper(), result)); err != nil {
		return err
	}
	return e.record(r, ledger.Event{Kind: ledger.Rebased, Rebase: &rebase})
}

func (r *run) base(ref string) (base ledger.Base, err error) {
	if base.Commit, err = r.repository().Resolve(ref + "^{commit}"); err == nil {
		base.Tree, err = r.repository().Resolve(base.Commit + "^{tree}")
	}
	return base, err
}

func (r *run) commitMessage() string {
	subject, _, _ := strings.Cut(r.Goal, "\n")
	if short := []rune(subject); len(short) > subjectLength {
		subject = strings.TrimSpace(string(short[:subjectLength-1])) + "…"
	}
	if subject != r.Goal {
		subject += "\n\n" + r.Goal
	}
	return subject + "\n\nArchy-Run: " + r.ID + "\n"
}

// sync brings a rebase into the worktree, where the test and any next agent need it.
func (e *Engine) sync(r *run) error {
	tree, err := r.worktree().Snapshot()
	if err != nil {
		return err
	}
	if edited := tree != r.Unsynced.Before && tree != r.Unsynced.Tree; edited && r.Charter.Borrowed {
		return errEdited
	} else if edited {
		// Somebody has just edited it. Their work is kept as a patch, since the base has already moved.
		changed, err := r.worktree().Changed(r.Unsynced.Before, tree)
		if err := cmp.Or(err, r.discard(r.Unsynced.Before, tree, changed)); err != nil {
			return err
		}
	}
	if err := r.worktree().Become(r.Unsynced.Commit, r.Unsynced.Tree); err != nil {
		return err
	}
	return e.record(r, ledger.Event{Kind: ledger.Synced})
}

// fastForward is the one step that touches trunk. A helper that died in it finds the commit there, or not at all.
func (e *Engine) fastForward(r *run) error {
	repository, landing := r.repository(), r.Landing
	if !repository.Holds(r.trunk(), landing.Commit) {
		if _, held, err := e.audit(r); held || err != nil {
			return err
		}
		tip, err := repository.Resolve(r.trunk())
		if err := cmp.Or(err, r.trunkReady()); err != nil {
			return err
		} else if tip != landing.Onto.Commit {
			return e.record(r, ledger.Event{Kind: ledger.Outpaced})
		} else if err := repository.FastForward(landing.Commit); err != nil {
			return wire.Errorf(wire.Conflict, "dirty-trunk: Git would not update %s, most likely because a file of yours is in the way. Trunk is untouched. Mend that, and resume. (%v.)", r.Workspace, err)
		}
	}
	return e.record(r, ledger.Event{Kind: ledger.Landed, Landed: &wire.Landed{Summary: repository.Summary(landing.Onto.Commit, landing.Commit)}})
}
