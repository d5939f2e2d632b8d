package agents

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"archipelago-terminal/api/wire"
)

// claudeIsLimited tells a spent allowance from a passing 429, which has no quota beside it.
func claudeIsLimited(line gjson.Result) bool {
	return line.Get("apiError").Str == "usage_limit_reached" || line.Get("quotaLimits.status").Str == "rejected"
}

func (claudeAdapter) Tell(raw []byte, s *Story) {
	line := parse(raw)
	content, at := line.Get("message.content"), timeOf(line.Get("timestamp"))
	s.Latest.readClaude(line, at)
	switch kind := line.Get("type").Str; {
	case line.Get("isSidechain").Bool(), line.Get("isMeta").Bool():
	case line.Get("isApiErrorMessage").Bool() && claudeIsLimited(line):
		s.limited(at)
	case line.Get("isApiErrorMessage").Bool():
		s.turn(wire.Errored, "Its last request failed", at)
	case kind == "user" && strings.HasPrefix(content.Get("0.text").Str, "[Request interrupted by user"):
		s.turn(wire.Finished, "Interrupted", at)
	case kind == "user" && line.Get("rowSource").Str == "local" && strings.HasPrefix(content.Str, "<"):
		// It records one of the terminal's own commands, such as /compact, which starts no turn.
	case kind == "user":
		s.said("Owner", content.Str+content.Get(`#(type=="text").text`).Str)
		s.turn(wire.Working, "", at)
	case kind == "assistant":
		s.said("Agent", content.Get(`#(type=="text").text`).Str)
		for _, call := range content.Get(`#(type=="tool_use")#`).Array() {
			if slices.Contains([]string{"Edit", "Write", "MultiEdit"}, call.Get("name").Str) {
				s.edited(call.Get("input.file_path").Str)
			}
		}
		if line.Get("message.stop_reason").Str == "end_turn" {
			s.turn(wire.Finished, "", at)
		}
	}
}
