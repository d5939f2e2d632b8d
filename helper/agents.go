package helper

import (
	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
)

// These methods only carry calls to the roster. docs/dbus.md describes each.

func (s *service) Usage(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		var request wire.UsageRequest
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		return s.roster.Usage(request)
	})
}

func (s *service) AgentEvent(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		var event wire.AgentEvent
		if err := parse(text, &event); err != nil {
			return nil, err
		}
		return s.roster.Hear(event)
	})
}

func (s *service) Handoff(sender dbus.Sender, ref, account string) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error { return s.roster.Handoff(actor, ref, account) })
}

func (s *service) ResumeConversation(sender dbus.Sender, ref string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) { return s.roster.Resume(actor, ref) })
}

func (s *service) AddAccount(sender dbus.Sender, id string) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error { return s.roster.AddAccount(actor, id) })
}

func (s *service) RemoveAccount(sender dbus.Sender, id string) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error { return s.roster.RemoveAccount(actor, id) })
}

func (s *service) Consent(sender dbus.Sender, question string, yes bool) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error { return s.roster.Consent(actor, question, yes) })
}

func (s *service) SetPrice(sender dbus.Sender, model, text string) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error {
		var price wire.Price
		if err := parse(text, &price); err != nil {
			return err
		}
		return s.roster.SetPrice(actor, model, price)
	})
}

func (s *service) RemovePrice(sender dbus.Sender, model string) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error { return s.roster.RemovePrice(actor, model) })
}
