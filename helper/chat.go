package helper

import (
	"context"
	"slices"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
)

// These methods carry calls to the roster, or for a run to the engine. docs/dbus.md describes each.

// agentPatience is how long an agent may take to answer. It is less than a client waits for us.
const agentPatience = 25 * time.Second

func (s *service) Asks(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), agentPatience)
		defer cancel()
		asks := append([]wire.Ask{}, s.roster.Asks(ctx)...)
		asks = append(asks, s.runs.Asks()...)
		for i := range asks {
			asks[i].Choices = append([]wire.AskChoice{}, asks[i].Choices...) // A list is never null.
		}
		slices.SortStableFunc(asks, func(a, b wire.Ask) int { return a.AskedAt.Compare(b.AskedAt) })
		return asks, nil
	})
}

func (s *service) AnswerAsk(sender dbus.Sender, id, text string) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error {
		var answer wire.AskAnswer
		if err := parse(text, &answer); err != nil {
			return err
		}
		if err := s.roster.OwnerOnly(actor); err != nil {
			return err
		}
		if found, err := s.runs.Answer(actor, id, answer); found {
			return err
		}
		ctx, cancel := context.WithTimeout(context.Background(), agentPatience)
		defer cancel()
		return s.roster.Answer(ctx, actor, id, answer)
	})
}

func (s *service) Say(sender dbus.Sender, ref, text string) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error {
		var prompt wire.Prompt
		if err := parse(text, &prompt); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(context.Background(), agentPatience)
		defer cancel()
		return s.roster.Say(ctx, actor, ref, prompt)
	})
}

func (s *service) StopTurn(sender dbus.Sender, ref string) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error {
		ctx, cancel := context.WithTimeout(context.Background(), agentPatience)
		defer cancel()
		return s.roster.StopTurn(ctx, actor, ref)
	})
}

func (s *service) Chat(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		var request wire.ChatRequest
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		if request.Limit < 0 || request.Limit > wire.MaxChatPage {
			return nil, wire.Errorf(wire.Invalid, "A page may have at most %d messages.", wire.MaxChatPage)
		}
		if request.Run != "" {
			return s.runs.Chat(request)
		}
		ctx, cancel := context.WithTimeout(context.Background(), agentPatience)
		defer cancel()
		return s.roster.Chat(ctx, request)
	})
}

func (s *service) RefreshAllowances(sender dbus.Sender) *dbus.Error {
	return s.do(sender, func(sessions.Actor) error {
		ctx, cancel := context.WithTimeout(context.Background(), agentPatience)
		defer cancel()
		return s.roster.RefreshAllowances(ctx)
	})
}
