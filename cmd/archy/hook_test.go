package main

import (
	"testing"

	"archipelago-terminal/api/wire"
)

func TestHooksRespectANoAndTheOwnersOwnSettings(t *testing.T) {
	yes, no, unasked := wire.Consents{wire.Hooks: true}, wire.Consents{wire.Hooks: false}, wire.Consents{}
	for _, c := range []struct {
		consents          wire.Consents
		configured, typed []string
		event, request    string
	}{
		{consents: yes, event: eventHook, request: requestHook},
		{consents: unasked, typed: []string{"fix the feed"}, request: requestHook},
		{consents: unasked, typed: []string{"setup-token"}},
		{consents: no},
		{consents: nil},
		{consents: yes, typed: []string{"--settings=mine.json"}},
		{consents: unasked, configured: []string{"--settings", "mine.json"}},
	} {
		if event, request := hooksFor(c.consents, c.configured, c.typed); event != c.event || request != c.request {
			t.Errorf("%+v gets %q and %q", c, event, request)
		}
	}
}
