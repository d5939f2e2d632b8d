package runs

import (
	"path"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
)

// diff returns the change that a tree makes, cut at the size of one piece of evidence. The tree itself is sealed whole.
func (r *run) diff(repository git.Repository, tree string) ([]byte, error) {
	patch, err := repository.Diff(r.Base.Tree, tree)
	if len(patch) > attempt.MaxEvidence {
		patch = patch[:attempt.MaxEvidence] + "\n\\ The rest is too long to show. Read it in the worktree."
	}
	return []byte(patch), err
}

// seal ends a visit with a checkpoint of what its attempts left.
func (e *Engine) seal(r *run) error {
	seen, held, err := e.audit(r)
	if held || err != nil {
		return err
	}
	if err := seen.Whole(); err != nil {
		return err
	}
	c := event.Checkpoint{Phase: r.Phase, Source: seen.Tree}
	for _, a := range r.Attempts {
		inVisit := a.Phase == r.Phase && a.Visit == r.Visit()
		if !inVisit || a.Outcome != wire.Completed || a.Account == "" || r.redone(a) {
			continue
		}
		if err := r.sealHandedIn(&c, a); err != nil {
			return err
		}
	}
	if r.Present().Writes || r.Present().Checked {
		patch, err := r.diff(r.repository(), seen.Tree)
		if err != nil {
			return err
		}
		if err := r.addEvidence(&c, event.Evidence{Name: "The change", Kind: "diff"}, patch); err != nil {
			return err
		}
	}
	if log := r.checkLog(seen.Tree); log != nil && r.Present().Checked {
		c.Evidence = append(c.Evidence, event.Evidence(*log))
	}
	if err := r.repository().Keep(r.keeper(), seen.Tree); err != nil {
		return err
	}
	return e.record(r, event.Sealed{Checkpoint: c})
}

// sealHandedIn adds an agent's submission and its files to a checkpoint.
func (r *run) sealHandedIn(c *event.Checkpoint, a wire.Attempt) error {
	job := r.job(ledger.Step{Do: ledger.RunAgent, Task: a.Task})
	submission, files, err := job.HandedIn()
	if err != nil {
		return wire.Errorf(wire.Conflict,
			"What the agent handed in has been changed, and cannot be sealed: %v. Restore it and resume, "+
				"or replace the run.", err)
	}
	submission.Gaps = append(c.Submission.Gaps, submission.Gaps...)
	c.Submission = ledger.StoredSubmission(submission)
	for _, file := range files {
		if slices.ContainsFunc(c.Evidence, func(known event.Evidence) bool { return known.Path == file }) {
			continue
		}
		evidence := event.Evidence{Name: strings.TrimPrefix(file, ledger.ControlFolder+"/"), Kind: "file", Path: file}
		if file == path.Join(job.Folder, job.Document) {
			evidence.Kind = "document"
		}
		contents, err := attempt.ReadInside(job.Worktree, file)
		if err != nil {
			return err
		}
		if err := r.addEvidence(c, evidence, contents); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) addEvidence(c *event.Checkpoint, evidence event.Evidence, contents []byte) error {
	kept, err := r.keep(evidence, contents)
	c.Evidence = append(c.Evidence, kept)
	return err
}

// checkLog returns the output of the last check of a tree, or nil.
func (r *run) checkLog(tree string) *wire.Evidence {
	for _, a := range slices.Backward(r.Attempts) {
		if a.Account == "" && a.Condition == "" && a.Source == tree {
			return a.Log
		}
	}
	return nil
}

// redone reports whether a later attempt has done the same task, as after changes were requested.
func (r *run) redone(a wire.Attempt) bool {
	return slices.ContainsFunc(r.Attempts[a.Number:], func(later wire.Attempt) bool {
		return later.Account != "" && later.Task == a.Task && later.Outcome == wire.Completed
	})
}
