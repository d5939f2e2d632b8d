package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/event"
)

// Replay returns the state that a stored ledger adds up to. It fails only on a line that cannot be read,
// and then returns the state before that line.
func Replay(lines []string) (Run, error) {
	var r Run
	for i, line := range lines {
		record, err := event.Decode([]byte(line))
		if err != nil {
			return r, fmt.Errorf("event %d: %w", i+1, err)
		}
		if first, _ := record.Event.(event.Started); i == 0 && len(first.Start.Phases) == 0 {
			break
		}
		r = Fold(r, record)
	}
	if r.Revision == 0 {
		return r, errors.New("it does not begin with a run's start")
	}
	return r, nil
}

// Fold returns the run after an event that has happened. It does not ask whether the rules allow that, and
// never changes the run that it is given. A ledger's first event must be its start.
func Fold(before Run, record event.Record) Run {
	r := before
	r.Checkpoints = slices.Clone(r.Checkpoints)
	r.Attempts = slices.Clone(r.Attempts)
	r.visits = slices.Clone(r.visits)
	r.Revision++
	r.UpdatedAt = record.At

	switch e := record.Event.(type) {
	case event.Started:
		r.started(e)
	case event.Blocked:
		r.Reason = e.Reason
	case event.Launched:
		r.launched(e.Attempt)
	case event.Ended:
		r.ended(e)
	case event.Sealed:
		r.sealed(e.Checkpoint)
	case event.Shown:
		r.shown(e.Decision.Digest)
	case event.Decided:
		r.decided(e.Decision)
	case event.Allowed:
		r.allowed(e.Phases, e.Conditions)
	case event.Drifted:
		r.drifted(e)
	case event.Strayed:
		r.strayed(e)
	case event.Halted:
		r.halted(e)
	case event.Resumed:
		r.resumed(e)
	case event.Moved:
		r.moved(e.Workspace)
	case event.Restored:
		r.Workspace, r.Charter.Worktree = e.Workspace, e.Worktree
	case event.Rebased:
		r.rebased(e.Rebase)
	case event.Synced:
		r.synced(e)
	case event.Outpaced:
		r.outpaced()
	case event.Landed:
		r.landed(e.Landing)
	case event.Pruned:
		r.Pruned = true
	case event.Reverted:
		r.RevertedBy = e.By
	}
	r.project()
	if text := strings.TrimSpace(describe(before, r, record.Event)); text != "" {
		r.Timeline = appended(r.Timeline, wire.Moment{At: record.At, Text: text})
	}
	return r
}

// appended never writes into the list that it is given, which an earlier state shares.
func appended[T any](list []T, more ...T) []T { return append(slices.Clip(list), more...) }

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func (r *Run) started(e event.Started) {
	if r.Revision > 1 {
		return
	}
	s := e.Start
	r.Start = s
	r.ID, r.Goal, r.Route, r.Workspace = s.ID, s.Goal, s.Route, s.Workspace
	r.CreatedAt = r.UpdatedAt
	r.Charter = shownCharter(s.Charter)
	r.Base = s.Base
	r.Note = s.Note
	r.visits = make([]int, len(s.Phases))
	r.Checkpoints, r.Attempts, r.Strays = []wire.Checkpoint{}, []wire.Attempt{}, []string{}
	r.Policy = wire.Policy{Phases: []string{}, Conditions: []string{}}
	r.enter(0)
	if e.Hold != "" {
		r.halt(event.Pause, e.Hold)
	}
	if len(e.Phases) > 0 {
		r.allowed(e.Phases, e.Conditions)
	}
}

// enter begins a new visit to a phase. Whatever was sealed from there on no longer counts.
func (r *Run) enter(phase int) {
	for i, c := range r.Checkpoints {
		if r.index(c.Phase) >= phase {
			r.Checkpoints[i].Stale = true
		}
	}
	r.visits[phase]++
	r.at = phase
	r.progress = progress{}
	r.Landing = nil
	r.EnteredAt = r.UpdatedAt
	r.State, r.Reason = wire.RunQueued, ""
}

// follow enters the phase that an event names, if the present rules had led the run elsewhere.
func (r *Run) follow(phase string) {
	if i := r.index(phase); i >= 0 && i != r.at {
		r.enter(i)
	}
}

func (r *Run) advance() {
	r.Note = ""
	if r.at+1 < len(r.Start.Phases) {
		r.enter(r.at + 1)
		return
	}
	r.State, r.Reason = wire.RunDone, ""
}

// firmness orders the intents. A firmer one replaces a milder one.
var firmness = []event.Intent{
	"", event.HandOff, event.Question, event.Trouble, event.Pause, event.Cancel, event.Retire, event.Replace,
}

// halt asks the run to stop, which it does once nothing is live.
func (r *Run) halt(intent event.Intent, reason string) {
	if slices.Index(firmness, intent) >= slices.Index(firmness, r.Halt) {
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
	case r.Halt.Closes():
		r.State = wire.RunClosed
	case r.Halt == "" || r.Halt == event.HandOff:
		r.carryOn()
	default:
		r.State = wire.RunHeld
	}
	r.Halt = ""
}

// carryOn gives the run to whoever moves next: a decider if a checkpoint is pending, or else the scheduler.
func (r *Run) carryOn() {
	r.State, r.Reason = wire.RunQueued, ""
	if _, pending := r.Pending(); pending {
		r.State = wire.RunReview
	}
}

func (r *Run) halted(e event.Halted) {
	r.ReplacedBy = e.Successor
	if e.InCheckout {
		r.Checkout = &wire.CheckoutTrouble{Paths: appended([]string{}, e.Paths...)}
	}
	r.halt(e.Intent, e.Reason)
}

func (r *Run) resumed(e event.Resumed) {
	r.amendCharter(e)
	if e.Message != "" {
		r.Note += "\n\nThe owner says: " + e.Message
	}
	if r.Bounces >= MaxBounces {
		r.Bounces = 0
	}
	if e.Base != nil {
		r.Base = *e.Base
	}
	if e.Base != nil || r.Charter.Borrowed {
		r.Unsynced = nil
	}
	r.Strays = []string{}
	r.progress.Spent = nil
	r.carryOn()
	if r.State != wire.RunReview { // The files may have been edited meanwhile.
		r.progress.Check = ""
		r.progress.Outpaced = false
		r.Landing = nil
	}
}

func (r *Run) amendCharter(e event.Resumed) {
	if e.Check != "" {
		r.Charter.Check = e.Check
		r.passed = ""
	}
	if e.Prepare != nil {
		r.Charter.Prepare = *e.Prepare
		r.passed = ""
	}
	if len(e.Paths) > 0 {
		r.Charter.Scope = union(r.Charter.Scope, e.Paths)
	}
	if len(e.Agents) > 0 {
		r.Charter.Agents, r.Charter.Models = e.Agents, modelsOf(e.Agents, e.Models)
	}
	if e.Unconfined {
		r.Charter.Unconfined = true
	}
}

func (r *Run) suspend(why string) {
	if len(r.Policy.Phases) > 0 {
		r.Policy.Suspended = cmp.Or(r.Policy.Suspended, why)
	}
}

func (r *Run) drifted(e event.Drifted) {
	if i := r.index(e.Phase); i >= 0 {
		r.enter(i)
	}
	r.Note = e.Reason
	r.suspend("sealed evidence changed")
	r.halt(event.Pause,
		fmt.Sprintf("%s That voids its checkpoint and all later ones, approved or not. Resume to do %s again.",
			e.Reason, r.Present().Title))
}

func (r *Run) strayed(e event.Strayed) {
	r.Strays = appended([]string{}, e.Paths...)
	r.Note = e.Reason
	r.suspend("something was written outside the scope")
	r.halt(event.Pause, e.Reason+" Resume with those writes undone, or added to the scope.")
}

func (r *Run) moved(workspace string) {
	r.Workspace = workspace
	if !r.State.Open() {
		return
	}
	reason := "Its workspace has moved. Resume to carry on."
	if phase, found := r.firstApproved(); found {
		r.enter(r.index(phase))
		reason = "Its workspace has moved, and no approval carries over. Resume to go on from " +
			r.Present().Title + "."
	}
	r.suspend("the workspace moved")
	r.halt(event.Pause, reason)
}
