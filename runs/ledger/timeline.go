package ledger

import (
	"cmp"
	"fmt"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/event"
)

// describe returns an event's line of the timeline, or "" if it has none.
func describe(before, after Run, e event.Event) string {
	switch e := e.(type) {
	case event.Started:
		return fmt.Sprintf("Started on %s at %.8s. %s", after.Charter.Trunk, after.Base.Commit, e.Hold)
	case event.Blocked:
		return e.Reason
	case event.Launched:
		return describeLaunch(after)
	case event.Ended:
		text := fmt.Sprintf("Attempt %d ended: %s. %s", e.Attempt.Number, spaced(e.Attempt.Outcome), e.Attempt.Detail)
		return text + bounceCount(before, after)
	case event.Sealed:
		return fmt.Sprintf("%s was sealed as %.12s.", before.Present().Title,
			after.Checkpoints[len(after.Checkpoints)-1].Digest)
	case event.Decided:
		who := "you"
		if e.Decision.Automatic {
			who = "the policy"
		}
		return fmt.Sprintf("%s: %s by %s. %s", before.Present().Title, spaced(e.Decision.Ruling), who,
			e.Decision.Reason)
	case event.Allowed:
		text := "Automatic approval was set to: " + cmp.Or(strings.Join(e.Phases, ", "), "none") + ". "
		return text + sentence("Its conditions are: ", strings.Join(e.Conditions, "; "))
	case event.Drifted:
		return e.Reason
	case event.Strayed:
		return e.Reason
	case event.Halted:
		return e.Reason
	case event.Resumed:
		return describeResumption(e)
	case event.Moved:
		return "The workspace moved to " + e.Workspace + "."
	case event.Restored:
		return "Restored from a backup, in " + e.Workspace + "."
	case event.Rebased:
		return describeRebase(before, after, e.Rebase)
	case event.Synced:
		text := sentence("Edits made meanwhile in the worktree were merged in, and are also kept in ", e.Kept)
		return text + strings.TrimSpace(bounceCount(before, after))
	case event.Outpaced:
		return after.Charter.Trunk + " moved during the test."
	case event.Landed:
		return after.Reason
	case event.Pruned:
		return "Its worktree was removed."
	case event.Reverted:
		return "The run " + e.By + " was started to revert it."
	}
	return ""
}

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

// sentence returns a beginning and its end as one sentence, or "" if there is no end.
func sentence(beginning, end string) string {
	if end == "" {
		return ""
	}
	return beginning + end + ". "
}

func bounceCount(before, after Run) string {
	if after.Bounces <= before.Bounces {
		return ""
	}
	return fmt.Sprintf(" Bounce %d of %d.", after.Bounces, MaxBounces)
}

func describeLaunch(r Run) string {
	a := r.Attempts[len(r.Attempts)-1]
	if a.Condition != "" {
		return fmt.Sprintf("Attempt %d: testing your condition: %s", a.Number, a.Condition)
	}
	work := strings.TrimSpace(r.Present().Title + " " + a.Task)
	return fmt.Sprintf("Attempt %d: %s began %s.", a.Number, cmp.Or(a.Account, "the check"), work)
}

func describeResumption(e event.Resumed) string {
	text := "Resumed. "
	text += sentence("What was discarded is kept in ", e.Discarded)
	text += sentence("The scope gained ", Listed(e.Paths))
	text += sentence("The check is now: ", e.Check)
	if e.Prepare != nil {
		text += sentence("The prepare command is now: ", cmp.Or(*e.Prepare, "none"))
	}
	if e.Unconfined {
		text += "It is now unconfined. "
	}
	if e.Base != nil {
		text += fmt.Sprintf("It now stands on %.8s, which you merged in. ", e.Base.Commit)
	}
	return text + e.Message
}

func describeRebase(before, after Run, rebase event.Rebase) string {
	if len(rebase.Conflicts) > 0 {
		text := fmt.Sprintf("The rebase conflicted in %s.%s ", Listed(rebase.Conflicts), bounceCount(before, after))
		text += sentence("Set aside in favour of trunk: ", Listed(rebase.SetAside))
		return text + sentence("The work as it was is kept in ", rebase.Kept)
	}
	text := fmt.Sprintf("Rebased onto %.8s as %.8s.", rebase.Onto.Commit, rebase.Commit)
	if after.checkResult() == wire.Met {
		text += " That tree has already passed the check."
	}
	return text
}
