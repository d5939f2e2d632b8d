package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/attempt"
)

func (a *app) runCommand() *cobra.Command {
	cmd := group("run", "Give agents a goal, review their evidence, and land the change",
		a.startRunCommand(), a.landCommand(), a.initCommand(), a.waitCommand())
	cmd.AddCommand(a.runReports()...)
	cmd.AddCommand(a.runDecisions()...)
	cmd.AddCommand(a.runActions()...)
	cmd.AddCommand(a.agentChannel()...)
	return cmd
}

// runHandler is given a run's id, and the arguments after it.
type runHandler func(ctx context.Context, id string, rest []string) error

// onRun makes a command whose first argument is a run's id.
func (a *app) onRun(use string, args cobra.PositionalArgs, do runHandler) *cobra.Command {
	return &cobra.Command{
		Use: use,
		Args: func(cmd *cobra.Command, given []string) error {
			if args(cmd, given) != nil {
				return fmt.Errorf("write it as `archy run %s`; `archy run show ID` gives what a run needs next", use)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return do(cmd.Context(), args[0], args[1:]) },
		ValidArgsFunction: func(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			var ids []string
			list, _ := a.client.Runs(cmd.Context(), finishedListed)
			for _, r := range list.Runs {
				if len(args) == 0 {
					ids = append(ids, r.ID+"\t"+headline(r.Goal))
				}
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
	}
}

// goalCommand starts a run whose goal is its arguments.
func (a *app) goalCommand(use string, request *wire.NewRun) *cobra.Command {
	return &cobra.Command{Use: use, Args: cobra.MinimumNArgs(1), RunE: func(cmd *cobra.Command, args []string) error {
		folder := cmp.Or(request.Dir, ".")
		dir, err := fullPath(folder)
		if err != nil {
			return err
		}
		request.Dir = dir
		request.Goal = strings.Join(args, " ")
		return a.printRun(a.client.StartRun(cmd.Context(), *request))
	}}
}

func (a *app) startRunCommand() *cobra.Command {
	var request wire.NewRun
	cmd := a.goalCommand("start [flags] GOAL", &request)
	flags := cmd.Flags()
	flags.StringVar(&request.Route, "route", "task", "task, delivery, product, design or engineering")
	flags.StringVar(&request.Dir, "dir", "", "a folder in the repository (default: this one)")
	flags.StringArrayVar(&request.Scope, "scope", nil,
		"a file or folder that may change; repeat it (default: all of --dir)")
	flags.StringVar(&request.Check, "check", "", "the shell command that must pass")
	flags.StringArrayVar(&request.Agents, "agent", nil,
		"an agent or account, as NAME or NAME:MODEL; repeat it for a fallback chain")
	jobFlags(cmd, &request.Prepare, &request.Unconfined, "from the lock file")
	flags.StringSliceVar(&request.Approve, "auto-approve", nil, "phases to approve when all their checks pass")
	flags.StringArrayVar(&request.Conditions, "condition", nil, conditionUsage)
	flags.BoolVar(&request.Draft, "draft", false, "hold it until it is resumed")
	flags.StringVar(&request.RequestID, "request-id", "", "repeating one starts no second run")
	return cmd
}

func (a *app) landCommand() *cobra.Command {
	request := wire.NewRun{Route: wire.SessionRoute}
	cmd := a.goalCommand("land [flags] MESSAGE", &request)
	cmd.Flags().StringVar(&request.Dir, "dir", "", "the worktree (default: this folder)")
	cmd.Flags().StringVar(&request.Check, "check", "", "the shell command that must pass")
	jobFlags(cmd, &request.Prepare, &request.Unconfined, "from the lock file")
	return cmd
}

// jobFlags adds the flags that say how a run's jobs start. Without --prepare, *prepare stays nil.
func jobFlags(cmd *cobra.Command, prepare **string, unconfined *bool, usual string) {
	usage := "the shell `command` that installs dependencies; '' for none (default: " + usual + ")"
	cmd.Flags().Func("prepare", usage, func(command string) error {
		*prepare = &command
		return nil
	})
	cmd.Flags().BoolVar(unconfined, "unconfined", false, "let agents and checks work outside the sandbox")
}

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{Use: "init [DIR]", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := fullPath(append(args, ".")[0])
			if err != nil {
				return err
			}
			project, err := a.client.FirstCommit(cmd.Context(), dir)
			if err != nil {
				return err
			}
			return a.print(project, plain(project.Dir)+" has a commit, "+
				"and is ready for a run.\n`git ls-files` lists what is in it: look for keys before you push.")
		}}
}

func (a *app) waitCommand() *cobra.Command {
	var patience time.Duration
	cmd := a.onRun("wait ID", cobra.ExactArgs(1), func(ctx context.Context, id string, _ []string) error {
		if patience > 0 {
			var cancel func()
			ctx, cancel = context.WithTimeout(ctx, patience)
			defer cancel()
		}
		for event := range a.client.Watch(ctx, client.WatchOptions{}) {
			if event.Err != nil {
				continue
			}
			r, err := a.client.Run(ctx, id)
			if ctx.Err() == nil && (err != nil || r.NeedsYou || !r.State.Open()) {
				return a.printRun(r, err)
			}
		}
		return wire.Errorf(wire.Failed, "The run is still going after %v.", patience)
	})
	cmd.Flags().DurationVar(&patience, "timeout", 0, "give up after this long, such as 10m")
	return cmd
}

// agentChannel is all that an agent can do to its run. It needs no helper, so it works inside a sandbox.
func (a *app) agentChannel() []*cobra.Command {
	var dryRun bool
	submit := &cobra.Command{Use: "submit [SUMMARY]", RunE: func(_ *cobra.Command, args []string) error {
		if err := attempt.Submit(strings.Join(args, " "), dryRun); err != nil {
			return err
		}
		if dryRun {
			return a.print(map[string]bool{"submitted": false}, "It is valid.")
		}
		return a.print(map[string]bool{"submitted": true}, "Submitted. You can stop now.")
	}}
	submit.Flags().BoolVar(&dryRun, "dry-run", false, "only check it")
	return []*cobra.Command{submit,
		{Use: "ask QUESTION", Args: cobra.MinimumNArgs(1), RunE: func(_ *cobra.Command, args []string) error {
			if err := attempt.Ask(strings.Join(args, " ")); err != nil {
				return err
			}
			return a.print(map[string]bool{"asked": true}, "The owner will be asked. Stop now.")
		}}}
}
