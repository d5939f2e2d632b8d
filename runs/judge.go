package runs

import (
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
)

// judge works out an attempt's outcome from its result and its files, and finds what it wrote that was not its own.
func (r *run) judge(a wire.Attempt, job attempt.Job, result *attempt.Result, stopped bool) (wire.Attempt, []string) {
	var strays []string
	var err error
	if a.Account == "" {
		err = r.judgeCheck(&a, job, result, stopped)
	} else {
		strays, err = r.judgeAgent(&a, job, result, stopped)
	}
	if err != nil && !stopped {
		a.Outcome = wire.Vanished
		a.Detail = "What the attempt left could not be read: " + err.Error() + ". Mend that, and resume."
	}
	return a, strays
}

// judgeAgent returns the paths that the agent wrote but did not own.
func (r *run) judgeAgent(a *wire.Attempt, job attempt.Job, result *attempt.Result, stopped bool) ([]string, error) {
	seen, changed, err := r.workSince(a.Source)
	traces := r.traces(*a, job, seen, changed)
	traces.Stopped = stopped
	a.Outcome, a.Detail = attempt.Judge(job, result, traces)
	a.HookCalls, a.Denied = attempt.Gated(r.attemptDir(a.Number))
	if result != nil {
		a.Conversation = result.Conversation
	}
	if a.Outcome == wire.NoProgress {
		a.Detail += r.leftOutNotice()
	}
	return ledger.Outside(changed, r.writableBeside(*a)), err
}

// workSince stores the worktree's files, and returns the paths in which they differ from an earlier tree.
func (r *run) workSince(earlier string) (git.Snapshot, []string, error) {
	worktree := r.worktree()
	seen, err := worktree.Snapshot()
	if err != nil {
		return seen, nil, err
	}
	changed, err := worktree.Changed(earlier, seen.Tree)
	if err != nil {
		return seen, nil, err
	}
	return seen, changed, worktree.Keep(r.keeper(), seen.Tree)
}

// writableBeside returns the paths of an attempt and of those that ran at the same time. A finished task's are frozen.
func (r *run) writableBeside(a wire.Attempt) []string {
	var paths []string
	for _, other := range r.Attempts {
		if other.EndedAt == nil || !other.EndedAt.Before(a.BeganAt) {
			paths = append(paths, other.Paths...)
		}
	}
	return paths
}

func (r *run) traces(a wire.Attempt, job attempt.Job, seen git.Snapshot, changed []string) attempt.Traces {
	read := func(name string) string {
		text, _ := attempt.ReadInside(job.Worktree, path.Join(job.Folder, name)) // What is missing is empty.
		return fmt.Sprintf("%.*s", ledger.MaxReason, strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF")))
	}
	_, markerErr := os.Lstat(path.Join(job.Worktree, job.Folder, attempt.DoneFile))
	_, _, submissionErr := job.HandedIn()
	wroteSource := len(ledger.Outside(changed, a.Paths)) < len(changed)
	wroteDocument := job.Document != "" && read(job.Document) != ""
	t := attempt.Traces{
		Done:     markerErr == nil,
		Summary:  read(attempt.DoneFile),
		Question: read(attempt.QuestionFile),
		Changed:  wroteSource || wroteDocument,
		Fault:    errors.Join(submissionErr, seen.Whole(), r.unresolved(seen.Tree, a.Paths)),
	}
	owesChange := len(a.Paths) > 0 && a.Task == "" && len(r.Conflicts) == 0
	if owesChange && seen.Tree == r.Base.Tree && seen.Whole() == nil {
		t.Done = false // It is a claim with no change behind it.
	}
	return t
}

func (r *run) judgeCheck(a *wire.Attempt, job attempt.Job, result *attempt.Result, stopped bool) error {
	a.Outcome, a.Detail = attempt.Judge(job, result, attempt.Traces{Stopped: stopped})
	if result == nil {
		return nil
	}
	name := "Output of the check"
	if a.Condition != "" {
		name = "Output of the condition"
	}
	log, err := r.keep(event.Evidence{Name: name, Kind: "log"}, []byte(result.Output))
	if err != nil {
		return err
	}
	a.Log = (*wire.Evidence)(&log)
	if a.Outcome == wire.Unsuccessful {
		a.Detail += r.leftOutNotice()
	}
	if a.Outcome != wire.Completed || r.Launch(a.Number).InWorktree {
		return nil
	}
	// A pass counts only for the tree that the check was given. Files that it has added do no harm.
	return r.checkout(a.Source).Look(func(repository git.Repository, seen git.Snapshot) error {
		edited, err := repository.Edited(a.Source, seen.Tree)
		if len(edited) > 0 {
			a.Outcome = wire.Incomplete
			a.Detail = ledger.Listed(edited) +
				" changed while the check ran, so its result does not count. A check must not edit source."
		}
		return err
	})
}

// leftOutNotice names the ignored files of the worktree, which may be why a check fails. It may be empty.
func (r *run) leftOutNotice() string {
	paths, _ := r.worktree().LeftOut() // It is only a hint.
	if len(paths) == 0 {
		return ""
	}
	return " Git ignores " + ledger.Listed(paths) + ", which therefore cannot land, and which no check sees."
}
