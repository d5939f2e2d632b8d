package main

import (
	"cmp"
	"context"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"archipelago-terminal/api/wire"
)

func (a *app) agentCommand() *cobra.Command {
	var request wire.NewAgent
	cmd := &cobra.Command{
		Use:                        "agent [flags] [-- PROMPT]",
		SuggestionsMinimumDistance: 2,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return wire.Errorf(wire.Invalid, "%v A prompt goes after --.", noSubcommand(cmd, args))
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&request.Dir, "dir", "", "the workspace (default: "+
		"this folder in a session, and otherwise the default one)")
	cmd.Flags().StringVar(&request.Agent, "agent", "", "the agent's program (default: the chosen one)")
	cmd.Flags().StringVar(&request.Account, "account", "", "a login such as codex/work, in place of --agent")
	cmd.AddCommand(a.attentionCommands()...)
	cmd.AddCommand(a.chatCommands()...)
	cmd.AddCommand(a.changesCommands()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if inSession() {
			request.Dir = cmp.Or(request.Dir, ".")
		}
		request.Dir, err = fullPath(request.Dir)
		if err != nil {
			return err
		}
		request.Prompt = strings.Clone(strings.Join(args, " "))
		hideArguments(args)
		request.Watch = true
		request.Cols, request.Rows, _ = term.GetSize(syscall.Stdout)
		session, err := a.client.StartAgent(cmd.Context(), request)
		if err != nil {
			return err
		}
		return a.enter(cmd.Context(), session.ID)
	}
	cmd.AddCommand(&cobra.Command{Use: "status", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		status, err := a.client.AgentStatus(cmd.Context())
		if err != nil {
			return err
		}
		return a.print(status, wrapped([][]string{
			{"Codex", strings.TrimSuffix(status.State.Words()+". "+status.Detail, ". ")},
			{"Version", cmp.Or(status.Version, unknown)},
			{"Program", cmp.Or(status.Path, unknown)},
			{"Your work goes to", status.Provider},
		}))
	}})
	return cmd
}

func inSession() bool { return os.Getenv(wire.SessionVariable) != "" }

// enter attaches to a session that has just started, where there is a terminal for it.
func (a *app) enter(ctx context.Context, id string) error {
	session, err := a.client.Session(ctx, id)
	if err != nil {
		return err
	}
	if session.State.Live() && onTerminal() && !a.json {
		return a.resume(ctx, session, false)
	}
	return a.printStarted(ctx, session)
}
