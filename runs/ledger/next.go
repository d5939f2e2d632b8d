package ledger

import (
	"slices"

	"archipelago-terminal/helper/wire"
)

// Work is a kind of effect.
type Work int

// The effects.
const (
	Stop Work = iota + 1 // Every live attempt.
	Sync
	RunAgent
	RunCheck
	Seal
	Approve
	Carry // The work onto trunk.
	FastForward
)

// Step is something that the engine should do.
type Step struct {
	Do   Work
	Task string
}

// Next returns what a run is ready for. It follows from the state alone, so a helper that was killed finds the same steps.
func Next(r Run) []Step {
	phase, live := r.Present(), r.Live()
	switch {
	case r.Halt == Question || r.Halt == Trouble:
		return nil
	case r.Halt != "":
		return []Step{{Do: Stop}}
	case r.Unsynced != nil && r.State.Open() && r.State != wire.RunHeld:
		return []Step{{Do: Sync}}
	case r.State == wire.RunReview && r.policyObstacle() == "":
		return []Step{{Do: Approve}}
	case r.State != wire.RunQueued && r.State != wire.RunWorking:
		return nil
	}
	if steps, finished := r.agentSteps(live); !finished || len(live) > 0 {
		return steps
	}
	switch {
	case phase.Kind == LandPhase && r.Landing == nil:
		return []Step{{Do: Carry}}
	case phase.Checked && r.Charter.Check != "" && r.progress.Check == "":
		return []Step{{Do: RunCheck}}
	case phase.Kind == LandPhase:
		return []Step{{Do: FastForward}}
	}
	return []Step{{Do: Seal}}
}

// agentSteps returns the tasks that could start, and whether all have been done.
func (r Run) agentSteps(live []wire.Attempt) (steps []Step, finished bool) {
	tasks := r.Tasks
	if r.Present().Kind != AgentPhase {
		return nil, true
	} else if !r.Present().Writes || len(tasks) == 0 {
		tasks = []wire.Task{{}}
	}
	undone := func(id string) bool { return !slices.Contains(r.progress.Done, id) }
	finished = true
	for _, task := range tasks {
		finished = finished && !undone(task.ID)
		if undone(task.ID) && !slices.ContainsFunc(task.Needs, undone) && !slices.ContainsFunc(live, func(a wire.Attempt) bool { return a.Task == task.ID }) {
			steps = append(steps, Step{RunAgent, task.ID})
		}
	}
	return steps, finished
}

func (r Run) ready(work Work) error {
	if !slices.Contains(Next(r), Step{Do: work}) {
		return conflict("The run is not ready for that step.")
	}
	return nil
}
