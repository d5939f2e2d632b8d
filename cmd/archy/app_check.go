package main

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/apps"
)

// appCheckCommand needs no helper, so that it works in a build script too.
func (a *app) appCheckCommand() *cobra.Command {
	var only string
	cmd := &cobra.Command{
		Use:  "check [PATH]",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			project, err := apps.Open(pathOrHere(args))
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			var line progressLine
			showStage := func(stage wire.AppStage) { line.show(wire.Progress{What: "Checking the " + stage.Name}) }
			report, err := project.Check(ctx, only, showStage)
			line.clear()
			if err != nil {
				return err
			} else if err := a.print(report, checkText(report)); err != nil || report.Passed {
				return err
			}
			return wire.Errorf(wire.Failed, "The app did not pass.")
		},
	}
	cmd.Flags().StringVar(&only, "only", "", "check one `PART`: manifest, build (with the tests) or design")
	return cmd
}

func checkText(report wire.AppCheck) (text string) {
	for _, f := range report.Findings {
		text += strings.ToUpper(string(f.Level)) + "  " + plain(words.FindingPlace(f)) + "\n"
		text += hanging("", plain(f.Message)) + "\n"
		text += hanging("Fix:", plain(f.Fix)) + "\n"
		for line := range strings.Lines(f.Output) {
			text += "  | " + words.LogLine(strings.TrimRight(line, "\r\n")) + "\n"
		}
		text += "\n"
	}
	var rows [][]string
	for _, stage := range report.Stages {
		rows = append(rows, []string{stage.Name, words.StageLevel(stage.Level)})
	}
	text += table(rows)
	if len(report.Screenshots) > 0 {
		folder := filepath.Dir(report.Screenshots[0])
		text += fmt.Sprintf("\n\n%d screenshots are in %s", len(report.Screenshots), plain(folder))
	}
	return text
}
