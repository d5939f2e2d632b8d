package runs

import (
	"fmt"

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
