package runs

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/sessions"
)

// replace starts the same goal afresh from trunk, with no decision or policy. A finished review goes on as a
// delivery that has its findings.
func (e *Engine) replace(actor sessions.Actor, old *run, action wire.RunAction) (string, error) {
	if !old.HasAgent() {
		return "", wire.Errorf(wire.Conflict,
			"This run only lands, and has no agent to start again. Cancel it, and land or revert afresh.")
	}
	request := wire.NewRun{
		Goal:       old.Goal,
		Route:      cmp.Or(action.Route, old.Route),
		Dir:        filepath.Join(old.Workspace, old.Charter.Folder),
		Check:      old.Charter.Check,
		Prepare:    &old.Charter.Prepare,
		Agents:     old.Charter.Chain(),
		Unconfined: old.Charter.Unconfined,
	}
	for _, path := range old.Charter.Scope {
		request.Scope = append(request.Scope, filepath.Join(old.Workspace, path))
	}
	first, err := e.charter(request)
	if err != nil {
		return "", err
	}
	first.Start.Charter.Replaces = old.ID
	first.Start.Note = action.Reason
	for _, c := range old.Standing() {
		for _, f := range c.Submission.Findings {
			first.Start.Note += fmt.Sprintf("\nAnswer the finding %s (%s, %s): %s", f.ID, f.Severity, f.Location,
				f.Text)
		}
	}
	if err := ledger.Decide(ledger.Run{}, first); err != nil {
		return "", err
	}
	id := first.Start.ID
	if old.State.Open() {
		closed := event.Halted{Intent: event.Replace, Reason: "Replaced by " + id + ".", Successor: id}
		if err := e.record(old, closed); err != nil {
			return "", err
		}
	}
	return id, e.record(e.newRun(id), first, actor.Entry("run-replace", old.ID))
}

// revert starts a run whose change is the reverse of what another landed. It lands as any change does: on
// trunk's tip, after the check, and past the owner's uncommitted work.
func (e *Engine) revert(actor sessions.Actor, old *run, action wire.RunAction) (string, error) {
	if err := ledger.Decide(old.Run, event.Reverted{}); err != nil {
		return "", err
	}
	if err := e.refuseSecondRevert(old); err != nil {
		return "", err
	}
	if err := checkCommands(&action.Check, action.Prepare); err != nil {
		return "", err
	}
	landing := old.Landing
	if _, err := (git.Repository{Dir: old.Workspace}).Changed(landing.Onto.Commit, landing.Commit); err != nil {
		return "", wire.Errorf(wire.WorkspaceMissing, "%s is missing, or no longer has the commit %.8s. "+
			"If the repository has moved, say where to with `archy run relocate`.", old.Workspace, landing.Commit)
	}

	s := event.Start{
		ID:        newRunID(),
		Goal:      revertGoal(old, action.Reason),
		Route:     wire.RevertRoute,
		Workspace: old.Workspace,
		Base:      event.Base{Commit: landing.Commit, Tree: landing.Tree},
		Seed:      landing.Onto.Tree,
	}
	s.Phases, _ = ledger.Route(s.Route) // It is one of ours.
	s.Charter = event.Charter{
		Folder:     old.Charter.Folder,
		Trunk:      old.Charter.Trunk,
		Project:    old.Charter.Project,
		Worktree:   filepath.Join(e.Dirs.Worktrees(), s.ID),
		Scope:      []string{ledger.Everything},
		Check:      cmp.Or(commandText(action.Check), old.Charter.Check),
		Prepare:    old.Charter.Prepare,
		Unconfined: old.Charter.Unconfined || action.Unconfined,
		Reverts:    old.ID,
	}
	if action.Prepare != nil {
		s.Charter.Prepare = commandText(*action.Prepare)
	}
	if err := probe(s.Charter.Unconfined); err != nil {
		return "", err
	}
	if err := e.record(e.newRun(s.ID), event.Started{Start: s}, actor.Entry("run-revert", old.ID)); err != nil {
		return "", err
	}
	return s.ID, e.record(old, event.Reverted{By: s.ID})
}

// refuseSecondRevert allows another try only after the last was cancelled.
func (e *Engine) refuseSecondRevert(old *run) error {
	if old.RevertedBy == "" {
		return nil
	}
	earlier, err := e.read(old.RevertedBy)
	switch {
	case err != nil:
		return err
	case earlier.State == wire.RunDone:
		return wire.Errorf(wire.Conflict,
			"The run %s has already reverted it. To bring the change back, revert that run.", earlier.ID)
	case earlier.State.Open():
		return wire.Errorf(wire.Conflict,
			"The run %s is already reverting it. Resume that one, or cancel it first.", earlier.ID)
	}
	return nil
}

func revertGoal(old *run, reason string) string {
	subject, _, _ := strings.Cut(old.Goal, "\n")
	goal := fmt.Sprintf("Revert \"%.200s\"\n\nThis takes back the run %s, which landed as %.12s.", subject, old.ID,
		old.Landing.Commit)
	return strings.TrimSpace(goal + "\n" + reason)
}
