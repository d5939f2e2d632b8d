package helper

import (
	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs"
	"archipelago-terminal/sessions"
)

// These methods only carry calls to the run engine. docs/dbus.md describes each.

func (s *service) Runs(sender dbus.Sender, finished int64) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.runs.List(int(finished)) })
}

func (s *service) Run(sender dbus.Sender, ref string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.runs.Show(ref) })
}

func (s *service) StartRun(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		var request wire.NewRun
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		return s.runs.Start(actor, request)
	})
}

func (s *service) ActOnRun(sender dbus.Sender, ref, text string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		var action wire.RunAction
		if err := parse(text, &action); err != nil {
			return nil, err
		}
		return s.runs.Act(actor, ref, action)
	})
}

func (s *service) RunEvidence(sender dbus.Sender, ref, digest string, fd dbus.UnixFD) *dbus.Error {
	return s.fill(sender, fd, func() ([]byte, error) { return s.runs.Evidence(ref, digest) })
}

func (s *service) RunGraph(sender dbus.Sender, ref string, rescan, whole bool) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.runs.Graph(ref, rescan, whole) })
}

func (s *service) DiagnoseRun(sender dbus.Sender, ref string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.runs.Diagnose(ref) })
}

func (s *service) Project(sender dbus.Sender, dir string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return runs.Project(dir) })
}

func (s *service) FirstCommit(sender dbus.Sender, dir string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) { return s.runs.FirstCommit(actor, dir) })
}
