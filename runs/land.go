package runs

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"archipelago-terminal/agents"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
)

// fastForward is the one step that touches trunk. A helper that died in it finds the commit there, or undoes
// what it had written and tries again.
func (e *Engine) fastForward(r *run) error {
	unlock := e.lockRepository(r.Workspace)
	defer unlock()
	repository := r.repository()
	if err := repository.Recover(r.journal()); err != nil {
		paths, _ := repository.Changed(r.Landing.Onto.Tree, r.Landing.Tree) // The cause matters more than the list.
		return e.refused(r, &git.HalfWrittenError{Paths: paths, Cause: err})
	}
	if r.onTrunk() {
		return e.recordLanding(r)
	}
	if _, held, err := e.audit(r); held || err != nil {
		return err
	}
	err := repository.Advance(git.Advance{
		Branch:  r.Charter.Trunk,
		From:    r.Landing.Onto.Commit,
		To:      r.Landing.Commit,
		Reason:  "archy: land run " + r.ID,
		Journal: r.journal(),
	})
	switch {
	case r.onTrunk():
		return e.recordLanding(r)
	case err == nil || errors.Is(err, git.ErrMoved):
		return e.record(r, event.Outpaced{})
	}
	return e.refused(r, err)
}

func (r *run) onTrunk() bool { return r.repository().Holds(r.trunk(), r.Landing.Commit) }

func (e *Engine) recordLanding(r *run) error {
	repository := r.repository()
	from, to := r.Landing.Onto.Tree, r.Landing.Tree
	changed, err := repository.Changed(from, to)
	if err != nil {
		return err
	}
	landing := event.Landing{Summary: repository.Summary(from, to), SetAside: ledger.Outside(r.SetAside, changed)}
	if !r.Charter.Borrowed {
		leftOut, _ := r.worktree().LeftOut() // Trunk has moved in any case, and a prune looks again.
		landing.LeftOut = firstPaths(leftOut)
	}
	return e.record(r, event.Landed{Landing: landing})
}

// refused holds a run for something in the owner's checkout, which no agent could mend.
func (e *Engine) refused(r *run, cause error) error {
	halt := event.Halted{Intent: event.Trouble, InCheckout: true}
	overlap, overlaps := errors.AsType[*git.OverlapError](cause)
	busy, isBusy := errors.AsType[*git.BusyError](cause)
	half, isHalf := errors.AsType[*git.HalfWrittenError](cause)
	switch {
	case overlaps:
		halt.Paths = firstPaths(overlap.Paths)
		halt.Reason = fmt.Sprintf("dirty-trunk: the change would overwrite your uncommitted %s, in %s. "+
			"Commit, stash or move that, and resume.", ledger.Listed(overlap.Paths), r.Workspace)
	case isBusy && busy.Operation != "":
		halt.Reason = fmt.Sprintf("dirty-trunk: %s is in the middle of a %s. Finish or abort that, and resume.",
			r.Workspace, busy.Operation)
	case isBusy:
		halt.Reason = fmt.Sprintf("dirty-trunk: %s is no longer on %s. Switch back, and resume.", r.Workspace,
			r.Charter.Trunk)
	case isHalf:
		halt.Paths = firstPaths(half.Paths)
		halt.Reason = fmt.Sprintf("dirty-trunk: %s is half written, because %s. The branch has not moved, "+
			"but these files may be changed or cut short: %s. Do not commit them. "+
			"Mend the cause and resume, which puts them right.",
			r.Workspace, explain(half.Cause), ledger.Listed(half.Paths))
	default:
		halt.Reason = fmt.Sprintf("dirty-trunk: %s could not be updated, because %s. "+
			"The branch and its files are as they were. Mend that, and resume.", r.Workspace, explain(cause))
	}
	halt.Reason = agents.Scrub(halt.Reason)
	return e.record(r, halt)
}

// explain adds the likely cause where Git gives none.
func explain(err error) string {
	if strings.Contains(err.Error(), "unable to write") {
		return err.Error() + ", as happens on a full disk"
	}
	return err.Error()
}

// settleLanding ends a fast-forward that a killed helper or a failure left open, before the owner stops
// the run. It could otherwise be called cancelled with its commit on trunk, or its files half written there.
func (e *Engine) settleLanding(r *run) error {
	if r.Landing == nil || !r.State.Open() {
		return nil
	}
	if exists(r.journal()) {
		unlock := e.lockRepository(r.Workspace)
		defer unlock()
		if err := r.repository().Recover(r.journal()); err != nil {
			log.Printf("run %s: putting the checkout back: %v", r.ID, err) // The run's reason names the files.
		}
	}
	if ledger.Decide(r.Run, event.Landed{}) == nil && r.onTrunk() {
		return e.recordLanding(r)
	}
	return nil
}
