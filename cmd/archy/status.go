package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/config"
	"archipelago-terminal/internal/paths"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			status, err := a.client.Status(cmd.Context())
			if err != nil {
				return err
			}
			text := table([][]string{{"Helper", "pid " + strconv.Itoa(status.PID)}, {"Bus", status.BusAddress}, {"Scopes", string(status.ScopeKind)}})
			if len(status.Scopes) > 0 {
				rows := [][]string{{"SESSION", "PID", "UNIT", "SOCKET"}}
				for _, s := range status.Scopes {
					rows = append(rows, []string{s.Session, strconv.Itoa(s.PID), cmp.Or(s.Unit, unknown), s.Socket})
				}
				text += "\n\n" + table(rows)
			}
			for _, warning := range status.Warnings {
				text += "\n\n" + warning
			}
			return a.print(status, text)
		},
	}
}

func (a *app) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.client.Stop(cmd.Context()); err != nil {
				return err
			}
			return a.print(map[string]bool{"stopped": true}, "The helper is stopped. Sessions keep running.")
		},
	}
}

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "audit", Args: cobra.NoArgs}
	limit := cmd.Flags().Uint16("limit", 50, "how many of the newest entries to show; 0 shows all")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		entries, err := a.client.Audit(cmd.Context(), int(*limit))
		if err != nil {
			return err
		}
		rows := [][]string{{"TIME", "ACCOUNT", "PROGRAM", "ACTION", "SESSION"}}
		for _, e := range entries {
			rows = append(rows, []string{e.Time.Local().Format(time.DateTime), e.Account, e.Program, e.Action, cmp.Or(e.Session, unknown)})
		}
		return a.print(entries, table(rows))
	}
	return cmd
}

func (a *app) configCommand() *cobra.Command {
	return group("config", "Work with the config file", &cobra.Command{
		Use: "check [FILE]", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			file := paths.Resolve("").ConfigFile()
			if len(args) > 0 {
				file = args[0]
			}
			verdict := "%s is valid."
			if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
				if verdict = "%s does not exist, so the defaults apply."; len(args) > 0 {
					return wire.Errorf(wire.NotFound, "The file %q does not exist.", file)
				}
			}
			settings, err := config.Read(file)
			if err != nil {
				return wire.Errorf(wire.Failed, "%v", err)
			}
			return a.print(settings, fmt.Sprintf(verdict, plain(file)))
		},
	})
}
