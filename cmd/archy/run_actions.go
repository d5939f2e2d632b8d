package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"archipelago-terminal/helper/wire"
)

func (a *app) runDecisions() []*cobra.Command {
	decide := func(use string, least int, ruling wire.Ruling) *cobra.Command {
		d := wire.Decision{Ruling: ruling}
		cmd := a.onRun(use, cobra.MinimumNArgs(least), func(ctx context.Context, id string, rest []string) error {
			d.Digest, d.Reason = rest[0], strings.Join(rest[1:], " ")
			return a.printRun(a.client.ActOnRun(ctx, id, wire.RunAction{Action: "decide", Decision: d}))
		})
		if ruling != wire.Approved {
			cmd.Flags().StringVar(&d.BackTo, "back-to", "", "an earlier phase to do again, such as build")
		}
		return cmd
	}
	return []*cobra.Command{
		decide("approve ID DIGEST [REASON]", 2, wire.Approved), decide("request-changes ID DIGEST REASON", 3, wire.ChangesRequested), decide("reject ID DIGEST [REASON]", 2, wire.Rejected),
	}
}

func (a *app) runActions() []*cobra.Command {
	var action wire.RunAction
	act := func(use string, args cobra.PositionalArgs, take func(rest []string) error) *cobra.Command {
		cmd := a.onRun(use, args, func(ctx context.Context, id string, rest []string) error {
			if action.Action, _, _ = strings.Cut(use, " "); take == nil {
				action.Reason = strings.Join(rest, " ")
			} else if err := take(rest); err != nil {
				return err
			}
			return a.printRun(a.client.ActOnRun(ctx, id, action))
		})
		cmd.Flags().IntVar(&action.Revision, "revision", 0, "refuse if the run has moved on from this revision")
		return cmd
	}
	some := cobra.MinimumNArgs(1)
	resume, replace := act("resume ID [MESSAGE]", some, nil), act("replace ID [MESSAGE]", some, nil)
	resume.Flags().StringArrayVar(&action.Agents, "agent", nil, "a new chain; repeat it")
	resume.Flags().BoolVar(&action.Discard, "discard", false, "undo the writes outside the scope, and keep them as a patch")
	resume.Flags().StringArrayVar(&action.Scope, "scope", nil, "a path to add to the scope; repeat it")
	resume.Flags().StringVar(&action.Check, "check", "", "a new check command")
	jobFlags(resume, &action.Prepare, &action.Unconfined)
	replace.Flags().StringVar(&action.Route, "route", "", "the new run's route (default: the same)")
	return []*cobra.Command{
		resume, replace, act("pause ID [REASON]", some, nil), act("handoff ID", cobra.ExactArgs(1), nil), act("cancel ID [REASON]", some, nil), act("retire ID [REASON]", some, nil),
		act("policy ID PHASE... | none", cobra.MinimumNArgs(2), func(rest []string) error {
			action.Phases = slices.DeleteFunc(strings.Split(strings.Join(rest, ","), ","), func(phase string) bool { return phase == "none" })
			return nil
		}),
		act("relocate ID DIR", cobra.ExactArgs(2), func(rest []string) (err error) {
			action.Dir, err = fullPath(rest[0])
			return err
		}),
		{Use: "prune [ID]", Args: cobra.MaximumNArgs(1), RunE: func(cmd *cobra.Command, args []string) error { return a.prune(cmd.Context(), args) }},
	}
}

// prune with no id goes through every finished run, and says why any is kept.
func (a *app) prune(ctx context.Context, ids []string) error {
	type outcome struct {
		ID     string `json:"id"`
		Pruned bool   `json:"pruned"`
		Reason string `json:"reason"`
	}
	named, outcomes, lines := len(ids) > 0, []outcome{}, []string{}
	if !named {
		list, err := a.client.Runs(ctx, -1)
		if err != nil {
			return err
		}
		for _, r := range list.Runs {
			if !r.State.Open() && r.Route != wire.SessionRoute {
				ids = append(ids, r.ID)
			}
		}
	}
	for _, id := range ids {
		if r, err := a.client.Run(ctx, id); err == nil && r.Pruned {
			continue
		} else if _, err := a.client.ActOnRun(ctx, id, wire.RunAction{Action: "prune"}); err == nil {
			outcomes, lines = append(outcomes, outcome{id, true, ""}), append(lines, id+": Its worktree was removed.")
		} else if named {
			return err
		} else {
			outcomes, lines = append(outcomes, outcome{id, false, err.Error()}), append(lines, paragraph(id+": "+err.Error()))
		}
	}
	return a.print(outcomes, cmp.Or(strings.Join(lines, "\n"), "There is nothing to remove."))
}
