package ledger

import (
	"strings"

	"archipelago-terminal/helper/wire"
)

func (r *Run) rebased(e Event) error {
	if err := r.ready(Carry); err != nil {
		return err
	}
	rebase := *e.Rebase
	if tree, _ := r.Source(); !r.Charter.Borrowed && rebase.Before != tree {
		return conflict("That is not the tree that was sealed.")
	}
	if len(rebase.Conflicts) == 0 {
		// Our own clean rebase is no drift: from here on the sealed tree stands for the new one.
		if r.rebasedFrom.Tree == rebase.Before {
			r.rebasedFrom.Tree = rebase.Tree
		} else {
			r.rebasedFrom = rebase
		}
		r.Base, r.Landing, r.Unsynced = rebase.Onto, &rebase, &rebase
		return nil
	}
	if !r.Charter.Borrowed {
		r.Base, r.Conflicts, r.Unsynced = rebase.Onto, rebase.Conflicts, &rebase
	}
	r.bounce("rebase-conflict: "+r.Charter.Trunk+" has changed "+Listed(rebase.Conflicts)+" too.",
		"The worktree now holds the new "+r.Charter.Trunk+", with conflict markers in those files. Resolve them.")
	return nil
}

func (r *Run) synced(Event) error {
	err := r.ready(Sync)
	r.Unsynced = nil
	return err
}

func (r *Run) outpaced(Event) error {
	if err := r.ready(FastForward); err != nil {
		return err
	}
	if r.progress.Outpaced {
		r.bounce("trunk-moved: "+r.Charter.Trunk+" moved twice while the change was being tested.", "Check that the change still holds.")
	} else {
		r.progress, r.Landing = progress{Outpaced: true}, nil
	}
	return nil
}

func (r *Run) landed(e Event) error {
	if err := r.ready(FastForward); err != nil {
		return err
	}
	r.Landed = &wire.Landed{Commit: r.Landing.Commit, Summary: e.Landed.Summary, Untested: r.progress.Check != wire.Met}
	r.advance()
	r.Reason = "Landed on " + r.Charter.Trunk + map[bool]string{true: ", untested"}[r.Landed.Untested] + ": " + strings.TrimSpace(e.Landed.Summary) + "."
	return nil
}
