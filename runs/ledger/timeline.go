package ledger

import (
	"cmp"
	"fmt"
	"strings"

	"archipelago-terminal/helper/wire"
)

// Replay returns the state that events add up to, with its timeline. With an error, it is the state before the event at fault.
func Replay(events []Event) (r Run, err error) {
	timeline := []wire.Moment{}
	for i, e := range events {
		before := r
		if r, err = Apply(r, e); err != nil {
			return r, fmt.Errorf("event %d: %w", i+1, err)
		}
		if text := strings.TrimSpace(describe(before, r, e)); text != "" {
			timeline = append(timeline, wire.Moment{At: e.At, Text: text})
		}
	}
	r.Timeline = timeline
	return r, nil
}

func describe(before, after Run, e Event) string {
	switch e.Kind {
	case Started:
		return fmt.Sprintf("Started on %s at %.8s. %s", after.Charter.Trunk, after.Base.Commit, e.Reason)
	case Launched:
		a := after.Attempts[len(after.Attempts)-1]
		return strings.TrimSpace(fmt.Sprintf("Attempt %d: %s began %s %s", a.Number, cmp.Or(a.Account, "the check"), after.Present().Title, a.Task)) + "."
	case Ended:
		text := fmt.Sprintf("Attempt %d ended: %s. %s", e.Attempt.Number, strings.ReplaceAll(string(e.Attempt.Outcome), "_", " "), e.Attempt.Detail)
		if after.Bounces > before.Bounces {
			text += fmt.Sprintf(" Bounce %d of %d.", after.Bounces, MaxBounces)
		}
		return text
	case Sealed:
		return fmt.Sprintf("%s was sealed as %.12s.", before.Present().Title, after.Checkpoints[len(after.Checkpoints)-1].Digest)
	case Decided:
		who := map[bool]string{true: "the policy", false: "you"}[e.Decision.Automatic]
		return fmt.Sprintf("%s: %s by %s. %s", before.Present().Title, strings.ReplaceAll(string(e.Decision.Ruling), "_", " "), who, e.Decision.Reason)
	case Allowed:
		return "Automatic approval was set to: " + cmp.Or(strings.Join(e.Phases, ", "), "none") + "."
	case Resumed:
		text := "Resumed. "
		for _, change := range [][2]string{{"What was discarded is kept in ", e.Discarded}, {"The scope gained ", Listed(e.Paths)}, {"The check is now: ", e.Check}} {
			if change[1] != "" {
				text += change[0] + change[1] + ". "
			}
		}
		return text + e.Reason
	case Moved:
		return "The workspace moved to " + e.Workspace + "."
	case Restored:
		return "Restored from a backup, in " + e.Workspace + "."
	case Rebased:
		if after.Bounces > before.Bounces {
			return fmt.Sprintf("The rebase conflicted in %s. Bounce %d of %d.", Listed(e.Rebase.Conflicts), after.Bounces, MaxBounces)
		}
		return fmt.Sprintf("Rebased onto %.8s as %.8s.", e.Rebase.Onto.Commit, e.Rebase.Commit)
	case Outpaced:
		return after.Charter.Trunk + " moved during the test."
	case Landed:
		return after.Reason
	case Pruned:
		return "Its worktree was removed."
	}
	return e.Reason
}
