package main

import (
	"encoding/json"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps"
	"archipelago-terminal/apps/workshop"
	"archipelago-terminal/helper"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/daemon"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/sessions"
)

func (a *app) helperCommand() *cobra.Command {
	cmd := group("helper", "",
		a.statusCommand(), a.stopCommand(),
		// Running sessions call these, even after an upgrade.
		&cobra.Command{
			Use: "scope", Hidden: true, Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error { return sessions.Supervise() },
		},
		&cobra.Command{
			Use: "enter PROGRAM ARG...", Hidden: true, DisableFlagParsing: true, Args: cobra.MinimumNArgs(1),
			RunE: func(_ *cobra.Command, args []string) error { return sessions.Enter(args) },
		},
		&cobra.Command{
			Use: "host PROGRAM ARG...", Hidden: true, DisableFlagParsing: true, Args: cobra.MinimumNArgs(1),
			Run: func(_ *cobra.Command, args []string) { os.Exit(sessions.Host(args)) },
		},
		&cobra.Command{
			Use: "keep SERVER-PID", Hidden: true, Args: cobra.ExactArgs(1),
			RunE: func(_ *cobra.Command, args []string) error { return sessions.KeepLastScreen(args[0]) },
		},
		&cobra.Command{
			Use: "attempt DIR", Hidden: true, Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				known, _ := agents.LoadConfig(paths.Resolve("")) // The helper has reported any mistake.
				defer a.client.Revive(cmd.Context())             // Somebody must take the next step.
				return attempt.Supervise(args[0], known, os.Stdout)
			},
		},
		&cobra.Command{
			Use: "preview DIR", Hidden: true, Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				project, err := apps.Open(args[0])
				if err != nil {
					return err
				}
				ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
				defer stop()
				return project.Preview(ctx, os.Getenv(wire.SessionVariable), os.Stdout)
			},
		},
		&cobra.Command{
			Use: "clone", Hidden: true, Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error { return workshop.Clone(paths.Resolve("")) },
		},
		&cobra.Command{
			Use: "tap BYTES PANE", Hidden: true, Args: cobra.ExactArgs(2),
			RunE: func(_ *cobra.Command, args []string) error {
				limit, err := strconv.ParseInt(args[0], 10, 64)
				if err != nil {
					return err
				}
				return sessions.Tap(os.Stdin, limit, args[1])
			},
		},
		&cobra.Command{
			Use: "watch PANE PID", Hidden: true, Args: cobra.ExactArgs(2),
			Run: func(_ *cobra.Command, args []string) {
				pid, _ := strconv.Atoi(args[1]) // No process has the pid 0.
				sessions.Watch(os.Stdin, args[0], pid)
			},
		})
	readyFD := cmd.Flags().Int("ready-fd", -1, "close this descriptor once serving, or write the failure to it as JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if os.Getenv(daemon.Marker) == "" {
			return restartAsDaemon()
		}
		syscall.CloseOnExec(*readyFD)
		report := os.NewFile(uintptr(*readyFD), "ready")
		ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
		defer stop()
		err := helper.Run(ctx, paths.Resolve(""), func() { report.Close() })
		if err != nil {
			_ = json.NewEncoder(report).Encode(err)
		}
		return err
	}
	return cmd
}

// restartAsDaemon marks a helper that was started by hand, so that ending the session it was started in spares it.
func restartAsDaemon() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.Setenv(daemon.Marker, "1"); err != nil {
		return err
	}
	return syscall.Exec(program, os.Args, os.Environ())
}
