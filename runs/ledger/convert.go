package ledger

import (
	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/event"
)

// These functions pass between the stored types and those that clients are shown.

// convertAll converts a list, and keeps nil as nil.
func convertAll[From, To any](list []From, convert func(From) To) []To {
	var converted []To
	for _, item := range list {
		converted = append(converted, convert(item))
	}
	return converted
}

func shownCharter(c event.Charter) wire.Charter {
	return wire.Charter{
		Folder: c.Folder, Trunk: c.Trunk, Project: c.Project, Worktree: c.Worktree, Borrowed: c.Borrowed,
		Scope: c.Scope, Check: c.Check, Prepare: c.Prepare, Unconfined: c.Unconfined,
		Agents: appended([]string{}, c.Agents...), Models: modelsOf(c.Agents, c.Models),
		Replaces: c.Replaces, Reverts: c.Reverts,
	}
}

// modelsOf returns one model for each agent, however many were stored.
func modelsOf(agents, stored []string) []string {
	models := make([]string, len(agents))
	copy(models, stored)
	return models
}

func shownDecision(d event.Decision) wire.Decision {
	return wire.Decision{
		Digest: d.Digest, Ruling: wire.Ruling(d.Ruling), Reason: d.Reason, BackTo: d.BackTo,
		Automatic: d.Automatic,
	}
}

func shownSubmission(s event.Submission) wire.Submission {
	criterion := func(c event.Criterion) wire.Criterion { return wire.Criterion(c) }
	return wire.Submission{
		Summary:  s.Summary,
		Criteria: convertAll(s.Criteria, criterion),
		Tests:    convertAll(s.Tests, criterion),
		Gaps:     s.Gaps,
		Findings: convertAll(s.Findings, func(c event.Concern) wire.Concern { return wire.Concern(c) }),
		Tasks: convertAll(s.Tasks, func(t event.Task) wire.Task {
			return wire.Task{
				ID: t.ID, Title: t.Title, Needs: t.Needs, Paths: t.Paths, Criteria: t.Criteria,
				Verification: t.Verification,
			}
		}),
		Results: convertAll(s.Results, func(a event.Assessment) wire.Assessment {
			return wire.Assessment{ID: a.ID, Result: wire.Result(a.Result), Evidence: a.Evidence, Text: a.Text}
		}),
	}
}

// StoredSubmission returns a submission as a ledger holds it.
func StoredSubmission(s wire.Submission) event.Submission {
	criterion := func(c wire.Criterion) event.Criterion { return event.Criterion(c) }
	return event.Submission{
		Summary:  s.Summary,
		Criteria: convertAll(s.Criteria, criterion),
		Tests:    convertAll(s.Tests, criterion),
		Gaps:     s.Gaps,
		Findings: convertAll(s.Findings, func(c wire.Concern) event.Concern { return event.Concern(c) }),
		Tasks: convertAll(s.Tasks, func(t wire.Task) event.Task {
			return event.Task{
				ID: t.ID, Title: t.Title, Needs: t.Needs, Paths: t.Paths, Criteria: t.Criteria,
				Verification: t.Verification,
			}
		}),
		Results: convertAll(s.Results, func(a wire.Assessment) event.Assessment {
			return event.Assessment{ID: a.ID, Result: string(a.Result), Evidence: a.Evidence, Text: a.Text}
		}),
	}
}
