package ledger

import (
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
)

// conditionPrefix begins the name of a verdict on one of the owner's own commands.
const conditionPrefix = "Your condition passes: "

// allowed sets the policy. Its conditions are tested afresh, even on a checkpoint that is already pending.
func (r *Run) allowed(phases, conditions []string) {
	r.Policy = wire.Policy{
		Phases:     appended([]string{}, phases...),
		Conditions: appended([]string{}, conditions...),
		Version:    r.Policy.Version + 1,
	}
	if pending, found := r.Pending(); found {
		isCondition := func(v wire.Verdict) bool { return strings.HasPrefix(v.Name, conditionPrefix) }
		others := slices.DeleteFunc(slices.Clone(pending.Checks), isCondition)
		r.Checkpoints[r.checkpoint(pending.Digest)].Checks = others
	}
}

func (r *Run) conditionEnded(a wire.Attempt) {
	pending, found := r.Pending()
	if !found || !slices.Contains(r.Policy.Conditions, a.Condition) {
		return
	}
	verdict := wire.Verdict{Name: conditionPrefix + a.Condition, Result: resultOf(a.Outcome)}
	if verdict.Result != wire.Met {
		verdict.Detail = a.Detail
	}
	r.Checkpoints[r.checkpoint(pending.Digest)].Checks = appended(pending.Checks, verdict)
}

// policyStep returns what a policy that covers the pending checkpoint does next: test a condition, or approve.
func (r Run) policyStep() Step {
	pending, _ := r.Pending()
	for _, command := range r.Policy.Conditions {
		isVerdict := func(v wire.Verdict) bool { return v.Name == conditionPrefix+command }
		if !slices.ContainsFunc(pending.Checks, isVerdict) {
			return Step{Do: RunCondition, Condition: command}
		}
	}
	return Step{Do: Approve}
}

// policyObstacle says why the pending checkpoint needs a person, or is empty.
func (r Run) policyObstacle() string {
	if !r.Present().Gated {
		return "The run has no check command. Approve to land the change untested."
	}
	pending, _ := r.Pending()
	title := r.Present().Title
	for _, v := range pending.Checks {
		if v.Result == wire.NotMet {
			return fmt.Sprintf("%s awaits your decision: “%s” is not so.", title, v.Name)
		}
		if v.Result != wire.Met {
			return fmt.Sprintf("%s awaits your decision: “%s” is unknown.", title, v.Name)
		}
	}
	switch {
	case !slices.Contains(r.Policy.Phases, r.Phase):
		return title + " awaits your decision."
	case r.Policy.Suspended != "":
		return title + " awaits your decision: automatic approval stopped when " + r.Policy.Suspended + "."
	}
	return ""
}
