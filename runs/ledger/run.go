// Package ledger is the rules of a run, as a pure function over its events. It reads no file and no clock.
package ledger

import (
	"slices"
	"time"

	"archipelago-terminal/helper/wire"
)

// MaxBounces is the bounce on which a run is held.
const MaxBounces = 3

// Run is the state that a ledger's events add up to. The zero Run awaits its first.
type Run struct {
	wire.Run
	Phases []Phase
	Base   Base
	Note   string // What the next agent must know.
	Halt   Intent // Set while live attempts keep the run from halting.

	Conflicts []string // Files that a landing left with markers.
	Unsynced  *Rebase  // Not yet in the worktree.
	Landing   *Rebase  // The candidate for trunk.
	EnteredAt time.Time

	at          int   // The present phase.
	visits      []int // By phase.
	progress    progress
	rebasedFrom Rebase // What our own rebases have made of the sealed tree.
}

// progress is what the present visit has done so far.
type progress struct {
	Done     []string    // Tasks; "" is a whole phase.
	Spent    []int       // Entries of the chain.
	Check    wire.Result // Empty until the check has run.
	Outpaced bool        // Trunk has moved under one landing.
}

// Present returns the phase that the run is in.
func (r Run) Present() Phase { return r.Phases[r.at] }

// Visit counts the entries to that phase.
func (r Run) Visit() int { return r.visits[r.at] }

// Spent reports whether an entry of the chain has had its turn in this visit.
func (r Run) Spent(entry int) bool { return slices.Contains(r.progress.Spent, entry) }

func (r Run) index(phase string) int {
	return slices.IndexFunc(r.Phases, func(p Phase) bool { return p.Name == phase })
}

// build returns the index of the phase that writes source, or -1.
func (r Run) build() int { return slices.IndexFunc(r.Phases, func(p Phase) bool { return p.Writes }) }

// Live returns the attempts that have not ended.
func (r Run) Live() []wire.Attempt {
	return slices.DeleteFunc(slices.Clone(r.Attempts), func(a wire.Attempt) bool { return a.Outcome != "" })
}

// Standing returns the checkpoints that still count, in the order of their phases.
func (r Run) Standing() []wire.Checkpoint {
	return slices.DeleteFunc(slices.Clone(r.Checkpoints), func(c wire.Checkpoint) bool {
		return c.Stale || c.Decision != nil && c.Decision.Ruling != wire.Approved
	})
}

// Pending returns the checkpoint that awaits a decision.
func (r Run) Pending() (wire.Checkpoint, bool) {
	standing := r.Standing()
	if last := len(standing) - 1; last >= 0 && standing[last].Phase == r.Phase && standing[last].Decision == nil {
		return standing[last], true
	}
	return wire.Checkpoint{}, false
}

// Source returns the tree that the worktree must hold while nothing may be written, and the phase that sealed it, if one has.
func (r Run) Source() (tree, sealedBy string) {
	for _, c := range r.Standing() {
		if r.Phases[r.index(c.Phase)].Writes {
			tree, sealedBy = c.Source, c.Phase
		}
	}
	if sealedBy != "" && r.rebasedFrom.Before == tree {
		return r.rebasedFrom.Tree, sealedBy
	}
	return tree, sealedBy
}

// Writable returns the paths in which the worktree may differ from its base.
func (r Run) Writable() (paths []string) {
	if r.Charter.Borrowed {
		return r.Charter.Scope
	}
	// What an earlier Build was allowed stays in the worktree when the run goes back, but a new plan must own it.
	for _, a := range r.Attempts {
		if r.at < r.build() {
			paths = append(paths, a.Paths...)
		}
	}
	if r.build() < 0 || r.at < r.build() {
		return paths
	} else if len(r.Tasks) == 0 {
		return r.Charter.Scope
	}
	for _, task := range r.Tasks {
		paths = append(paths, task.Paths...)
	}
	return paths
}

// project fills in what follows from the rest, after each event.
func (r *Run) project() {
	r.Phase, r.Criteria, r.Tasks = r.Present().Name, []wire.Criterion{}, []wire.Task{}
	standing := r.Standing()
	for _, c := range standing {
		if c.Submission.Criteria != nil {
			r.Criteria = c.Submission.Criteria
		}
		if c.Submission.Tasks != nil {
			r.Tasks = slices.Clone(c.Submission.Tasks)
		}
	}
	for i, task := range r.Tasks {
		switch {
		case r.at > r.build() || r.at == r.build() && slices.Contains(r.progress.Done, task.ID):
			r.Tasks[i].State = "done"
		case slices.ContainsFunc(r.Live(), func(a wire.Attempt) bool { return a.Task == task.ID }):
			r.Tasks[i].State = "working"
		default:
			r.Tasks[i].State = "pending"
		}
	}
	r.Track = nil
	for i, phase := range r.Phases {
		station := wire.Station{Phase: phase.Name, Title: phase.Title, State: "pending", Visits: r.visits[i]}
		switch {
		case i == r.at && r.State != wire.RunDone:
			station.State = string(r.State)
		case i <= r.at && phase.Checked && !phase.Writes && r.Charter.Check == "":
			station.State = "untested"
		case i <= r.at:
			station.State = "accepted"
		case r.visits[i] > 0:
			station.State = "stale"
		}
		r.Track = append(r.Track, station)
	}
	if r.State == wire.RunReview {
		r.Reason = r.policyObstacle()
	}
	r.NeedsYou = r.State == wire.RunHeld || r.State == wire.RunReview && r.Reason != ""
}
