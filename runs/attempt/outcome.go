package attempt

import (
	"cmp"
	"fmt"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/child"
)

// statusBadUsage is an agent's for a command line that it refuses.
const statusBadUsage = 2

// Traces are what an attempt left in the worktree. An agent's own words prove nothing.
type Traces struct {
	Stopped  bool   // We ended it.
	Done     bool   // A new marker.
	Summary  string // What the marker says.
	Question string
	Fault    error // Of what it handed in.
	Changed  bool  // By content, since it began.
}

// Judge gives an attempt its outcome: the first that applies. A nil result is a supervisor that never finished.
func Judge(job Job, r *Result, t Traces) (wire.Ending, string) {
	who := cmp.Or(job.Agent, "The check")
	switch {
	case r == nil && !t.Stopped:
		return wire.Vanished, "The attempt was lost, as in a restart; nothing was rerun. " +
			"Its files are kept. Resume to carry on."
	case r != nil && r.LaunchError != "" && job.Sandbox != nil:
		return wire.LaunchFailed, who + " could not start: " + sentence(r.LaunchError) +
			" Mend that and resume, or if the sandbox cannot work here, resume with --unconfined."
	case r != nil && r.LaunchError != "":
		return wire.LaunchFailed, who + " could not start: " + sentence(r.LaunchError)
	case r != nil && r.SignedOut:
		return wire.AuthFailed, who + " is not signed in: " + sentence(r.Error) + " Sign it in, and resume."
	case r == nil || r.Interrupted:
		return wire.Killed, "It was stopped before it finished."
	case r.Stalled:
		return wire.Stalled, fmt.Sprintf("%s was stopped after %v.", who, job.Patience)
	case r.Unprepared:
		return judgePrepare(job, r)
	case job.Agent == "":
		return judgeCheck(r)
	}
	return judgeAgent(job.Agent, r, t)
}

// judgePrepare blames the agent's change only for a failure before a check, and only if the machine is not at fault.
func judgePrepare(job Job, r *Result) (wire.Ending, string) {
	if cure := whyNotStarted(r, "--prepare"); cure != "" {
		return wire.LaunchFailed, "The prepare command could not start: " + cure
	}
	failure := sentence(fmt.Sprintf("The prepare command `%s` failed with status %d: %s",
		job.Prepare, r.ExitCode, complaintOf(r.Output)))
	if job.Agent == "" && !machineFault().MatchString(r.Output) {
		return wire.Unsuccessful, failure
	}
	return wire.LaunchFailed, failure + " Mend that and resume, or resume with another --prepare."
}

func judgeCheck(r *Result) (wire.Ending, string) {
	if r.ExitCode == 0 {
		return wire.Completed, "The check passed."
	}
	if cure := whyNotStarted(r, "--check"); cure != "" {
		return wire.LaunchFailed, "The check could not start: " + cure
	}
	failure := fmt.Sprintf("The check failed with status %d: %s", r.ExitCode, child.LastLine(r.Output))
	return wire.Unsuccessful, sentence(failure)
}

func judgeAgent(who string, r *Result, t Traces) (wire.Ending, string) {
	refusedFlags := r.ExitCode == statusBadUsage && r.Conversation == "" && !t.Changed
	switch {
	case r.ExitCode == 0 && t.Done && t.Fault != nil:
		faults := strings.ReplaceAll(t.Fault.Error(), "\n", "; ")
		return wire.Incomplete, "Its submission was refused: " + sentence(faults)
	case r.ExitCode == 0 && t.Done:
		return wire.Completed, t.Summary
	case r.AtLimit:
		return wire.AtLimit, who + " reached its limit."
	case t.Question != "":
		return wire.Asked, t.Question
	case r.ExitCode == statusCannotRun || r.ExitCode == statusNotFound || refusedFlags:
		cause := r.Error
		if cause == "" {
			cause = "it refused its command line"
		}
		return wire.LaunchFailed, who + " could not start: " + sentence(cause)
	case r.ExitCode == 0 && t.Changed:
		return wire.Incomplete, who + " changed files, but did not say that it was done."
	case r.ExitCode == 0:
		return wire.NoProgress, who + " changed nothing."
	}
	return wire.Unsuccessful, sentence(fmt.Sprintf("%s failed with status %d. %s", who, r.ExitCode, r.Error))
}

// sentence ends some words with one full stop.
func sentence(words string) string {
	return strings.TrimSuffix(strings.TrimRight(words, ": \n"), ".") + "."
}
