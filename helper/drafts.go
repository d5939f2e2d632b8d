package helper

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/agents/drafts"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
)

// The exported methods only carry calls to the store of drafts. docs/dbus.md describes each.

func (s *service) openDrafts() { s.drafts = drafts.In(filepath.Join(s.dirs.State, "drafts")) }

// sweepDrafts removes those of sessions that have been forgotten.
func (s *service) sweepDrafts() {
	s.drafts.Sweep(func(id string) bool { return s.sessions.Name(id) != "" })
}

func (s *service) Draft(sender dbus.Sender, ref string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		id, err := s.sessions.ID(ref)
		if err != nil {
			return nil, err
		}
		return s.drafts.Draft(id)
	})
}

func (s *service) SetDraft(sender dbus.Sender, ref, text string) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error {
		var draft wire.Prompt
		if err := parse(text, &draft); err != nil {
			return err
		}
		if err := s.roster.OwnerOnly(actor); err != nil {
			return err
		}
		id, err := s.sessions.ID(ref)
		if err != nil {
			return err
		}
		return s.drafts.SetDraft(id, draft)
	})
}

func (s *service) Phrases(sender dbus.Sender, ref string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		id, err := s.sessions.ID(ref)
		if err != nil {
			return nil, err
		}
		snippets, err := s.drafts.Snippets()
		if err != nil {
			return nil, err
		}
		return wire.Phrases{Snippets: snippets, Recent: s.recentPrompts(id)}, nil
	})
}

// recentPrompts returns those of one session, which may be "", and then those of the others.
func (s *service) recentPrompts(first string) []string {
	all := s.sessions.List()
	slices.SortFunc(all, func(a, b wire.Session) int { return b.LastUsed().Compare(a.LastUsed()) })
	var ids []string
	if first != "" {
		ids = append(ids, first)
	}
	for _, other := range all {
		if other.ID != first {
			ids = append(ids, other.ID)
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), agentPatience)
	defer cancel()
	return drafts.Recent(ctx, s.roster.Chat, ids)
}

func (s *service) SetSnippet(sender dbus.Sender, text string, saved bool) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error {
		if err := s.roster.OwnerOnly(actor); err != nil {
			return err
		}
		return s.drafts.SetSnippet(text, saved)
	})
}
