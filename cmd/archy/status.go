package main

import (
	"cmp"
	"strconv"
	"time"

	"github.com/spf13/cobra"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			status, err := a.client.Status(cmd.Context())
			if err != nil {
				return err
			}
			text := table([][]string{
				{"Helper", "pid " + strconv.Itoa(status.PID)},
				{"Bus", status.BusAddress},
				{"Scopes", string(status.ScopeKind)},
			})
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
			when := e.Time.Local().Format(time.DateTime)
			rows = append(rows, []string{when, e.Account, e.Program, e.Action, cmp.Or(e.Session, unknown)})
		}
		return a.print(entries, table(rows))
	}
	return cmd
}
