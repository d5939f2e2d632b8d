package runs

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/ledger"
)

func digest(contents []byte) string { return fmt.Sprintf("%x", sha256.Sum256(contents)) }

func (r *run) evidencePath(digest string) string { return filepath.Join(r.dir, "evidence", digest) }

// keep stores a copy of some evidence under its digest.
func (r *run) keep(evidence wire.Evidence, contents []byte) (wire.Evidence, error) {
	evidence.Digest, evidence.Bytes = digest(contents), len(contents)
	file := r.evidencePath(evidence.Digest)
	return evidence, cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), renameio.WriteFile(file, contents, 0o400, renameio.WithTempDir(filepath.Dir(file))))
}

// diff returns the change that a tree makes, cut at the size of one piece of evidence. The tree itself is sealed whole.
func (r *run) diff(tree string) ([]byte, error) {
	patch, err := r.worktree().Diff(r.Base.Tree, tree, "--patch", "--find-renames")
	if len(patch) > attempt.MaxEvidence {
		patch = patch[:attempt.MaxEvidence] + "\n\\ The rest is too long to show. Read it in the worktree."
	}
	return []byte(patch), err
}

// seal ends a visit with a checkpoint of what its attempts left.
func (e *Engine) seal(r *run) error {
	tree, held, err := e.audit(r)
	if held || err != nil {
		return err
	}
	c := wire.Checkpoint{Source: tree}
	add := func(evidence wire.Evidence, contents []byte, readErr error) {
		evidence, keepErr := r.keep(evidence, contents)
		c.Evidence, err = append(c.Evidence, evidence), cmp.Or(err, readErr, keepErr)
	}
	for _, a := range r.Attempts {
		if a.Phase != r.Phase || a.Visit != r.Visit() || a.Outcome != wire.Completed || a.Account == "" || r.redone(a) {
			continue
		}
		job := r.job(ledger.Step{Do: ledger.RunAgent, Task: a.Task})
		submission, files, faults := job.HandedIn()
		if faults != nil {
			return wire.Errorf(wire.Conflict, "What the agent handed in has been changed, and cannot be sealed: %v. Restore it and resume, or replace the run.", faults)
		}
		submission.Gaps = append(c.Submission.Gaps, submission.Gaps...)
		c.Submission = submission
		for _, file := range files {
			if slices.ContainsFunc(c.Evidence, func(known wire.Evidence) bool { return known.Path == file }) {
				continue
			}
			kind := map[bool]string{true: "document", false: "file"}[file == path.Join(job.Folder, job.Document)]
			contents, readErr := attempt.ReadInside(job.Worktree, file)
			add(wire.Evidence{Name: strings.TrimPrefix(file, ledger.ControlFolder+"/"), Kind: kind, Path: file}, contents, readErr)
		}
	}
	if r.Present().Writes || r.Present().Checked {
		patch, diffErr := r.diff(tree)
		add(wire.Evidence{Name: "The change", Kind: "diff"}, patch, diffErr)
	}
	if last := r.Attempts[len(r.Attempts)-1]; last.Log != nil && last.Phase == r.Phase {
		c.Evidence = append(c.Evidence, *last.Log)
	}
	if err := cmp.Or(err, r.worktree().Keep(r.keeper(), tree)); err != nil {
		return err
	}
	return e.record(r, ledger.Event{Kind: ledger.Sealed, Checkpoint: &c})
}

// redone reports whether a later attempt has done the same task, as after changes were requested.
func (r *run) redone(a wire.Attempt) bool {
	return slices.ContainsFunc(r.Attempts[a.Number:], func(later wire.Attempt) bool {
		return later.Account != "" && later.Task == a.Task && later.Outcome == wire.Completed
	})
}
