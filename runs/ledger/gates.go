package ledger

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/helper/wire"
)

// MaxReason is the longest text of a person's, in characters.
const MaxReason = 4096

func (r *Run) sealed(e Event) error {
	if err := r.ready(Seal); err != nil {
		return err
	}
	phase, told := r.Present(), e.Checkpoint
	c := wire.Checkpoint{
		Phase: phase.Name, Visit: r.Visit(), Source: told.Source, Evidence: append([]wire.Evidence{}, told.Evidence...), Submission: told.Submission,
		Checks: r.verdicts(told.Submission), SealedAt: e.At,
	}
	// Only what is stored goes in, so that no later wording can change a digest.
	parts := []any{r.ID, r.Workspace, r.Charter.Scope, r.Revision, c.Phase, c.Visit, c.Source, r.progress.Check}
	for _, evidence := range c.Evidence {
		parts = append(parts, evidence.Name, evidence.Digest)
	}
	bound, _ := json.Marshal(parts) // They are plain.
	c.Digest = fmt.Sprintf("%x", sha256.Sum256(bound))
	if r.Checkpoints = append(r.Checkpoints, c); phase.Writes {
		r.Conflicts, r.rebasedFrom = nil, Rebase{}
	}
	// With no check command nothing is known, so only a person can let the work go on.
	if phase.Gated || phase.Checked && r.progress.Check == "" {
		r.State = wire.RunReview
	} else {
		r.advance()
	}
	return nil
}

// verdicts are the checks of the present phase, which a policy needs to have passed.
func (r Run) verdicts(s wire.Submission) []wire.Verdict {
	phase, all := r.Present(), []wire.Verdict{}
	add := func(name string, result wire.Result, detail string) {
		all = append(all, wire.Verdict{Name: name, Result: result, Detail: detail})
	}
	none := func(name string, found []string) {
		add(name, map[bool]wire.Result{true: wire.Met, false: wire.NotMet}[len(found) == 0], strings.Join(found, "\n"))
	}
	if phase.Kind == AgentPhase {
		add("The work is complete and in scope", wire.Met, "")
	}
	if phase.Checked {
		add("The check command passes", cmp.Or(r.progress.Check, wire.NotKnown), cmp.Or(r.Charter.Check, "The run has none, so the change is untested."))
	}
	if phase.Writes && phase.Gated {
		none("No gap is known", s.Gaps)
	}
	for _, a := range s.Results {
		name := a.ID
		if i := slices.IndexFunc(r.Criteria, func(c wire.Criterion) bool { return c.ID == a.ID }); i >= 0 {
			name += ": " + r.Criteria[i].Text
		}
		add(name, a.Result, a.Text)
	}
	if slices.Contains(phase.Needs, "findings") {
		var grave []string
		for _, f := range s.Findings {
			if f.Severity == "high" || f.Severity == "critical" {
				grave = append(grave, f.ID+": "+f.Text)
			}
		}
		none("No finding is high or critical", grave)
	}
	return all
}

// policyObstacle says why the pending checkpoint needs a person, or is empty.
func (r Run) policyObstacle() string {
	pending, _ := r.Pending()
	title := r.Present().Title
	i := slices.IndexFunc(pending.Checks, func(v wire.Verdict) bool { return v.Result != wire.Met })
	switch {
	case !r.Present().Gated:
		return "The run has no check command. Approve to land the change untested."
	case i >= 0:
		return fmt.Sprintf("%s awaits your decision: “%s” is %s.", title, pending.Checks[i].Name, map[bool]string{true: "not so", false: "unknown"}[pending.Checks[i].Result == wire.NotMet])
	case !slices.Contains(r.Policy.Phases, r.Phase):
		return title + " awaits your decision."
	case r.Policy.Suspended != "":
		return title + " awaits your decision: automatic approval stopped when " + r.Policy.Suspended + "."
	}
	return ""
}

func (r Run) checkpoint(digest string) int {
	return slices.IndexFunc(r.Checkpoints, func(c wire.Checkpoint) bool { return c.Digest == digest })
}

func (r Run) repeats(d wire.Decision) bool {
	i := r.checkpoint(d.Digest)
	return i >= 0 && r.Checkpoints[i].Decision != nil && *r.Checkpoints[i].Decision == d && (d.Ruling != wire.Approved || !r.Checkpoints[i].Stale)
}

func (r *Run) shown(e Event) error {
	i := r.checkpoint(e.Decision.Digest)
	if i < 0 || r.Checkpoints[i].Shown {
		return ErrRepeat
	}
	r.Checkpoints[i].Shown = true
	return nil
}

func (r *Run) decided(e Event) error {
	d := e.Decision
	pending, found := r.Pending()
	back := r.index(cmp.Or(d.BackTo, r.Phase))
	if d.BackTo == "" && r.Present().Kind == CheckPhase {
		back = r.build()
	}
	switch {
	case !slices.Contains([]wire.Ruling{wire.Approved, wire.ChangesRequested, wire.Rejected, wire.Cancelled}, d.Ruling):
		return wire.Errorf(wire.Invalid, "%q is not a ruling. Use approved, changes_requested, rejected or cancelled.", d.Ruling)
	case d.Ruling == wire.ChangesRequested && strings.TrimSpace(d.Reason) == "":
		return wire.Errorf(wire.Invalid, "Say what should change, so that the agent can act on it.")
	case !found:
		return conflict("That decision is stale: no checkpoint awaits one. The run is %s in %s.", r.State, r.Present().Title)
	case pending.Digest != d.Digest:
		return conflict("That digest is stale or unknown: the checkpoint that awaits a decision is %.12s, of %s. Look at that one first.", pending.Digest, r.Present().Title)
	case back < 0 || back > r.at || r.Phases[back].Kind != AgentPhase:
		return wire.Errorf(wire.Invalid, "The run cannot go back to %q. Name a phase in which an agent has worked.", d.BackTo)
	case d.Ruling == wire.Approved && r.State != wire.RunReview:
		return conflict("The run is held, so nothing can be approved. %s", r.Reason)
	case d.Automatic && (d.Ruling != wire.Approved || r.policyObstacle() != ""):
		return conflict("The policy does not cover this checkpoint.")
	}
	r.Checkpoints[r.checkpoint(d.Digest)].Decision = &d
	switch d.Ruling {
	case wire.Approved:
		r.advance()
	case wire.Cancelled:
		r.halt(Cancel, strings.TrimSpace("Cancelled. "+d.Reason))
	default:
		said := map[wire.Ruling]string{wire.ChangesRequested: "requested changes to ", wire.Rejected: "rejected "}[d.Ruling] + r.Present().Title
		r.suspend("you " + said)
		note := strings.TrimSpace("The owner " + said + ". " + d.Reason + "\n\n" + r.failedCheck())
		if r.State, r.Reason, r.Strays, r.progress = wire.RunQueued, "", []string{}, (progress{}); back < r.at {
			r.enter(back)
		}
		r.Note = note
	}
	return nil
}

// failedCheck returns the note that a failed check left in this visit.
func (r Run) failedCheck() string {
	if r.progress.Check == wire.NotMet {
		return r.Note
	}
	return ""
}

func (r *Run) allowed(e Event) error {
	for _, name := range e.Phases {
		if i := r.index(name); i < 0 || !r.Phases[i].Gated {
			return wire.Errorf(wire.Invalid, "The route %s takes no decision in a phase called %q, so it cannot be approved automatically.", r.Route, name)
		}
	}
	r.Policy = wire.Policy{Phases: append([]string{}, e.Phases...), Version: r.Policy.Version + 1}
	return nil
}
