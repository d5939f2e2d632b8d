package words

import (
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
)

// RunBadge says how a run stands.
func RunBadge(r wire.RunSummary) Badge {
	switch {
	case r.State == wire.RunQueued:
		return Badge{"Queued", Info}
	case r.State == wire.RunHeld:
		return Badge{"Needs you", Warning}
	case r.State == wire.RunReview && r.NeedsYou:
		return Badge{"Ready for review", Warning}
	case r.State == wire.RunClosed:
		return Badge{"Closed", Neutral}
	case r.State == wire.RunDone && r.Phase == "land":
		return Badge{"Landed", Success}
	case r.State == wire.RunDone:
		return Badge{"Done", Success}
	}
	return Badge{"Running", Info}
}

// RunStatus says in a sentence what a run is doing or waits for. It leaves out the codes by which
// scripts tell one reason from another.
func RunStatus(r wire.RunSummary) string {
	if r.Reason != "" {
		return strings.NewReplacer(
			"It has bounced", "It went back to the agent",
			", the last for tests-red: ", ". ",
			", the last for rebase-conflict: ", ", and cannot land yet: ",
			", the last for trunk-moved: ", ", and cannot land yet: ",
			wire.DraftReason, "It is a draft, and has not started.",
			"tests-red: ", "",
			"rebase-conflict: ", "It cannot land yet: ",
			"rebase-failed: ", "It cannot land yet: ",
			"trunk-moved: ", "It cannot land yet: ",
			"dirty-trunk: ", "It cannot land yet: ",
		).Replace(r.Reason)
	}
	switch {
	case !r.State.Open():
		return "It has finished."
	case r.State == wire.RunQueued:
		return "It is about to go on."
	case r.Phase == "check":
		return "The change is being tested."
	case r.Phase == "land":
		return "The change is landing."
	case r.Route == "task":
		return "The agent is making the change."
	}
	at := slices.IndexFunc(r.Track, func(s wire.Station) bool { return s.Phase == r.Phase })
	return fmt.Sprintf("%s is under way: step %d of %d.", Title(r.Phase), at+1, len(r.Track))
}

// Station says how one phase of a run stands. A phase that is over reads as approved only if somebody,
// or their policy, approved it.
func Station(run wire.Run, s wire.Station) Badge {
	approval := func(c wire.Checkpoint) bool {
		return c.Phase == s.Phase && !c.Stale && c.Decision != nil && c.Decision.Ruling == wire.Approved
	}
	switch {
	case s.State == "pending":
		return Badge{"Not begun", Neutral}
	case s.State == "stale":
		return Badge{"To do again", Neutral}
	case s.State == "untested":
		return Badge{"Not tested", Warning}
	case s.State != "accepted":
		return RunBadge(run.RunSummary)
	case slices.ContainsFunc(run.Checkpoints, approval):
		return Badge{"Approved", Success}
	}
	return Badge{"Done", Success}
}

// RunCheck says what the check made of a run's present work, and returns the attempt that found that,
// if there is one. A result from before the agent last changed the work does not count.
func RunCheck(run wire.Run) (Badge, wire.Attempt) {
	if run.Charter.Check == "" {
		return Badge{"Not tested", Warning}, wire.Attempt{}
	}
	for _, a := range slices.Backward(run.Attempts) {
		if a.Account != "" && a.Phase == "build" {
			break
		}
		if a.Account != "" || a.Condition != "" {
			continue
		}
		switch a.Outcome {
		case "":
			return Badge{"Testing…", Info}, a
		case wire.Completed:
			return Badge{"Tests passed", Success}, a
		case wire.Unsuccessful, wire.Stalled:
			return Badge{"Tests failed", Danger}, a
		default:
			return Badge{"The tests gave no result", Warning}, a
		}
	}
	return Badge{"Not tested yet", Neutral}, wire.Attempt{}
}

// AgentSummary returns what the agents that worked last on a run say that they did, or "".
func AgentSummary(run wire.Run) string {
	var last wire.Attempt
	for _, a := range run.Attempts {
		if a.Account != "" {
			last = a
		}
	}
	for _, c := range slices.Backward(run.Checkpoints) {
		if c.Phase == last.Phase && c.Visit == last.Visit && c.Submission.Summary != "" && stands(c) {
			return c.Submission.Summary
		}
	}
	// Each task of a plan has an agent of its own, whose latest word counts.
	var tasks, summaries []string
	for _, a := range slices.Backward(run.Attempts) {
		if a.Account == "" || a.Phase != last.Phase || a.Visit != last.Visit || slices.Contains(tasks, a.Task) {
			continue
		}
		tasks = append(tasks, a.Task)
		if a.Outcome == wire.Completed && a.Detail != "" {
			summaries = slices.Insert(summaries, 0, a.Detail)
		}
	}
	return strings.Join(summaries, "\n")
}

// stands reports whether a checkpoint has been neither refused nor overtaken.
func stands(c wire.Checkpoint) bool {
	return !c.Stale && (c.Decision == nil || c.Decision.Ruling == wire.Approved)
}
