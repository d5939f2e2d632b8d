package runs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/ledger"
)

// judge works out an attempt's outcome from its result and its files, and finds what it wrote that was not its own.
func (e *Engine) judge(r *run, a wire.Attempt, job attempt.Job, result *attempt.Result, stopped bool) (_ wire.Attempt, strays []string) {
	worktree := r.worktree()
	tree, err := worktree.Snapshot()
	var changed []string
	if err == nil {
		changed, err = worktree.Changed(a.Source, tree)
		err = cmp.Or(err, worktree.Keep(r.keeper(), tree))
	}
	traces := attempt.Traces{Stopped: stopped}
	if a.Account != "" {
		traces = r.traces(a, job, tree, changed)
		traces.Stopped, strays = stopped, ledger.Outside(changed, r.writableBeside(a))
	}
	a.Outcome, a.Detail = attempt.Judge(job, result, traces)
	a.HookCalls, a.Denied = attempt.Gated(r.attemptDir(a.Number))
	if result != nil {
		a.Conversation = result.Conversation
	}
	if result != nil && a.Account == "" && err == nil {
		log, keepErr := r.keep(wire.Evidence{Name: "Output of the check", Kind: "log"}, []byte(result.Output))
		a.Log, err = &log, keepErr
		if edited, tidyErr := r.tidy(a.Source, tree, changed); a.Outcome != wire.LaunchFailed && (len(edited) > 0 || tidyErr != nil) {
			a.Outcome, a.Detail, err = wire.Incomplete, ledger.Listed(edited)+" changed while the check ran, so its result does not count. A check must not edit source.", tidyErr
		}
	}
	if err != nil && !stopped {
		a.Outcome, a.Detail = wire.Vanished, "What the attempt left could not be read: "+err.Error()+". Mend that, and resume."
	}
	return a, strays
}

// writableBeside returns the paths of an attempt and of those that ran at the same time. A finished task's are frozen.
func (r *run) writableBeside(a wire.Attempt) (paths []string) {
	for _, other := range r.Attempts {
		if other.EndedAt == nil || !other.EndedAt.Before(a.BeganAt) {
			paths = append(paths, other.Paths...)
		}
	}
	return paths
}

func (r *run) traces(a wire.Attempt, job attempt.Job, tree string, changed []string) (t attempt.Traces) {
	read := func(name string) string {
		text, _ := attempt.ReadInside(job.Worktree, path.Join(job.Folder, name))
		return fmt.Sprintf("%.*s", ledger.MaxReason, strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF")))
	}
	_, err := os.Lstat(path.Join(job.Worktree, job.Folder, attempt.DoneFile))
	t.Done, t.Question = err == nil, read(attempt.QuestionFile)
	t.Changed = len(ledger.Outside(changed, a.Paths)) < len(changed) || job.Document != "" && read(job.Document) != ""
	_, _, t.Fault = job.HandedIn()
	if len(a.Paths) > 0 && a.Task == "" && tree == r.Base.Tree && len(r.Conflicts) == 0 {
		t.Done = false // A claim with no change behind it.
	}
	t.Fault = errors.Join(t.Fault, r.nested(tree, a.Paths))
	for _, file := range r.Conflicts {
		if text, _ := attempt.ReadInside(job.Worktree, file); ledger.Within(file, a.Paths) && slices.ContainsFunc(strings.Split(string(text), "\n"), func(line string) bool {
			return strings.HasPrefix(line, "<<<<<<< ")
		}) {
			t.Fault = errors.Join(t.Fault, fmt.Errorf("%s still holds conflict markers", file))
		}
	}
	return t
}

// tidy removes the new files that a check left in a run's own worktree, and returns the older ones that changed.
func (r *run) tidy(before, after string, changed []string) (edited []string, _ error) {
	added, err := r.worktree().Changed(before, after, "--diff-filter=A")
	if err == nil && len(added) > 0 && !r.Charter.Borrowed {
		err = r.discard(before, after, added)
	}
	return ledger.Outside(changed, added), err
}
