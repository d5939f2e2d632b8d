package ledger

import (
	"fmt"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/event"
)

// stepOf returns the step that an attempt carries out.
func stepOf(a event.Launch) Step {
	switch {
	case a.Account != "":
		return Step{Do: RunAgent, Task: a.Task}
	case a.Condition != "":
		return Step{Do: RunCondition, Condition: a.Condition}
	}
	return Step{Do: RunCheck, Task: a.Task}
}

func (r *Run) launched(a event.Launch) {
	r.follow(a.Phase)
	r.launches = appended(r.launches, a)
	r.Attempts = append(r.Attempts, wire.Attempt{
		Number: len(r.Attempts) + 1, Phase: r.Present().Name, Visit: r.Visit(), Task: a.Task,
		Account: a.Account, Model: a.Model, Entry: a.Entry, Condition: a.Condition,
		Paths: r.PathsOf(stepOf(a)), Session: a.Session, Source: a.Source, BeganAt: r.UpdatedAt, Denied: []string{},
	})
	r.State, r.Reason = wire.RunWorking, ""
}

func (r *Run) ended(e event.Ended) {
	told := e.Attempt
	if told.Number < 1 || told.Number > len(r.Attempts) {
		return
	}
	a := &r.Attempts[told.Number-1]
	a.EndedAt = new(r.UpdatedAt)
	a.Outcome = wire.Ending(told.Outcome)
	a.Detail = told.Detail
	a.Conversation = told.Conversation
	a.HookCalls = told.HookCalls
	a.Denied = appended([]string{}, told.Denied...)
	a.Log = (*wire.Evidence)(told.Log)
	switch {
	case r.Halt == event.Pause || r.Halt.Closes(): // What it did while it was being stopped proves nothing.
	case a.Account != "":
		r.agentEnded(*a, e.Note)
	case a.Condition != "":
		r.conditionEnded(*a)
	default:
		r.checkEnded(*a, e.Note)
	}
	if r.State == wire.RunWorking {
		r.settle()
	}
}

const questionPrefix = "The agent asks: "

// AwaitsAnswer reports whether a run is held for its agent's question, and for nothing graver.
func AwaitsAnswer(run wire.RunSummary) bool {
	return run.State == wire.RunHeld && strings.HasPrefix(run.Reason, questionPrefix)
}

func (r *Run) agentEnded(a wire.Attempt, note string) {
	if a.Outcome == wire.Completed {
		r.progress.Done = appended(r.progress.Done, a.Task)
		return
	}
	r.Note = note
	switch {
	case a.Outcome == wire.AtLimit: // The account hit its usage limit. That does not count as a failed attempt.
	case a.Outcome == wire.Asked:
		r.halt(event.Question, questionPrefix+a.Detail)
	case a.Outcome == wire.AuthFailed, a.Outcome == wire.LaunchFailed, a.Outcome == wire.Vanished,
		a.Outcome == wire.Killed && r.Halt != event.HandOff:
		r.halt(event.Trouble, a.Detail)
	default:
		if !r.Spent(a.Entry) {
			r.progress.Spent = appended(r.progress.Spent, a.Entry)
		}
		if r.unspent() <= 0 {
			r.halt(event.Trouble, a.Detail+" No other agent is left to try.")
		}
	}
}

// resultOf says what a command's ending proves. One that never ran to its end proves nothing.
func resultOf(outcome wire.Ending) wire.Result {
	switch outcome {
	case wire.Completed:
		return wire.Met
	case wire.Unsuccessful, wire.Stalled:
		return wire.NotMet
	}
	return wire.NotKnown
}

func (r *Run) checkEnded(a wire.Attempt, note string) {
	switch result := resultOf(a.Outcome); {
	case result == wire.Met:
		r.progress.Check = wire.Met
		if !r.Launch(a.Number).InWorktree {
			r.passed = a.Source
		}
	case result == wire.NotKnown:
		r.halt(event.Trouble, a.Detail)
	case r.Present().Gated:
		r.progress.Check = wire.NotMet
		r.Note = note
	default:
		r.bounce("tests-red: "+a.Detail, note)
	}
}

// bounce returns the work to Build with the reason, or to the owner if no agent works on it.
func (r *Run) bounce(reason, note string) {
	r.Bounces++
	if r.build() < 0 {
		r.progress = progress{}
		r.Landing = nil
		r.halt(event.Trouble, reason+" Trunk is untouched. Mend that in the worktree, and resume.")
		return
	}
	r.enter(r.build())
	r.Note = reason + "\n\n" + note
	switch {
	case r.Bounces >= MaxBounces:
		r.halt(event.Trouble, fmt.Sprintf(
			"It has bounced %d times, the last for %s Resume to try again, "+
				"with a hint or another check if need be.", r.Bounces, reason))
	case r.Present().Gated:
		r.halt(event.Trouble, reason+" Resume to go back to Build; the later approvals are void.")
	}
}
