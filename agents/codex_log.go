package agents

import (
	"github.com/tidwall/gjson"

	"archipelago-terminal/api/wire"
)

func codexIsLimited(payload gjson.Result) bool {
	return payload.Get("error.codex_error_info").Str == "usage_limit_exceeded"
}

func (codexAdapter) Tell(raw []byte, s *Story) {
	line := pick(parse(raw), "timestamp", "payload")
	at, payload := timeOf(line[0]), line[1]
	s.Latest.readCodex(payload, at)
	switch payload.Get("type").Str {
	case "task_started":
		s.turn(wire.Working, "", at)
	case "turn_aborted":
		s.turn(wire.Finished, Interrupted, at)
	case "task_complete":
		if codexIsLimited(payload) {
			s.limited(at)
		} else if payload.Get("error").IsObject() {
			s.turn(wire.Errored, "Its last request failed", at)
		} else {
			s.turn(wire.Finished, "", at)
		}
	case "item_completed":
		item := payload.Get("item")
		if who := map[string]string{"UserMessage": "Owner", "AgentMessage": "Agent"}[item.Get("type").Str]; who != "" {
			s.said(who, item.Get("content.#(text).text").Str)
		}
		for path := range item.Get("changes").Map() {
			s.edited(path)
		}
	}
}
