package ledger

import (
	"cmp"
	"errors"
	"slices"

	"archipelago-terminal/helper/wire"
)

// ErrRepeat means that an event says nothing new. It is not stored, and is no failure.
var ErrRepeat = errors.New("the ledger already says that")

func conflict(format string, args ...any) error { return wire.Errorf(wire.Conflict, format, args...) }

// Apply returns the run after an event, or why the event cannot happen. It never changes the run that it is given.
func Apply(before Run, e Event) (Run, error) {
	r := before
	r.Checkpoints, r.Attempts, r.visits = slices.Clone(r.Checkpoints), slices.Clone(r.Attempts), slices.Clone(r.visits)
	r.progress.Done, r.progress.Spent = slices.Clip(r.progress.Done), slices.Clip(r.progress.Spent)
	rule := map[Kind]func(Event) error{
		Started: r.started, Blocked: r.blocked, Launched: r.launched, Ended: r.ended, Sealed: r.sealed, Shown: r.shown,
		Decided: r.decided, Allowed: r.allowed, Drifted: r.drifted, Strayed: r.strayed, Halted: r.halted, Resumed: r.resumed,
		Moved: r.moved, Rebased: r.rebased, Synced: r.synced, Outpaced: r.outpaced, Landed: r.landed, Pruned: r.pruned,
		Restored: r.restored,
	}[e.Kind]
	switch {
	case rule == nil || (e.Kind == Started) != (r.Revision == 0):
		return before, wire.Errorf(wire.Storage, "The event %q cannot be number %d of a ledger.", e.Kind, r.Revision+1)
	case e.Kind == Decided && r.repeats(e.Decision):
		return before, ErrRepeat
	case !r.State.Open() && e.Kind != Pruned && e.Kind != Moved && e.Kind != Restored:
		return before, conflict("The run is %s, so nothing more can be done to it.", r.State)
	}
	r.Revision, r.UpdatedAt = r.Revision+1, e.At
	if err := rule(e); err != nil {
		return before, err
	}
	r.project()
	return r, nil
}

func (r *Run) started(e Event) error {
	s := e.Start
	r.ID, r.Goal, r.Route, r.Workspace, r.CreatedAt = s.ID, s.Goal, s.Route, s.Workspace, e.At
	r.Charter, r.Phases, r.Base, r.Note, r.visits = s.Charter, s.Phases, s.Base, s.Note, make([]int, len(s.Phases))
	r.Checkpoints, r.Attempts, r.Strays, r.Policy.Phases = []wire.Checkpoint{}, []wire.Attempt{}, []string{}, []string{}
	if r.enter(0); e.Reason != "" {
		r.halt(Pause, e.Reason)
	}
	if len(e.Phases) > 0 {
		return r.allowed(e)
	}
	return nil
}

// enter begins a new visit to a phase. Whatever was sealed from there on no longer counts.
func (r *Run) enter(phase int) {
	for i, c := range r.Checkpoints {
		r.Checkpoints[i].Stale = c.Stale || r.index(c.Phase) >= phase
	}
	r.visits[phase]++
	r.at, r.progress, r.Landing, r.EnteredAt = phase, progress{}, nil, r.UpdatedAt
	r.State, r.Reason = wire.RunQueued, ""
}

func (r *Run) advance() {
	if r.Note = ""; r.at+1 < len(r.Phases) {
		r.enter(r.at + 1)
	} else {
		r.State, r.Reason = wire.RunDone, ""
	}
}

func (r *Run) blocked(e Event) error {
	if r.State != wire.RunQueued || r.Reason == e.Reason {
		return ErrRepeat
	}
	r.Reason = e.Reason
	return nil
}

// halt asks the run to stop, which it does once nothing is live. A firmer intent replaces a milder one.
func (r *Run) halt(intent Intent, reason string) {
	order := []Intent{"", HandOff, Question, Trouble, Pause, Cancel, Retire, Replace}
	if slices.Index(order, intent) >= slices.Index(order, r.Halt) {
		r.Halt, r.Reason = intent, reason
	}
	r.settle()
}

// settle gives the run the state that follows from its attempts.
func (r *Run) settle() {
	switch {
	case len(r.Live()) > 0:
		r.State = wire.RunWorking
		return
	case r.Halt.closes():
		r.State = wire.RunClosed
	case r.Halt == "" || r.Halt == HandOff:
		r.State, r.Reason = wire.RunQueued, ""
	default:
		r.State = wire.RunHeld
	}
	r.Halt = ""
}

func (r *Run) halted(e Event) error {
	switch live := r.Live(); {
	case r.Halt.closes():
		return conflict("The run is already being closed.")
	case e.Intent == HandOff && !slices.ContainsFunc(live, func(a wire.Attempt) bool { return a.Account != "" }):
		return conflict("No agent is working on this run, so there is nothing to hand off.")
	case e.Intent == HandOff && r.unspent() <= 1:
		return conflict("The run's chain has no other agent. Pause it, and resume it with another.")
	case (e.Intent == Retire || e.Intent == Replace) && len(live) > 0:
		return conflict("Something is still running in this run. Pause it first.")
	case e.Intent == Pause && r.State == wire.RunHeld:
		return ErrRepeat
	}
	r.ReplacedBy = e.Successor
	r.halt(e.Intent, e.Reason)
	return nil
}

func (r *Run) resumed(e Event) error {
	if r.State != wire.RunHeld {
		return conflict("The run is not held, so it needs no resuming: its state is %s.", r.State)
	} else if len(e.Paths) > 0 && slices.ContainsFunc(r.Standing(), func(c wire.Checkpoint) bool { return c.Decision != nil }) {
		return conflict("Its approvals were given for its present scope, which therefore cannot grow. Start a new run.")
	}
	if r.Charter.Check = cmp.Or(e.Check, r.Charter.Check); len(e.Paths) > 0 {
		r.Charter.Scope = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Charter.Scope, e.Paths))))
	}
	if len(e.Agents) > 0 {
		r.Charter.Agents, r.Charter.Models = e.Agents, e.Models
	}
	if e.Prepare != nil {
		r.Charter.Prepare = *e.Prepare
	}
	if e.Unconfined {
		r.Charter.Unconfined = true
	}
	if e.Reason != "" {
		r.Note += "\n\nThe owner says: " + e.Reason
	}
	if r.Bounces >= MaxBounces {
		r.Bounces = 0
	}
	r.State, r.Reason, r.Strays, r.progress.Spent = wire.RunQueued, "", []string{}, nil
	if _, pending := r.Pending(); pending {
		r.State = wire.RunReview
	} else { // The files may have been edited meanwhile.
		r.progress.Check, r.progress.Outpaced, r.Landing = "", false, nil
	}
	if r.Charter.Borrowed {
		r.Unsynced = nil
	}
	return nil
}

func (r *Run) suspend(why string) {
	if len(r.Policy.Phases) > 0 {
		r.Policy.Suspended = cmp.Or(r.Policy.Suspended, why)
	}
}

func (r *Run) drifted(e Event) error {
	if !slices.ContainsFunc(r.Standing(), func(c wire.Checkpoint) bool { return c.Phase == e.Phase }) {
		return conflict("Nothing of %s is sealed.", e.Phase)
	}
	r.enter(r.index(e.Phase))
	r.Note = e.Reason
	r.suspend("sealed evidence changed")
	r.halt(Pause, e.Reason+" That voids its checkpoint and all later ones, approved or not. Resume to do "+r.Present().Title+" again.")
	return nil
}

func (r *Run) strayed(e Event) error {
	r.Strays, r.Note = e.Paths, e.Reason
	r.suspend("something was written outside the scope")
	r.halt(Pause, e.Reason+" Resume with those writes undone, or added to the scope.")
	return nil
}

func (r *Run) moved(e Event) error {
	if len(r.Live()) > 0 {
		return conflict("Something is still running in this run. Pause it first.")
	} else if r.Workspace = e.Workspace; !r.State.Open() {
		return nil
	}
	reason := "Its workspace has moved. Resume to carry on."
	if i := slices.IndexFunc(r.Standing(), func(c wire.Checkpoint) bool { return c.Decision != nil }); i >= 0 {
		r.enter(r.index(r.Standing()[i].Phase))
		reason = "Its workspace has moved, and no approval carries over. Resume to go on from " + r.Present().Title + "."
	}
	r.suspend("the workspace moved")
	r.halt(Pause, reason)
	return nil
}

func (r *Run) pruned(Event) error {
	switch {
	case r.Pruned:
		return ErrRepeat
	case r.State.Open():
		return conflict("The run is still open, and needs its worktree.")
	}
	r.Pruned = true
	return nil
}
