package ledger

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/event"
)

func (r *Run) sealed(told event.Checkpoint) {
	r.follow(told.Phase)
	phase := r.Present()
	c := wire.Checkpoint{
		Phase: phase.Name, Visit: r.Visit(), Source: told.Source, SealedAt: r.UpdatedAt,
		Evidence: []wire.Evidence{}, Submission: shownSubmission(told.Submission),
	}
	for _, evidence := range told.Evidence {
		c.Evidence = append(c.Evidence, wire.Evidence(evidence))
	}
	c.Checks = r.verdicts(c.Submission)
	c.Digest = r.digest(c)
	// With no check command nothing is known, so only a person can let the work go on.
	needsDecision := phase.Gated || phase.Checked && r.checkResult() == ""
	r.Checkpoints = append(r.Checkpoints, c)
	if phase.Writes {
		r.Conflicts = nil
		r.carried = carried{}
	}
	if needsDecision {
		r.State = wire.RunReview
	} else {
		r.advance()
	}
}

// digest binds a checkpoint. Stored decisions name it, so what goes into it can never change.
func (r Run) digest(c wire.Checkpoint) string {
	parts := []any{r.ID, r.Workspace, r.Charter.Scope, r.Revision, c.Phase, c.Visit, c.Source, r.progress.Check}
	for _, evidence := range c.Evidence {
		parts = append(parts, evidence.Name, evidence.Digest)
	}
	bound, _ := json.Marshal(parts) // They are plain.
	return fmt.Sprintf("%x", sha256.Sum256(bound))
}

// verdicts are the checks of the present phase, which a policy needs to have passed.
func (r Run) verdicts(s wire.Submission) []wire.Verdict {
	phase := r.Present()
	all := []wire.Verdict{}
	if phase.Kind == AgentPhase {
		all = append(all, wire.Verdict{Name: "The work is complete and in scope", Result: wire.Met})
	}
	if phase.Checked {
		all = append(all, wire.Verdict{
			Name:   "The check command passes",
			Result: cmp.Or(r.checkResult(), wire.NotKnown),
			Detail: cmp.Or(r.Charter.Check, "The run has none, so the change is untested."),
		})
	}
	if phase.Writes && phase.Gated {
		all = append(all, metIfNone("No gap is known", s.Gaps))
	}
	for _, a := range s.Results {
		name := a.ID
		if i := slices.IndexFunc(r.Criteria, func(c wire.Criterion) bool { return c.ID == a.ID }); i >= 0 {
			name += ": " + r.Criteria[i].Text
		}
		all = append(all, wire.Verdict{Name: name, Result: a.Result, Detail: a.Text})
	}
	if slices.Contains(phase.Needs, "findings") {
		var grave []string
		for _, f := range s.Findings {
			if f.Severity == "high" || f.Severity == "critical" {
				grave = append(grave, f.ID+": "+f.Text)
			}
		}
		all = append(all, metIfNone("No finding is high or critical", grave))
	}
	return all
}

func metIfNone(name string, found []string) wire.Verdict {
	if len(found) > 0 {
		return wire.Verdict{Name: name, Result: wire.NotMet, Detail: strings.Join(found, "\n")}
	}
	return wire.Verdict{Name: name, Result: wire.Met}
}

func (r *Run) shown(digest string) {
	if i := r.checkpoint(digest); i >= 0 {
		r.Checkpoints[i].Shown = true
	}
}

// backTo returns the index of the phase that a refusal would have done again, or -1.
func (r Run) backTo(d event.Decision) int {
	switch {
	case d.BackTo != "":
		return r.index(d.BackTo)
	case r.Present().Kind == CheckPhase:
		return r.build()
	}
	return r.at
}

func (r *Run) decided(d event.Decision) {
	if i := r.checkpoint(d.Digest); i >= 0 {
		r.Checkpoints[i].Decision = new(shownDecision(d))
	}
	switch wire.Ruling(d.Ruling) {
	case wire.Approved:
		r.advance()
	case wire.Cancelled:
		r.halt(event.Cancel, strings.TrimSpace("Cancelled. "+d.Reason))
	case wire.Rejected:
		r.reopen(d, "rejected "+r.Present().Title)
	default:
		r.reopen(d, "requested changes to "+r.Present().Title)
	}
}

// reopen has a phase done again, after the owner has said no.
func (r *Run) reopen(d event.Decision, said string) {
	r.suspend("you " + said)
	note := "The owner " + said + ". " + d.Reason
	if r.progress.Check == wire.NotMet {
		note += "\n\n" + r.Note
	}
	r.Note = strings.TrimSpace(note)
	r.State, r.Reason = wire.RunQueued, ""
	r.Strays = []string{}
	r.progress = progress{}
	if back := r.backTo(d); back >= 0 && back < r.at {
		r.enter(back)
	}
}
