package helper

import (
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
	"archipelago-terminal/sessions/suggest"
)

// promptsKeptFor spares the conversations a reading for every key.
const promptsKeptFor = 10 * time.Second

// keptPrompts are the recent prompts, as they were last read for a session.
type keptPrompts struct {
	mu      sync.Mutex
	session string
	read    time.Time
	prompts []string
}

func (s *service) Suggest(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		var typing wire.Typing
		if err := parse(text, &typing); err != nil {
			return nil, err
		}
		if len(typing.Before) > wire.MaxTypingBytes {
			return nil, wire.Errorf(
				wire.Invalid,
				"Send at most the last %d bytes before the caret.",
				wire.MaxTypingBytes,
			)
		}
		if typing.Prose {
			return s.suggestProse(typing)
		}
		return s.sessions.Suggest(typing.Session, typing.Before)
	})
}

func (s *service) suggestProse(typing wire.Typing) (suggestions wire.Suggestions, err error) {
	var session wire.Session
	if typing.Session != "" {
		session, err = s.sessions.Recorded(typing.Session)
		if err != nil {
			return suggestions, err
		}
	}
	suggestions.Items = suggest.Prose(typing.Before, s.promptsToSuggest(session.ID), session.Workspace)
	return suggestions, nil
}

func (s *service) promptsToSuggest(session string) []string {
	kept := &s.keptPrompts
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if kept.session != session || time.Since(kept.read) > promptsKeptFor {
		kept.prompts = s.recentPrompts(session)
		kept.session = session
		kept.read = time.Now()
	}
	return kept.prompts
}
