package helper

import (
	"context"
	"fmt"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/platform/machine"
	"archipelago-terminal/sessions"
	"archipelago-terminal/setup/diagnosis"
	"archipelago-terminal/setup/doctor"
	"archipelago-terminal/skills"
)

func (s *service) DiagnosisReport(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		var request wire.ReportRequest
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		if request.Findings == nil {
			request.Findings = doctor.Account(context.Background(), s.dirs, s.roster.Codex())
		}
		system := machine.Describe()
		now := time.Now().Format(time.DateTime)
		about := fmt.Sprintf("archy %s on %s (%s), at %s. Package installed: %t. Archipelago node: %t.",
			words.Version(), system.OS, system.Architecture, now, system.Installed, system.Node)
		return diagnosis.Report([]diagnosis.Section{
			{Title: "This machine", Lines: []string{about}},
			{Title: "The doctor", Lines: diagnosis.Findings(request.Findings)},
			{Title: "Troubles", Lines: s.troubles()},
			{Title: "The helper's log", Lines: diagnosis.LogTail(s.dirs.Log())},
			{Title: "Our services' journal", Lines: request.Journal},
		}, s.backup.Passphrase()), nil
	})
}

// troubles lists what has failed or waits, with no text of a terminal or a conversation.
func (s *service) troubles() []string {
	lines := append(s.sessions.Status().Warnings, s.careWarnings()...)
	for _, step := range s.setup.Steps(false) {
		if step.State == wire.StepFailed {
			lines = append(lines, fmt.Sprintf("The setup step %s failed: %s", step.ID, step.Detail))
		}
	}
	open, err := s.runs.List(0)
	if err != nil {
		lines = append(lines, err.Error())
	}
	for _, run := range open.Runs {
		if run.State == wire.RunHeld {
			lines = append(lines, fmt.Sprintf("The run %s is held: %s", run.ID, run.Reason))
		}
	}
	return lines
}

func (s *service) StartDiagnosis(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		var request wire.Diagnosis
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		prompt, err := diagnosis.Prompt(request)
		if err != nil {
			return nil, err
		}
		if err := skills.For(s.dirs).Offer(); err != nil {
			return nil, err
		}
		agent := wire.NewAgent{Prompt: prompt, Cols: request.Cols, Rows: request.Rows}
		return s.roster.StartAgent(actor, agent, wire.Account{})
	})
}
