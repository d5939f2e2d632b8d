package ledger

import (
	"slices"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/event"
)

// Work is a kind of effect.
type Work int

// The effects.
const (
	Stop Work = iota + 1 // Every live attempt.
	Sync
	RunAgent
	RunCheck
	RunCondition
	Seal
	Approve
	Carry // The work onto trunk.
	FastForward
)

// Step is something that the engine should do.
type Step struct {
	Do        Work
	Task      string // For RunAgent.
	Condition string // For RunCondition: the command.
}

// Launches reports whether the step starts an attempt.
func (s Step) Launches() bool { return s.Do == RunAgent || s.Do == RunCheck || s.Do == RunCondition }

// Next returns what a run is ready for. It follows from the state alone, so a helper that was killed finds
// the same steps. There is more than one only where tasks can start side by side.
func Next(r Run) []Step {
	switch {
	case !r.State.Open() || r.State == wire.RunHeld || r.Halt == event.Question || r.Halt == event.Trouble:
		return nil
	case r.Halt != "":
		return []Step{{Do: Stop}}
	case r.Unsynced != nil:
		return []Step{{Do: Sync}}
	case r.State == wire.RunReview && r.policyObstacle() == "":
		return []Step{r.policyStep()}
	case r.State == wire.RunReview:
		return nil
	}
	if steps, finished := r.agentSteps(); !finished || len(r.Live()) > 0 {
		return steps
	}
	phase := r.Present()
	switch {
	case phase.Kind == LandPhase && r.Landing == nil:
		return []Step{{Do: Carry}}
	case phase.Checked && r.Charter.Check != "" && r.checkResult() == "":
		return []Step{{Do: RunCheck}}
	case phase.Kind == LandPhase:
		return []Step{{Do: FastForward}}
	}
	return []Step{{Do: Seal}}
}

// agentSteps returns the tasks that could start, and whether all have been done.
func (r Run) agentSteps() (steps []Step, finished bool) {
	if r.Present().Kind != AgentPhase {
		return nil, true
	}
	tasks := r.Tasks
	if !r.Present().Writes || len(tasks) == 0 {
		tasks = []wire.Task{{}} // The whole phase.
	}
	undone := func(id string) bool { return !slices.Contains(r.progress.Done, id) }
	finished = true
	for _, task := range tasks {
		if !undone(task.ID) {
			continue
		}
		finished = false
		if !slices.ContainsFunc(task.Needs, undone) && !r.isLive(task.ID) {
			steps = append(steps, Step{Do: RunAgent, Task: task.ID})
		}
	}
	return steps, finished
}
