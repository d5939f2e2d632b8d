package runs

import (
	"context"
	"os"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/sessions"
)

// phaseVariable tells a check or a condition which phase it is judging.
const phaseVariable = "ARCHY_PHASE"

// launch writes an attempt's job and records it. The next round starts its scope.
func (e *Engine) launch(ctx context.Context, r *run, granted claim) error {
	seen, held, err := e.audit(r)
	if held || err != nil {
		return err
	}
	step := granted.step
	a := event.Launch{
		Phase: r.Phase, Task: step.Task, Condition: step.Condition, Session: sessions.NewID(),
		Source: seen.Tree,
	}
	if r.Landing != nil {
		a.Source = r.Landing.Tree
	}
	dir := r.attemptDir(len(r.Attempts) + 1)
	job := r.job(step)
	job.Patience = time.Duration(e.limits().AttemptMinutes) * time.Minute
	if step.Do == ledger.RunAgent {
		a.Account, a.Entry, a.Model = granted.account.ID, granted.entry, r.Charter.Models[granted.entry]
		err = e.brief(r, &job, wire.Attempt{Task: a.Task, Source: a.Source, Model: a.Model}, granted.account, dir)
	} else {
		err = e.stageCheck(ctx, r, &job, a)
	}
	if err != nil {
		return err
	}
	if err := job.Write(dir); err != nil {
		return err
	}
	return e.record(r, event.Launched{Attempt: a})
}

// stageCheck gives the check, or a condition, a fresh checkout of the tree that it is to judge.
func (e *Engine) stageCheck(ctx context.Context, r *run, job *attempt.Job, a event.Launch) error {
	checkout := r.checkout(a.Source)
	checkout.Repository = checkout.Until(ctx)
	commit, err := r.commitOf(a.Source)
	if err != nil {
		return err
	}
	if err := checkout.Create(commit, a.Source); err != nil {
		return err
	}
	command := r.Charter.Check
	if a.Condition != "" {
		command = a.Condition
		if err := r.copyDocuments(checkout.Path); err != nil {
			return err
		}
		if err := checkout.Hide(); err != nil {
			return err
		}
	}
	job.Env = append(job.Env, phaseVariable+"="+r.Phase)
	return e.checkJob(r, job, checkout.Path, command)
}

// commitOf returns the commit that would land, or before the landing one like it.
func (r *run) commitOf(tree string) (string, error) {
	if r.Landing != nil {
		return r.Landing.Commit, nil
	}
	return r.repository().Commit(tree, r.Base.Commit, r.commitMessage())
}

// copyDocuments lets a condition read what the phases so far have sealed, where the agents wrote it.
func (r *run) copyDocuments(checkout string) error {
	for _, c := range r.Standing() {
		for _, evidence := range c.Evidence {
			if !ledger.Within(evidence.Path, []string{ledger.ControlFolder}) {
				continue
			}
			contents, err := os.ReadFile(r.evidencePath(evidence.Digest))
			if err != nil {
				return err
			}
			if err := writeInside(checkout, evidence.Path, contents); err != nil {
				return err
			}
		}
	}
	return nil
}
