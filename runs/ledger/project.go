package ledger

import (
	"slices"

	"archipelago-terminal/api/wire"
)

// project fills in what screens show and what follows from the rest, after each event.
func (r *Run) project() {
	r.Phase = r.Present().Name
	r.Criteria = []wire.Criterion{}
	r.Tasks = []wire.Task{}
	for _, c := range r.Standing() {
		if c.Submission.Criteria != nil {
			r.Criteria = c.Submission.Criteria
		}
		if c.Submission.Tasks != nil {
			r.Tasks = slices.Clone(c.Submission.Tasks)
		}
	}
	for i, task := range r.Tasks {
		r.Tasks[i].State = r.taskState(task.ID)
	}
	r.Track = nil
	for i, phase := range r.Start.Phases {
		station := wire.Station{Phase: phase.Name, Title: phase.Title, State: r.phaseState(i), Visits: r.visits[i]}
		r.Track = append(r.Track, station)
	}
	if r.State == wire.RunReview {
		r.Reason = r.policyObstacle()
	}
	if r.State != wire.RunHeld {
		r.Checkout = nil
	}
	r.NeedsYou = r.State == wire.RunHeld || r.State == wire.RunReview && r.Reason != ""
}

func (r Run) taskState(id string) string {
	switch {
	case r.at > r.build() || r.at == r.build() && slices.Contains(r.progress.Done, id):
		return "done"
	case r.isLive(id):
		return "working"
	}
	return "pending"
}

func (r Run) phaseState(i int) string {
	phase := r.Start.Phases[i]
	switch {
	case i == r.at && r.State != wire.RunDone:
		return string(r.State)
	case i <= r.at && phase.Checked && !phase.Writes && r.Charter.Check == "":
		return "untested"
	case i <= r.at:
		return "accepted"
	case r.visits[i] > 0:
		return "stale"
	}
	return "pending"
}
