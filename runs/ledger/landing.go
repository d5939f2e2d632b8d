package ledger

import (
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/event"
)

// PatchName is where, in the worktree, an agent finds its work as it was before something was set aside.
const PatchName = ControlFolder + "/before-conflict.patch"

func (r *Run) rebased(rebase event.Rebase) {
	if len(rebase.Conflicts) == 0 {
		// Our own clean rebase is no drift: from here on the sealed tree stands for the new one.
		if r.carried.Now != rebase.Before {
			r.carried.Sealed = rebase.Before
		}
		r.carried.Now = rebase.Tree
		r.Base = rebase.Onto
		r.Conflicts = nil
		r.Landing, r.Unsynced = &rebase, &rebase
		return
	}
	// A worktree of the owner's own gets no markers.
	if r.Charter.Borrowed {
		r.bounceForConflict(rebase)
		return
	}
	r.Base = rebase.Onto
	r.Conflicts = rebase.Conflicts
	r.SetAside = union(r.SetAside, rebase.SetAside)
	r.Unsynced = &rebase
	if rebase.BounceAtOnce {
		r.bounceForConflict(rebase)
	}
}

// synced sends a run back for a conflict only now, so that whoever is told of it finds it in the files.
func (r *Run) synced(e event.Synced) {
	rebase := r.Unsynced
	r.Unsynced = nil
	r.Conflicts = union(r.Conflicts, e.Conflicts)
	if rebase != nil && len(rebase.Conflicts) > 0 && !rebase.BounceAtOnce {
		r.bounceForConflict(*rebase)
	}
}

func (r *Run) bounceForConflict(rebase event.Rebase) {
	trunk := r.Charter.Trunk
	reason := fmt.Sprintf("rebase-conflict: %s has changed %s too.", trunk, Listed(rebase.Conflicts))
	note := fmt.Sprintf("The worktree now holds the new %s.", trunk)
	marked := slices.DeleteFunc(slices.Clone(rebase.Conflicts), func(path string) bool {
		return slices.Contains(rebase.SetAside, path)
	})
	if len(marked) > 0 {
		note += fmt.Sprintf(" There are conflict markers in %s. Resolve them.", Listed(marked))
	}
	if len(rebase.SetAside) > 0 {
		aside := Listed(rebase.SetAside)
		reason += fmt.Sprintf(" The run's change to %s cannot be merged with that, and was set aside.", aside)
		note += fmt.Sprintf(" The owner has deleted, moved or replaced %s, which is now as they left it. "+
			"Respect that, and reach the goal another way if it still needs one. "+
			"Your earlier work is in %s.", aside, PatchName)
	}
	r.bounce(reason, note)
}

func (r *Run) outpaced() {
	if r.progress.Outpaced {
		r.bounce("trunk-moved: "+r.Charter.Trunk+" moved twice while the change was being tested.",
			"Check that the change still holds.")
		return
	}
	r.progress = progress{Outpaced: true}
	r.Landing = nil
}

func (r *Run) landed(told event.Landing) {
	r.Landed = &wire.Landed{
		Summary:  told.Summary,
		Untested: r.checkResult() != wire.Met,
		LeftOut:  appended([]string{}, told.LeftOut...),
	}
	if r.Landing != nil {
		r.Landed.Commit = r.Landing.Commit
	}
	r.Note = ""
	r.State = wire.RunDone
	r.Reason = "Landed on " + r.Charter.Trunk
	if r.Landed.Untested {
		r.Reason += ", untested"
	}
	r.Reason += ": " + strings.TrimSpace(told.Summary) + "."
	if len(told.SetAside) > 0 {
		r.Reason += fmt.Sprintf(" Set aside in a conflict: its change to %s.", Listed(told.SetAside))
	}
	if len(told.LeftOut) > 0 {
		r.Reason += fmt.Sprintf(" Ignored by Git, and so left in the worktree: %s.", Listed(told.LeftOut))
	}
}
