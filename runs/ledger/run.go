// Package ledger is the rules of a run, as pure functions over its events. It reads no file and no clock.
//
// Decide says whether an event may happen now, and is asked once, before the event is stored. Fold adds a
// stored event to the state and never refuses, so a change to the rules strands no stored run. Next says
// what the engine should do.
package ledger

import (
	"slices"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/event"
)

// MaxBounces is the bounce on which a run is held.
const MaxBounces = 3

// Run is the state that a ledger's events add up to. The zero Run awaits its first.
type Run struct {
	wire.Run
	Start event.Start // As it began.
	Base  event.Base
	Note  string       // What the next agent must know.
	Halt  event.Intent // Set while live attempts keep the run from halting.

	Conflicts []string      // The files of a conflict that has yet to be resolved.
	SetAside  []string      // The files in which any conflict so far has kept trunk's side alone.
	Unsynced  *event.Rebase // Not yet in the worktree.
	Landing   *event.Rebase // The candidate for trunk.
	EnteredAt time.Time

	at       int   // The present phase.
	visits   []int // By phase.
	progress progress
	launches []event.Launch // By attempt.
	passed   string         // The tree that last passed the present check.
	carried  carried
}

// progress is what the present visit has done so far.
type progress struct {
	Done     []string    // Tasks; "" is a whole phase.
	Spent    []int       // Entries of the chain.
	Check    wire.Result // Empty until the check has run.
	Outpaced bool        // Trunk has moved under one landing.
}

// carried is what our own clean rebases have made of the sealed tree.
type carried struct{ Sealed, Now string }

// Present returns the phase that the run is in.
func (r Run) Present() Phase { return r.Start.Phases[r.at] }

// Visit counts the entries to that phase.
func (r Run) Visit() int { return r.visits[r.at] }

// Spent reports whether an entry of the chain has had its turn in this visit.
func (r Run) Spent(entry int) bool { return slices.Contains(r.progress.Spent, entry) }

func (r Run) unspent() int { return len(r.Charter.Agents) - len(r.progress.Spent) }

// Launch returns how an attempt began.
func (r Run) Launch(number int) event.Launch { return r.launches[number-1] }

func (r Run) index(phase string) int {
	return slices.IndexFunc(r.Start.Phases, func(p Phase) bool { return p.Name == phase })
}

// build returns the index of the phase that writes source, or -1.
func (r Run) build() int {
	return slices.IndexFunc(r.Start.Phases, func(p Phase) bool { return p.Writes })
}

// HasAgent reports whether agents do the work. Otherwise the run only lands what it was given.
func (r Run) HasAgent() bool { return r.Start.Phases[0].Kind == AgentPhase }

// Live returns the attempts that have not ended.
func (r Run) Live() []wire.Attempt {
	return slices.DeleteFunc(slices.Clone(r.Attempts), func(a wire.Attempt) bool { return a.Outcome != "" })
}

func (r Run) isLive(task string) bool {
	return slices.ContainsFunc(r.Live(), func(a wire.Attempt) bool { return a.Task == task })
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
	if len(standing) == 0 {
		return wire.Checkpoint{}, false
	}
	last := standing[len(standing)-1]
	if last.Phase != r.Present().Name || last.Decision != nil {
		return wire.Checkpoint{}, false
	}
	return last, true
}

// firstApproved returns the earliest phase whose approval still counts.
func (r Run) firstApproved() (phase string, found bool) {
	for _, c := range r.Standing() {
		if c.Decision != nil {
			return c.Phase, true
		}
	}
	return "", false
}

func (r Run) checkpoint(digest string) int {
	return slices.IndexFunc(r.Checkpoints, func(c wire.Checkpoint) bool { return c.Digest == digest })
}

// Source returns the tree that the worktree must hold while nothing may be written, and the phase that
// sealed it. Both are empty if none has.
func (r Run) Source() (tree, sealedBy string) {
	for _, c := range r.Standing() {
		if r.index(c.Phase) == r.build() {
			tree, sealedBy = c.Source, c.Phase
		}
	}
	if sealedBy != "" && r.carried.Sealed == tree {
		return r.carried.Now, sealedBy
	}
	return tree, sealedBy
}

// checkResult is what is known of the check in this visit. A tree that has passed is not checked again.
func (r Run) checkResult() wire.Result {
	if r.progress.Check != "" || r.passed == "" || !r.Present().Checked {
		return r.progress.Check
	}
	candidate, _ := r.Source()
	if r.Landing != nil {
		candidate = r.Landing.Tree
	}
	if candidate == r.passed {
		return wire.Met
	}
	return ""
}

// Writable returns the paths in which the worktree may differ from its base.
func (r Run) Writable() []string {
	var paths []string
	switch {
	case !r.HasAgent():
		return r.Charter.Scope
	case r.build() < 0:
		return nil
	case r.at < r.build():
		// What an earlier Build was allowed stays in the worktree when the run goes back, but a new plan must own it.
		for _, a := range r.Attempts {
			paths = append(paths, a.Paths...)
		}
		return paths
	case len(r.Tasks) == 0:
		return r.Charter.Scope
	}
	for _, task := range r.Tasks {
		paths = append(paths, task.Paths...)
	}
	return paths
}

// PathsOf returns the source that a step may write, which is also its lease.
func (r Run) PathsOf(step Step) []string {
	if step.Do != RunAgent || !r.Present().Writes {
		return []string{}
	}
	for _, task := range r.Tasks {
		if task.ID == step.Task {
			return task.Paths
		}
	}
	return r.Charter.Scope
}
