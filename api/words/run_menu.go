package words

import (
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
)

// RunChoice is one entry of a run's menu. With a Question, the owner confirms it first.
type RunChoice struct {
	Name        string         `json:"name"`
	Action      wire.RunAction `json:"action"`
	Question    string         `json:"question"`
	Consequence string         `json:"consequence"`
	Verb        string         `json:"verb"` // The button that agrees.
}

// RunMenu lists the actions that apply to a run and need no form. The one that cancels it comes last.
func RunMenu(run wire.Run) []RunChoice {
	menu := []RunChoice{}
	working := run.State == wire.RunWorking
	hasAgent := len(run.Charter.Agents) > 0
	if working || run.State == wire.RunQueued {
		menu = append(menu, RunChoice{Name: "Pause", Action: wire.RunAction{Action: wire.PauseRun}})
	}
	if working && len(run.Charter.Agents) > 1 {
		handOff := wire.RunAction{Action: wire.HandOffRun}
		menu = append(menu, RunChoice{Name: "Hand off to the next agent", Action: handOff})
	}
	if run.State == wire.RunDone && len(run.Track) == 1 && hasAgent {
		deliver := wire.RunAction{Action: wire.ReplaceRun, Route: "delivery"}
		menu = append(menu, RunChoice{Name: "Go on as a delivery", Action: deliver})
	}
	if run.Landed != nil {
		menu = append(menu, revertChoice(run))
	}
	if !working && hasAgent {
		menu = append(menu, RunChoice{
			Name:        "Start afresh…",
			Action:      wire.RunAction{Action: wire.ReplaceRun, Revision: run.Revision},
			Question:    "Start this goal afresh?",
			Consequence: "A new run starts from trunk, with no approval. This one is closed, and its files are kept.",
			Verb:        "Start afresh",
		})
	}
	if !run.State.Open() && !run.Pruned && !run.Charter.Borrowed {
		menu = append(menu, pruneChoice(run))
	}
	if run.State.Open() {
		menu = append(menu, RunChoice{
			Name:        "Cancel the run…",
			Action:      wire.RunAction{Action: wire.CancelRun},
			Question:    "Stop this run for good?",
			Consequence: "Whatever is running is stopped, and nothing lands. Its files are kept.",
			Verb:        "Stop it for good",
		})
	}
	return menu
}

func revertChoice(run wire.Run) RunChoice {
	consequence := "A new commit on " + run.Charter.Trunk + " takes this change back, and keeps what came after it. "
	if run.Charter.Check != "" {
		consequence += "It lands once the check has passed. "
	}
	return RunChoice{
		Name:        "Revert this change…",
		Action:      wire.RunAction{Action: wire.RevertRun},
		Question:    "Revert this change?",
		Consequence: consequence + "Nothing is pushed.",
		Verb:        "Revert",
	}
}

func pruneChoice(run wire.Run) RunChoice {
	choice := RunChoice{
		Name:        "Remove its worktree…",
		Action:      wire.RunAction{Action: wire.PruneRun},
		Question:    "Remove the worktree?",
		Consequence: "It goes only if all its work is on " + run.Charter.Trunk + ". The evidence stays.",
		Verb:        "Remove",
	}
	if run.Landed != nil && len(run.Landed.LeftOut) > 0 {
		choice.Action.Discard = true
		choice.Consequence += " These files never landed, because Git ignores them, and are deleted with it: " +
			strings.Join(run.Landed.LeftOut, ", ")
	}
	return choice
}

// RunResume names the button that lets a held run go on. It is "" for a run that is not held.
func RunResume(run wire.Run) string {
	switch {
	case run.State != wire.RunHeld:
		return ""
	case run.Reason == wire.DraftReason:
		return "Start"
	case run.Asks():
		return "Answer…"
	}
	return "Resume…"
}

// RunOutlook says what a new run will do, given its check, which may be empty.
func RunOutlook(route wire.Option, check string) string {
	ending := "You review the change before it is added to your project. Nothing is pushed."
	switch {
	case route.Value != "task" && route.Value != "delivery":
		ending = "Your files stay as they are."
	case route.Value == "task" && check != "":
		ending = "Once “" + check + "” passes, the change is added to your project without asking. Nothing is pushed."
	}
	return route.Detail + " It works in a copy of the folder. " + ending
}

// RunTitle is the start of a run's goal, on one line.
func RunTitle(run wire.RunSummary) string {
	goal := LogLine(strings.Join(strings.Fields(run.Goal), " "))
	title := fmt.Sprintf("%.140s", goal)
	if title != goal {
		title = strings.TrimSpace(title) + "…"
	}
	return title
}

// AttemptBadge says how an attempt ended, or that it has not.
func AttemptBadge(a wire.Attempt) Badge {
	switch {
	case a.Outcome == "":
		return Badge{"Running", Info}
	case a.Outcome == wire.Completed:
		return Badge{Title(a.Outcome), Success}
	case slices.Contains([]wire.Ending{wire.AtLimit, wire.Asked, wire.Killed}, a.Outcome):
		return Badge{Title(a.Outcome), Warning}
	}
	return Badge{Title(a.Outcome), Danger}
}

// ResultBadge says what one check of a checkpoint found.
func ResultBadge(result wire.Result) Badge {
	switch result {
	case wire.Met:
		return Badge{Title(result), Success}
	case wire.NotMet:
		return Badge{Title(result), Danger}
	default:
		return Badge{Title(result), Warning}
	}
}

// SeverityBadge says how grave a reviewer's finding is.
func SeverityBadge(finding wire.Concern) Badge {
	switch finding.Severity {
	case "high", "critical":
		return Badge{Title(finding.Severity), Danger}
	case "medium":
		return Badge{Title(finding.Severity), Warning}
	}
	return Badge{Title(finding.Severity), Neutral}
}
