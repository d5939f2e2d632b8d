package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/platform/machine"
	"archipelago-terminal/setup/doctor"
	"archipelago-terminal/web"
)

// checkup is what the doctor prints.
type checkup struct {
	Findings []wire.Finding `json:"findings"`
	Report   string         `json:"report,omitempty"`
}

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "doctor", Args: cobra.NoArgs}
	report := cmd.Flags().Bool("report", false, "also write a file in this folder to send with a bug report; "+
		"it holds no secret")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		result := checkup{Findings: a.examine(cmd.Context())}
		var rows [][]string
		for _, f := range result.Findings {
			rows = append(rows, []string{string(f.Level), f.Check, f.Message})
			if f.Fix != "" {
				rows = append(rows, []string{"", "", "Fix: " + f.Fix})
			}
		}
		text := wrapped(rows)
		if *report {
			result.Report, err = a.writeReport(cmd.Context(), result.Findings)
			if err != nil {
				return err
			}
			text += "\n\nWrote " + result.Report
		}
		failed := slices.ContainsFunc(result.Findings, func(f wire.Finding) bool { return f.Level == wire.Failure })
		if err := a.print(result, text); err != nil || !failed {
			return err
		}
		return wire.Errorf(wire.Failed, "A check failed.")
	}
	return cmd
}

// examine starts no helper in a preview, since that would write a database.
func (a *app) examine(ctx context.Context) []wire.Finding {
	var display []wire.Finding
	var looking sync.WaitGroup
	looking.Go(func() { display = doctor.Display(ctx) })
	bounded, cancel := context.WithTimeout(ctx, doctor.Patience+300*time.Millisecond)
	defer cancel()
	var findings []wire.Finding
	var err error
	if dirs := paths.Resolve(""); accounts.Shared() || a.client.Running(bounded) {
		findings, err = a.client.Diagnose(bounded)
	} else {
		findings = doctor.Account(bounded, dirs, agents.FindCodex(dirs))
	}
	if err != nil {
		findings = []wire.Finding{{
			Check: "helper", Level: wire.Failure,
			Message: "The helper gave no answer, so the sessions' account was not checked (" +
				strings.TrimSuffix(err.Error(), ".") + ").",
			Fix: "Run `archy helper stop`, which leaves sessions running, and try again.",
		}}
	}
	findings = append(findings, doctor.Firewall()...)
	// The helper's account does not own the gateway's file, so it is checked from here.
	_, webErr := web.ReadSettings(webFiles().Settings)
	for i, finding := range findings {
		if finding.Check == doctor.ConfigCheck {
			findings[i] = doctor.WithMistake(finding, webErr, "`archy config check` explains web.toml.")
		}
	}
	looking.Wait()
	return slices.Concat(findings, display, doctor.Tile())
}

// writeReport lists what goes in, so that nothing private can: no name, address, path, setting or terminal text.
func (a *app) writeReport(ctx context.Context, findings []wire.Finding) (string, error) {
	system := machine.Describe()
	report := map[string]any{
		"version": words.Version(), "findings": findings, "os": system.OS, "architecture": system.Architecture,
		"cpus": system.CPUs, "gpu": system.GPU, "installed": system.Installed, "node": system.Node,
		"steps": nil, "sessions": nil,
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if a.client.Running(ctx) {
		states, counts := map[string]wire.StepState{}, map[wire.State]int{}
		if steps, err := a.client.Setup(ctx, false); err == nil {
			for _, step := range steps {
				states[step.ID] = step.State
			}
			report["steps"] = states
		}
		if sessions, err := a.client.Sessions(ctx); err == nil {
			for _, session := range sessions {
				counts[session.State]++
			}
			report["sessions"] = counts
		}
	}
	text, _ := json.MarshalIndent(report, "", "  ") // It holds only plain values.
	name := fmt.Sprintf("archy-report-%s.json", time.Now().Format("20060102-150405"))
	return name, os.WriteFile(name, append(text, '\n'), 0o600)
}
