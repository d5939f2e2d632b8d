package runs

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/daemon"
	"archipelago-terminal/internal/proc"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/sessions"
)

func isDaemon(p proc.Process) bool { return p.Getenv(daemon.Marker) != "" }

// owner refuses a caller that an attempt started. An agent of the same account could get round this, but not by mistake.
func (e *Engine) owner(actor sessions.Actor) error {
	if e.Sessions.InAttempt(actor.PID) {
		return wire.Errorf(wire.Denied, "An agent can submit and ask, but only the owner starts, steers and decides runs.")
	}
	return nil
}

// Act does what the owner asks, and returns the run; for replace, the new one.
func (e *Engine) Act(actor sessions.Actor, ref string, action wire.RunAction) (wire.Run, error) {
	if err := e.owner(actor); err != nil {
		return wire.Run{}, err
	}
	id, err := e.act(actor, ref, action)
	if err != nil {
		return wire.Run{}, err
	}
	return e.Show(id)
}

func (e *Engine) act(actor sessions.Actor, ref string, action wire.RunAction) (id string, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	r, err := e.load(ref)
	if err != nil {
		return "", err
	}
	r = cmp.Or(e.open[r.ID], r)
	if action.Revision != 0 && action.Revision != r.Revision {
		return "", wire.Errorf(wire.Conflict, "The run has moved on, from revision %d to %d. Look at it again.", action.Revision, r.Revision)
	} else if utf8.RuneCountInString(action.Reason+action.Decision.Reason+action.Check) > ledger.MaxReason {
		return "", wire.Errorf(wire.Invalid, "A reason may have at most %d characters.", ledger.MaxReason)
	}
	halt := func(intent ledger.Intent, words string) ledger.Event {
		return ledger.Event{Kind: ledger.Halted, Intent: intent, Reason: strings.TrimSpace(words + " " + action.Reason)}
	}
	var event ledger.Event
	switch action.Action {
	case "shown":
		return r.ID, e.record(r, ledger.Event{Kind: ledger.Shown, Decision: wire.Decision{Digest: action.Decision.Digest}})
	case "decide":
		event, err = e.decision(r, action.Decision)
	case "policy":
		event = ledger.Event{Kind: ledger.Allowed, Phases: action.Phases}
	case "pause":
		event = halt(ledger.Pause, "You paused it.")
	case "handoff":
		event = halt(ledger.HandOff, "You asked for a handoff.")
	case "cancel":
		event = halt(ledger.Cancel, "Cancelled.")
	case "retire":
		event = halt(ledger.Retire, "Retired.")
	case "resume":
		event, err = e.resumption(r, action)
	case "relocate":
		event, err = r.relocation(action.Dir)
	case "prune":
		event, err = r.prune()
	case "replace":
		return e.replace(actor, r, action)
	default:
		err = wire.Errorf(wire.Invalid, "%q is not an action on a run.", action.Action)
	}
	if err != nil {
		return "", err
	}
	return r.ID, e.record(r, event, actor.Entry("run-"+action.Action, r.ID))
}

// decision audits before an approval. Drift does not stand in the way of saying no.
func (e *Engine) decision(r *run, d wire.Decision) (ledger.Event, error) {
	for _, c := range r.Checkpoints {
		if len(d.Digest) >= 8 && strings.HasPrefix(c.Digest, d.Digest) {
			d.Digest = c.Digest
		}
	}
	d.Automatic = false
	event := ledger.Event{Kind: ledger.Decided, Decision: d}
	if _, err := ledger.Apply(r.Run, event); err != nil || d.Ruling != wire.Approved {
		return event, nil // Recording it gives the refusal, or finds the repeat.
	}
	_, held, err := e.audit(r)
	if held && err == nil {
		err = wire.Errorf(wire.Conflict, "That decision is stale. %s", r.Reason)
	}
	return event, err
}

func (e *Engine) resumption(r *run, action wire.RunAction) (event ledger.Event, err error) {
	event = ledger.Event{Kind: ledger.Resumed, Reason: strings.TrimSpace(action.Reason)}
	event.Prepare, event.Unconfined = action.Prepare, action.Unconfined
	if check := strings.TrimSpace(action.Check); check != r.Charter.Check {
		event.Check = check
	}
	if len(action.Scope) > 0 {
		event.Paths, err = scopeOf(r.Workspace, filepath.Join(r.Workspace, r.Charter.Folder), action.Scope)
	}
	if len(action.Agents) > 0 && err == nil {
		event.Agents, event.Models, err = e.chainWithModels(action.Agents)
	}
	resumed, refusal := ledger.Apply(r.Run, event)
	_, secret := event.Encode()
	if err := cmp.Or(err, refusal, secret); err != nil {
		return event, err
	} else if pid := survivor(r.attemptDir(len(r.Attempts))); pid != 0 {
		return event, wire.Errorf(wire.Busy, "The process %d of its last attempt is still alive. End that first.", pid)
	} else if len(r.Strays) == 0 {
		return event, nil
	}
	next := &run{resumed, r.dir}
	if action.Discard {
		event.Discarded = r.dir
		return event, next.discardStrays(r.Strays)
	}
	tree, err := r.worktree().Snapshot()
	if fault, _ := next.fault(tree); err == nil && fault.Kind == ledger.Strayed {
		err = wire.Errorf(wire.Conflict, "%s It is still there: undo it, have it discarded, or add it to the scope.", fault.Reason)
	}
	return event, err
}

// replace starts the same goal afresh from trunk, with no decision or policy. A finished review goes on as a delivery that has its findings.
func (e *Engine) replace(actor sessions.Actor, old *run, action wire.RunAction) (string, error) {
	request := wire.NewRun{Goal: old.Goal, Route: cmp.Or(action.Route, old.Route), Dir: filepath.Join(old.Workspace, old.Charter.Folder), Check: old.Charter.Check, Agents: old.Charter.Chain()}
	request.Prepare, request.Unconfined = &old.Charter.Prepare, old.Charter.Unconfined
	for _, path := range old.Charter.Scope {
		request.Scope = append(request.Scope, filepath.Join(old.Workspace, path))
	}
	if old.Charter.Borrowed {
		return "", wire.Errorf(wire.Conflict, "A session's landing has no agent to start again. Land the worktree afresh.")
	}
	first, err := e.charter(request)
	if err != nil {
		return "", err
	}
	first.Start.Charter.Replaces, first.Start.Note = old.ID, action.Reason
	for _, c := range old.Standing() {
		for _, f := range c.Submission.Findings {
			first.Start.Note += fmt.Sprintf("\nAnswer the finding %s (%s, %s): %s", f.ID, f.Severity, f.Location, f.Text)
		}
	}
	if _, err := first.Encode(); err != nil {
		return "", err
	}
	id := first.Start.ID
	if old.State.Open() {
		if err := e.record(old, ledger.Event{Kind: ledger.Halted, Intent: ledger.Replace, Reason: "Replaced by " + id + ".", Successor: id}); err != nil {
			return "", err
		}
	}
	return id, e.record(e.newRun(id), first, actor.Entry("run-replace", old.ID))
}
