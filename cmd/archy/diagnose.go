package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"archipelago-terminal/api/wire"
)

func (a *app) diagnoseCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "diagnose [PROBLEM...]"}
	yes := cmd.Flags().BoolP("yes", "y", false, "start the agent without asking")
	cmd.RunE = func(cmd *cobra.Command, problem []string) error {
		ctx := cmd.Context()
		report, err := a.client.DiagnosisReport(ctx, a.owner, a.examine(ctx))
		if err != nil {
			return err
		}
		if !*yes && (a.json || !onTerminal()) {
			return a.print(map[string]string{"report": report},
				report+"\n\nNothing was sent. Add --yes to hand this to the agent.")
		}
		fmt.Fprintf(os.Stderr, "%s\n\n", report)
		if !*yes && !confirm("Hand this to the agent, which sends it to its provider?") {
			return errCancelled
		}
		request := wire.Diagnosis{Problem: strings.Join(problem, " "), Report: report}
		request.Cols, request.Rows, _ = term.GetSize(syscall.Stdout)
		session, err := a.client.StartDiagnosis(ctx, request)
		if err != nil {
			return err
		}
		return a.enter(ctx, session.ID)
	}
	return cmd
}
