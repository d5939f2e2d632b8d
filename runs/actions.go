package runs

import (
	"path/filepath"
	"strings"
	"unicode/utf8"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/sessions"
)

// halts are the actions that stop a run, with the words that each records.
var halts = map[wire.RunVerb]event.Halted{
	wire.PauseRun:   {Intent: event.Pause, Reason: "You paused it."},
	wire.HandOffRun: {Intent: event.HandOff, Reason: "You asked for a handoff."},
	wire.CancelRun:  {Intent: event.Cancel, Reason: "Cancelled."},
	wire.RetireRun:  {Intent: event.Retire, Reason: "Retired."},
}

// owner refuses a caller that an attempt started. An unconfined agent could get round this, but not by mistake.
func (e *Engine) owner(actor sessions.Actor) error {
	if e.Sessions.InAttempt(actor.PID) {
		return wire.Errorf(wire.Denied,
			"An agent can submit and ask, but only the owner starts, steers and decides runs.")
	}
	return nil
}

// Act does what the owner asks, and returns the run. For replace and revert, that is the new one.
func (e *Engine) Act(actor sessions.Actor, ref string, action wire.RunAction) (wire.Run, error) {
	if err := e.owner(actor); err != nil {
		return wire.Run{}, err
	}
	id, err := e.resolve(ref)
	if err != nil {
		return wire.Run{}, err
	}
	longest := ledger.MaxReason
	if action.Decision.Ruling == wire.ChangesRequested {
		longest = maxRequestedChanges
	}
	if utf8.RuneCountInString(action.Reason+action.Decision.Reason) > longest {
		return wire.Run{}, wire.Errorf(wire.Invalid, "A reason may have at most %d characters.", longest)
	}
	_, stops := halts[action.Action]
	err = e.withTurn(id, stops, func(r *run) (err error) {
		id, err = e.act(actor, r, action)
		return err
	})
	if err != nil {
		return wire.Run{}, err
	}
	return e.view(id)
}

// act returns the id of the run to show next.
func (e *Engine) act(actor sessions.Actor, r *run, action wire.RunAction) (string, error) {
	if err := e.settleLanding(r); err != nil {
		return "", err
	}
	if action.Revision != 0 && action.Revision != r.Revision {
		return "", wire.Errorf(wire.Conflict,
			"The run has moved on, from revision %d to %d. Look at it again.", action.Revision, r.Revision)
	}
	switch action.Action {
	case wire.RunShown:
		return r.ID, e.record(r, event.Shown{Decision: event.Decision{Digest: action.Decision.Digest}})
	case wire.ReplaceRun:
		return e.replace(actor, r, action)
	case wire.RevertRun:
		return e.revert(actor, r, action)
	}
	happened, err := e.carryOut(r, action)
	if err != nil {
		return "", err
	}
	return r.ID, e.record(r, happened, actor.Entry("run-"+string(action.Action), r.ID))
}

// carryOut does what an action needs done to files, and returns its event.
func (e *Engine) carryOut(r *run, action wire.RunAction) (event.Event, error) {
	if halt, stops := halts[action.Action]; stops {
		halt.Reason = strings.TrimSpace(halt.Reason + " " + action.Reason)
		return halt, nil
	}
	switch action.Action {
	case wire.DecideRun:
		return e.decision(r, action.Decision)
	case wire.SetRunPolicy:
		return event.Allowed{Phases: action.Phases, Conditions: commands(action.Conditions)}, nil
	case wire.ResumeRun:
		return e.resumption(r, action)
	case wire.RelocateRun:
		return r.relocation(action.Dir)
	case wire.PruneRun:
		return e.prune(r, action.Discard)
	}
	return nil, wire.Errorf(wire.Invalid, "%q is not an action on a run.", action.Action)
}

// decision audits before an approval. Drift does not stand in the way of saying no.
func (e *Engine) decision(r *run, d wire.Decision) (event.Event, error) {
	const shortestDigest = 8
	for _, c := range r.Checkpoints {
		if len(d.Digest) >= shortestDigest && strings.HasPrefix(c.Digest, d.Digest) {
			d.Digest = c.Digest
		}
	}
	decided := event.Decided{Decision: event.Decision{
		Digest: d.Digest, Ruling: string(d.Ruling), Reason: d.Reason,
		BackTo: d.BackTo,
	}}
	if ledger.Decide(r.Run, decided) != nil || d.Ruling != wire.Approved {
		return decided, nil // Recording it gives the refusal, or finds the repeat.
	}
	_, held, err := e.audit(r)
	if held && err == nil {
		err = wire.Errorf(wire.Conflict, "That decision is stale. %s", r.Reason)
	}
	return decided, err
}

func (e *Engine) resumption(r *run, action wire.RunAction) (event.Event, error) {
	resumed, err := e.newTerms(r, action)
	if err != nil {
		return nil, err
	}
	if err := ledger.Decide(r.Run, resumed); err != nil {
		return nil, err
	}
	if err := probe(r.Charter.Unconfined || resumed.Unconfined); err != nil {
		return nil, err
	}
	if pid := survivor(r.attemptDir(len(r.Attempts))); pid != 0 {
		return nil, wire.Errorf(wire.Busy, "The process %d of its last attempt is still alive. End that first.", pid)
	}
	resumed.Base = r.mergedByHand()
	if len(r.Strays) == 0 {
		return resumed, nil
	}
	next := *r
	next.Run = ledger.Fold(r.Run, event.Record{Event: resumed})
	if action.Discard {
		resumed.Discarded = r.dir
		return resumed, next.discardStrays(r.Strays)
	}
	return resumed, next.refuseStrays()
}

// newTerms checks what a resumption asks to change, and leaves out what is so already.
func (e *Engine) newTerms(r *run, action wire.RunAction) (resumed event.Resumed, err error) {
	resumed.Message = strings.TrimSpace(action.Reason)
	resumed.Unconfined = action.Unconfined && !r.Charter.Unconfined
	if err := checkCommands(&action.Check, action.Prepare); err != nil {
		return resumed, err
	}
	if check := commandText(action.Check); check != r.Charter.Check {
		resumed.Check = check
	}
	if action.Prepare != nil && commandText(*action.Prepare) != r.Charter.Prepare {
		resumed.Prepare = new(commandText(*action.Prepare))
	}
	if len(action.Scope) > 0 {
		resumed.Paths, err = scopeOf(r.Workspace, filepath.Join(r.Workspace, r.Charter.Folder), action.Scope)
		if err != nil {
			return resumed, err
		}
	}
	if len(action.Agents) > 0 {
		resumed.Agents, resumed.Models, err = e.chain(action.Agents)
	}
	return resumed, err
}

func (r *run) refuseStrays() error {
	seen, err := r.worktree().Snapshot()
	if err != nil {
		return err
	}
	fault, err := r.fault(r.repository(), seen.Tree)
	if stray, found := fault.(event.Strayed); found {
		return wire.Errorf(wire.Conflict,
			"%s It is still there: undo it, have it discarded, or add it to the scope.", stray.Reason)
	}
	return err
}
