package runs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/proc"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/ledger"
)

// tend sees that a recorded attempt has been started, once, and records its end when it is over.
func (e *Engine) tend(r *run, a wire.Attempt, stop bool) (over bool, _ error) {
	dir := r.attemptDir(a.Number)
	var launchErr error
	if !stop {
		if over, launchErr = e.Sessions.RunAttempt(a.Session, fmt.Sprintf("Run %s, attempt %d", r.ID, a.Number), r.Charter.Worktree, dir); !over && launchErr == nil {
			return false, nil
		}
	}
	e.Sessions.StopAttempt(a.Session)
	result := attempt.ReadResult(dir)
	if launchErr != nil {
		result = &attempt.Result{LaunchError: launchErr.Error()}
	}
	job, _ := attempt.ReadJob(dir) // Without it there is no result either.
	ended, strays := e.judge(r, a, job, result, stop)
	if pid := survivor(dir); pid != 0 {
		ended.Outcome, ended.Detail = wire.Vanished, fmt.Sprintf("Its process %d could not be killed. Resume once that has ended.", pid)
	}
	if ended.Outcome == wire.AtLimit && e.Roster.Wall(a.Account) != nil {
		ended.Outcome = wire.Unsuccessful // With no wall, the same account would be chosen for ever.
	}
	// The stray is stored first, so that no crash can let the attempt count without it.
	if len(strays) > 0 && r.Halt == "" {
		if err := e.record(r, strayed(strays)); err != nil {
			return true, err
		}
	}
	ended.Detail = agents.Scrub(ended.Detail)
	if err := e.record(r, ledger.Event{Kind: ledger.Ended, Attempt: &ended, Reason: agents.Scrub(handoffNote(job, ended, result))}); err != nil {
		return true, err
	}
	e.Sessions.ForgetAttempt(a.Session)
	return true, nil
}

// survivor returns a process that an attempt started and that is still alive, or 0.
func survivor(dir string) int {
	for _, p := range proc.All() {
		if p.Getenv(wire.RunVariable) == dir && !isDaemon(p) {
			return p.PID
		}
	}
	return 0
}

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
		if edited, tidyErr := r.tidy(a.Source, tree, changed); len(edited) > 0 || tidyErr != nil {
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
