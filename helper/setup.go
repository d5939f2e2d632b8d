package helper

import (
	"context"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
	"archipelago-terminal/setup/doctor"
)

// These methods only carry calls to the setup engine and its neighbours. docs/dbus.md describes each.

func (s *service) Setup(sender dbus.Sender, recheck bool) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.setup.Steps(recheck), nil })
}

func (s *service) StepForm(sender dbus.Sender, id string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.setup.Form(id) })
}

func (s *service) StartStep(sender dbus.Sender, id, text string) (ticket string, failure *dbus.Error) {
	failure = s.do(sender, func(actor sessions.Actor) (err error) {
		var answers wire.Answers
		if err := parse(text, &answers); err != nil {
			return err
		}
		ticket, err = s.setup.Start(actor, id, answers)
		return err
	})
	return ticket, failure
}

func (s *service) StepOutcome(sender dbus.Sender, id, ticket string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.setup.Outcome(id, ticket) })
}

func (s *service) SkipStep(sender dbus.Sender, id string) *dbus.Error {
	return s.do(sender, func(sessions.Actor) error { return s.setup.Skip(id) })
}

func (s *service) CancelStep(sender dbus.Sender, id string) *dbus.Error {
	return s.do(sender, func(sessions.Actor) error { return s.setup.Cancel(id) })
}

func (s *service) ResetSetup(sender dbus.Sender, mode string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		return s.setup.Reset(actor, wire.ResetMode(mode))
	})
}

func (s *service) Toolchains(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.setup.Toolchains() })
}

func (s *service) AgentStatus(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
		defer cancel()
		return s.roster.Codex().Status(ctx), nil
	})
}

func (s *service) StartAgent(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		var request wire.NewAgent
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		account, err := s.roster.Account(request.Account)
		if err != nil && request.Account != "" {
			return nil, err
		}
		return s.roster.StartAgent(actor, request, account)
	})
}

func (s *service) Diagnose(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		return doctor.Account(context.Background(), s.dirs, s.roster.Codex()), nil
	})
}
