package ledger

import (
	"fmt"
	"slices"

	"archipelago-terminal/helper/wire"
)

func (r *Run) launched(e Event) error {
	a := *e.Attempt
	wanted := Step{Do: RunAgent, Task: a.Task}
	if a.Account == "" {
		wanted.Do = RunCheck
	}
	if !slices.Contains(Next(*r), wanted) || a.Account != "" && r.Spent(a.Entry) {
		return conflict("The run is not ready for that attempt.")
	}
	a.Number, a.Phase, a.Visit, a.Paths, a.BeganAt, a.Denied = len(r.Attempts)+1, r.Phase, r.Visit(), r.PathsOf(wanted), e.At, []string{}
	r.Attempts = append(r.Attempts, a)
	r.State, r.Reason = wire.RunWorking, ""
	return nil
}

// PathsOf returns the source that a step may write, which is also its lease.
func (r Run) PathsOf(step Step) []string {
	if step.Do != RunAgent || !r.Present().Writes {
		return []string{}
	} else if i := slices.IndexFunc(r.Tasks, func(t wire.Task) bool { return t.ID == step.Task }); i >= 0 {
		return r.Tasks[i].Paths
	}
	return r.Charter.Scope
}

func (r Run) unspent() int { return len(r.Charter.Agents) - len(r.progress.Spent) }

func (r *Run) ended(e Event) error {
	told := e.Attempt
	if told.Number < 1 || told.Number > len(r.Attempts) || r.Attempts[told.Number-1].Outcome != "" || told.Outcome == "" {
		return conflict("Attempt %d is not running.", told.Number)
	}
	a := &r.Attempts[told.Number-1]
	a.EndedAt, a.Outcome, a.Detail, a.Conversation, a.HookCalls, a.Log = &e.At, told.Outcome, told.Detail, told.Conversation, told.HookCalls, told.Log
	a.Denied = append([]string{}, told.Denied...)
	switch {
	case r.Halt == Pause || r.Halt.closes(): // What it did while it was being stopped proves nothing.
	case a.Account == "":
		r.checkEnded(*a, e.Reason)
	default:
		r.agentEnded(*a, e.Reason)
	}
	if r.State == wire.RunWorking {
		r.settle()
	}
	return nil
}

func (r *Run) agentEnded(a wire.Attempt, note string) {
	if a.Outcome == wire.Completed {
		r.progress.Done = append(r.progress.Done, a.Task)
		return
	}
	r.Note = note
	switch a.Outcome {
	case wire.AtLimit: // The account is walled, and its entry is not spent.
	case wire.Asked:
		r.halt(Question, "The agent asks: "+a.Detail)
	case wire.AuthFailed, wire.LaunchFailed, wire.Vanished:
		r.halt(Trouble, a.Detail)
	default:
		if a.Outcome == wire.Killed && r.Halt != HandOff {
			r.halt(Trouble, a.Detail)
			return
		} else if !r.Spent(a.Entry) {
			r.progress.Spent = append(r.progress.Spent, a.Entry)
		}
		if r.unspent() <= 0 {
			r.halt(Trouble, a.Detail+" No other agent is left to try.")
		}
	}
}

func (r *Run) checkEnded(a wire.Attempt, note string) {
	switch {
	case a.Outcome == wire.Completed:
		r.progress.Check = wire.Met
	case a.Outcome != wire.Unsuccessful && a.Outcome != wire.Stalled:
		r.halt(Trouble, a.Detail)
	case r.Present().Gated:
		r.progress.Check, r.Note = wire.NotMet, note
	default:
		r.bounce("tests-red: "+a.Detail, note)
	}
}

// bounce returns the work to Build, with the reason.
func (r *Run) bounce(reason, note string) {
	if r.Bounces++; r.build() < 0 {
		r.progress, r.Landing = progress{}, nil
		r.halt(Trouble, reason+" Trunk is untouched. Mend that in the worktree, and resume.")
		return
	}
	r.enter(r.build())
	if r.Note = reason + "\n\n" + note; r.Bounces >= MaxBounces {
		r.halt(Trouble, fmt.Sprintf("It has bounced %d times, the last for %s Resume to try again, with a hint or another check if need be.", r.Bounces, reason))
	} else if r.Present().Gated {
		r.halt(Trouble, reason+" Resume to go back to Build; the later approvals are void.")
	}
}
