package ledger

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/event"
)

const (
	// MaxReason is the longest text of a person's, in characters.
	MaxReason     = 4096
	maxConditions = 16
)

// ErrRepeat means that an event says nothing new. It is not stored, and is no failure.
var ErrRepeat = errors.New("the ledger already says that")

var errStillRunning = conflict("Something is still running in this run. Pause it first.")

func conflict(format string, args ...any) error { return wire.Errorf(wire.Conflict, format, args...) }

// Decide returns nil if an event may be the next of a run, and otherwise why it may not.
func Decide(r Run, e event.Event) error {
	if err := r.allows(e); err != nil {
		return err
	}
	return refuseSecrets(e)
}

func (r Run) allows(e event.Event) error {
	if start, isStart := e.(event.Started); isStart && r.Revision == 0 {
		return checkPolicy(start.Start, start.Phases, start.Conditions)
	}
	switch e := e.(type) {
	case event.Moved:
		return r.mayMove()
	case event.Restored:
		return r.mayRestore(e)
	case event.Pruned:
		return r.mayPrune()
	case event.Reverted:
		return r.mayRevert()
	case event.Decided:
		if r.repeats(e.Decision) {
			return ErrRepeat
		}
	}
	if !r.State.Open() {
		return conflict("The run is %s, so nothing more can be done to it.", r.State)
	}
	switch e := e.(type) {
	case event.Blocked:
		return r.mayBlock(e)
	case event.Launched:
		return r.mayLaunch(e.Attempt)
	case event.Ended:
		return r.mayEnd(e.Attempt)
	case event.Sealed:
		return r.ready(Seal)
	case event.Shown:
		return r.mayShow(e.Decision.Digest)
	case event.Decided:
		return r.mayDecide(e.Decision)
	case event.Allowed:
		return checkPolicy(r.Start, e.Phases, e.Conditions)
	case event.Drifted:
		return r.mayDrift(e.Phase)
	case event.Strayed:
		return nil
	case event.Halted:
		return r.mayHalt(e.Intent)
	case event.Resumed:
		return r.mayResume(e)
	case event.Rebased:
		return r.mayRebase(e.Rebase)
	case event.Synced:
		return r.ready(Sync)
	case event.Outpaced, event.Landed:
		return r.ready(FastForward)
	}
	return conflict("The run has already started.")
}

func (r Run) ready(work Work) error {
	if !slices.Contains(Next(r), Step{Do: work}) {
		return conflict("The run is not ready for that step.")
	}
	return nil
}

func checkPolicy(start event.Start, phases, conditions []string) error {
	for _, name := range phases {
		if !slices.ContainsFunc(start.Phases, func(p Phase) bool { return p.Name == name && p.Gated }) {
			return wire.Errorf(wire.Invalid,
				"The route %s takes no decision in a phase called %q, "+
					"so it cannot be approved automatically.", start.Route, name)
		}
	}
	if len(conditions) > 0 && len(phases) == 0 {
		return wire.Errorf(wire.Invalid,
			"A condition is part of automatic approval. Name the phases to approve as well.")
	}
	unfit := func(command string) bool {
		return utf8.RuneCountInString(command) > MaxReason || strings.ContainsRune(command, 0)
	}
	if len(conditions) > maxConditions || slices.ContainsFunc(conditions, unfit) {
		return wire.Errorf(wire.Invalid,
			"A policy takes at most %d conditions, each a command of up to %d characters.", maxConditions, MaxReason)
	}
	return nil
}

func (r Run) mayBlock(e event.Blocked) error {
	if r.State != wire.RunQueued || r.Reason == e.Reason {
		return ErrRepeat
	}
	return nil
}

func (r Run) mayLaunch(a event.Launch) error {
	if !slices.Contains(Next(r), stepOf(a)) || a.Account != "" && r.Spent(a.Entry) {
		return conflict("The run is not ready for that attempt.")
	}
	return nil
}

func (r Run) mayEnd(a event.Ending) error {
	isLive := slices.ContainsFunc(r.Live(), func(live wire.Attempt) bool { return live.Number == a.Number })
	if !isLive || a.Outcome == "" {
		return conflict("Attempt %d is not running.", a.Number)
	}
	return nil
}

func (r Run) mayShow(digest string) error {
	if i := r.checkpoint(digest); i < 0 || r.Checkpoints[i].Shown {
		return ErrRepeat
	}
	return nil
}

func (r Run) repeats(d event.Decision) bool {
	i := r.checkpoint(d.Digest)
	if i < 0 || r.Checkpoints[i].Decision == nil {
		return false
	}
	known := r.Checkpoints[i]
	return *known.Decision == shownDecision(d) && (known.Decision.Ruling != wire.Approved || !known.Stale)
}

func (r Run) mayDecide(d event.Decision) error {
	ruling := wire.Ruling(d.Ruling)
	pending, found := r.Pending()
	back := r.backTo(d)
	title := r.Present().Title
	switch {
	case !slices.Contains([]wire.Ruling{wire.Approved, wire.ChangesRequested, wire.Rejected, wire.Cancelled}, ruling):
		return wire.Errorf(wire.Invalid,
			"%q is not a ruling. Use approved, changes_requested, rejected or cancelled.", ruling)
	case ruling == wire.ChangesRequested && strings.TrimSpace(d.Reason) == "":
		return wire.Errorf(wire.Invalid, "Say what should change, so that the agent can act on it.")
	case !found:
		return conflict("That decision is stale: no checkpoint awaits one. The run is %s in %s.", r.State, title)
	case pending.Digest != d.Digest:
		return conflict("That digest is stale or unknown: the checkpoint that awaits a decision is %.12s, of %s. "+
			"Look at that one first.", pending.Digest, title)
	case back < 0 || back > r.at || r.Start.Phases[back].Kind != AgentPhase:
		return wire.Errorf(wire.Invalid, "The run cannot go back to %q. Name a phase in which an agent has worked.",
			d.BackTo)
	case len(r.Live()) > 0:
		return conflict("A condition of the policy is being tested. Decide when it has ended, or pause the run.")
	case ruling == wire.Approved && r.State != wire.RunReview:
		return conflict("The run is held, so nothing can be approved. %s", r.Reason)
	case d.Automatic && (ruling != wire.Approved || r.ready(Approve) != nil):
		return conflict("The policy does not cover this checkpoint.")
	}
	return nil
}

func (r Run) mayDrift(phase string) error {
	if !slices.ContainsFunc(r.Standing(), func(c wire.Checkpoint) bool { return c.Phase == phase }) {
		return conflict("Nothing of %s is sealed.", phase)
	}
	return nil
}

func (r Run) mayHalt(intent event.Intent) error {
	live := r.Live()
	agentWorks := slices.ContainsFunc(live, func(a wire.Attempt) bool { return a.Account != "" })
	switch {
	case r.Halt.Closes():
		return conflict("The run is already being closed.")
	case intent == event.HandOff && !agentWorks:
		return conflict("No agent is working on this run, so there is nothing to hand off.")
	case intent == event.HandOff && r.unspent() <= 1:
		return conflict("The run's chain has no other agent. Pause it, and resume it with another.")
	case (intent == event.Retire || intent == event.Replace) && len(live) > 0:
		return errStillRunning
	case intent == event.Pause && r.State == wire.RunHeld:
		return ErrRepeat
	}
	return nil
}

func (r Run) mayResume(e event.Resumed) error {
	if r.State != wire.RunHeld {
		return conflict("The run is not held, so it needs no resuming: its state is %s.", r.State)
	}
	if _, approved := r.firstApproved(); approved && len(e.Paths) > 0 {
		return conflict("Its approvals were given for its present scope, which therefore cannot grow. Start a new run.")
	}
	return nil
}

func (r Run) mayRebase(rebase event.Rebase) error {
	if err := r.ready(Carry); err != nil {
		return err
	}
	if tree, _ := r.Source(); r.HasAgent() && rebase.Before != tree {
		return conflict("That is not the tree that was sealed.")
	}
	return nil
}

func (r Run) mayMove() error {
	if len(r.Live()) > 0 {
		return errStillRunning
	}
	return nil
}

func (r Run) mayRestore(e event.Restored) error {
	if r.Workspace == e.Workspace && r.Charter.Worktree == e.Worktree {
		return ErrRepeat
	}
	return nil
}

func (r Run) mayPrune() error {
	switch {
	case r.Pruned:
		return ErrRepeat
	case r.State.Open():
		return conflict("The run is still open, and needs its worktree.")
	}
	return nil
}

func (r Run) mayRevert() error {
	switch {
	case r.Landed == nil || r.Landing == nil:
		return conflict("The run has not landed, so there is nothing to revert.")
	case r.Landing.Tree == r.Landing.Onto.Tree:
		return conflict("The run changed no file, so there is nothing to revert.")
	}
	return nil
}
