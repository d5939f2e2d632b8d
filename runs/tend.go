package runs

import (
	"fmt"
	"log"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/daemon"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/event"
)

// tendAll tends a run's live attempts, as far as the first that is over.
func (e *Engine) tendAll(r *run, stop bool) (over bool, _ error) {
	for _, a := range r.Live() {
		if over, err := e.tend(r, a, stop); over || err != nil {
			return over, err
		}
	}
	return false, nil
}

// tend sees that a recorded attempt has been started, once, and records its end when it is over.
func (e *Engine) tend(r *run, a wire.Attempt, stop bool) (over bool, _ error) {
	dir := r.attemptDir(a.Number)
	var launchErr error
	if !stop {
		name := fmt.Sprintf("Run %s, attempt %d", r.ID, a.Number)
		over, launchErr = e.Sessions.RunAttempt(a.Session, name, r.Charter.Worktree, dir)
		if !over && launchErr == nil {
			return false, nil
		}
	}
	e.Sessions.StopAttempt(a.Session)
	result := attempt.ReadResult(dir)
	if launchErr != nil {
		result = &attempt.Result{LaunchError: launchErr.Error()}
	}
	job, _ := attempt.ReadJob(dir) // Without it there is no result either.
	ended, strays := r.judge(a, job, result, stop)
	if pid := survivor(dir); pid != 0 {
		ended.Outcome = wire.Vanished
		ended.Detail = fmt.Sprintf("Its process %d could not be killed. Resume once that has ended.", pid)
	}
	if ended.Outcome == wire.AtLimit && e.Roster.NoteUsageLimit(a.Account) != nil {
		ended.Outcome = wire.Unsuccessful // With no wall, the same account would be chosen for ever.
	}
	// The stray is stored first, so that no crash can let the attempt count without it.
	if len(strays) > 0 && r.Halt == "" {
		if err := e.record(r, strayed(strays)); err != nil {
			return true, err
		}
	}
	ended.Detail = agents.Scrub(ended.Detail)
	note := agents.Scrub(handoffNote(job, ended, result))
	if err := e.record(r, event.Ended{Attempt: storedEnding(ended), Note: note}); err != nil {
		return true, err
	}
	e.Sessions.ForgetAttempt(a.Session)
	if a.Account == "" {
		if err := r.checkout(a.Source).Remove(); err != nil {
			log.Printf("run %s: removing the check's files: %v", r.ID, err) // The next check, or a prune, tries again.
		}
	}
	return true, nil
}

func storedEnding(a wire.Attempt) event.Ending {
	return event.Ending{
		Number: a.Number, Outcome: string(a.Outcome), Detail: a.Detail, Conversation: a.Conversation,
		HookCalls: a.HookCalls, Denied: a.Denied, Log: (*event.Evidence)(a.Log),
	}
}

// survivor returns a process that an attempt started and that is still alive, or 0.
func survivor(dir string) int {
	for _, p := range proc.All() {
		if p.Getenv(wire.RunVariable) == dir && p.Getenv(daemon.Marker) == "" {
			return p.PID
		}
	}
	return 0
}
