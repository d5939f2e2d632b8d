package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
)

func (a *app) runDecisions() []*cobra.Command {
	decide := func(use string, least int, ruling wire.Ruling) *cobra.Command {
		d := wire.Decision{Ruling: ruling}
		cmd := a.onRun(use, cobra.MinimumNArgs(least), func(ctx context.Context, id string, rest []string) error {
			d.Digest, d.Reason = rest[0], strings.Join(rest[1:], " ")
			return a.printRun(a.client.ActOnRun(ctx, id, wire.RunAction{Action: wire.DecideRun, Decision: d}))
		})
		if ruling != wire.Approved {
			cmd.Flags().StringVar(&d.BackTo, "back-to", "", "an earlier phase to do again, such as build")
		}
		return cmd
	}
	return []*cobra.Command{
		decide("approve ID DIGEST [REASON]", 2, wire.Approved),
		decide("request-changes ID DIGEST REASON", 3, wire.ChangesRequested),
		decide("reject ID DIGEST [REASON]", 2, wire.Rejected),
	}
}

// actionCommand sends an action, once take has completed it from the arguments after the run's id.
func (a *app) actionCommand(
	action *wire.RunAction, usage string, args cobra.PositionalArgs, take func([]string) error,
) *cobra.Command {
	cmd := a.onRun(string(action.Action)+" "+usage, args, func(ctx context.Context, id string, rest []string) error {
		if err := take(rest); err != nil {
			return err
		}
		return a.printRun(a.client.ActOnRun(ctx, id, *action))
	})
	cmd.Flags().IntVar(&action.Revision, "revision", 0, "refuse if the run has moved on from this revision")
	return cmd
}

// reasonCommand is an actionCommand whose arguments are its reason.
func (a *app) reasonCommand(action *wire.RunAction, usage string) *cobra.Command {
	return a.actionCommand(action, usage, cobra.MinimumNArgs(1), func(rest []string) error {
		action.Reason = strings.Join(rest, " ")
		return nil
	})
}

func (a *app) runActions() []*cobra.Command {
	noArguments := func([]string) error { return nil }
	return []*cobra.Command{
		a.reasonCommand(&wire.RunAction{Action: wire.PauseRun}, "ID [REASON]"),
		a.reasonCommand(&wire.RunAction{Action: wire.CancelRun}, "ID [REASON]"),
		a.reasonCommand(&wire.RunAction{Action: wire.RetireRun}, "ID [REASON]"),
		a.actionCommand(&wire.RunAction{Action: wire.HandOffRun}, "ID", cobra.ExactArgs(1), noArguments),
		a.resumeRunCommand(), a.replaceRunCommand(), a.revertRunCommand(),
		a.policyCommand(), a.relocateRunCommand(), a.pruneRunsCommand(),
	}
}

func (a *app) resumeRunCommand() *cobra.Command {
	action := &wire.RunAction{Action: wire.ResumeRun}
	cmd := a.reasonCommand(action, "ID [MESSAGE]")
	flags := cmd.Flags()
	flags.StringArrayVar(&action.Agents, "agent", nil, "a new chain, each as NAME or NAME:MODEL; repeat it")
	flags.BoolVar(&action.Discard, "discard", false, "undo the writes outside the scope, and keep them as a patch")
	flags.StringArrayVar(&action.Scope, "scope", nil, "a path to add to the scope; repeat it")
	flags.StringVar(&action.Check, "check", "", "a new check command")
	jobFlags(cmd, &action.Prepare, &action.Unconfined, "the present one")
	return cmd
}

func (a *app) replaceRunCommand() *cobra.Command {
	action := &wire.RunAction{Action: wire.ReplaceRun}
	cmd := a.reasonCommand(action, "ID [MESSAGE]")
	cmd.Flags().StringVar(&action.Route, "route", "", "the new run's route (default: the same)")
	return cmd
}

func (a *app) revertRunCommand() *cobra.Command {
	action := &wire.RunAction{Action: wire.RevertRun}
	cmd := a.reasonCommand(action, "ID [REASON]")
	cmd.Flags().StringVar(&action.Check, "check", "", "the shell command that must pass (default: the run's own)")
	jobFlags(cmd, &action.Prepare, &action.Unconfined, "the run's own")
	return cmd
}

const conditionUsage = "a shell `command` that must also pass before a phase is approved; repeat it"

func (a *app) policyCommand() *cobra.Command {
	action := &wire.RunAction{Action: wire.SetRunPolicy}
	cmd := a.actionCommand(action, "ID PHASE... | none", cobra.MinimumNArgs(2), func(rest []string) error {
		phases := strings.Split(strings.Join(rest, ","), ",")
		action.Phases = slices.DeleteFunc(phases, func(phase string) bool { return phase == "none" })
		return nil
	})
	cmd.Flags().StringArrayVar(&action.Conditions, "condition", nil, conditionUsage)
	return cmd
}

func (a *app) relocateRunCommand() *cobra.Command {
	action := &wire.RunAction{Action: wire.RelocateRun}
	return a.actionCommand(action, "ID DIR", cobra.ExactArgs(2), func(rest []string) (err error) {
		action.Dir, err = fullPath(rest[0])
		return err
	})
}

func (a *app) pruneRunsCommand() *cobra.Command {
	action := wire.RunAction{Action: wire.PruneRun}
	cmd := &cobra.Command{Use: "prune [ID]", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.prune(cmd.Context(), args, action)
		}}
	cmd.Flags().BoolVar(&action.Discard, "discard", false,
		"also delete files that were written there, but that Git ignores")
	return cmd
}

// prune with no id goes through every finished run, and says why any is kept.
func (a *app) prune(ctx context.Context, ids []string, action wire.RunAction) error {
	type outcome struct {
		ID     string `json:"id"`
		Pruned bool   `json:"pruned"`
		Reason string `json:"reason"`
	}
	named := len(ids) > 0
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
	outcomes := []outcome{}
	var lines []string
	for _, id := range ids {
		if r, err := a.client.Run(ctx, id); err == nil && r.Pruned {
			continue
		}
		_, err := a.client.ActOnRun(ctx, id, action)
		switch {
		case err == nil:
			outcomes = append(outcomes, outcome{ID: id, Pruned: true})
			lines = append(lines, id+": Its worktree was removed.")
		case named:
			return err
		default:
			outcomes = append(outcomes, outcome{ID: id, Reason: err.Error()})
			lines = append(lines, paragraph(id+": "+err.Error()))
		}
	}
	return a.print(outcomes, cmp.Or(strings.Join(lines, "\n"), "There is nothing to remove."))
}
