package agents

import (
	"slices"

	"github.com/tidwall/gjson"

	"archipelago-terminal/helper/wire"
)

func (claudeAdapter) Count(raw []byte, c *LogContext, found *Findings) bool {
	if !gjson.ValidBytes(raw) {
		return false
	}
	line := parse(raw)
	outer := pick(line, "message", "requestId", "timestamp")
	message := pick(outer[0], "id", "model", "usage")
	if !message[2].Exists() {
		return true
	}
	if c.Conversation == "" {
		c.Conversation, c.Workspace, c.Subagent = text(line.Get("sessionId")), text(line.Get("cwd")), line.Get("isSidechain").Bool()
	}
	r := Response{ID: message[0].Str + " " + outer[1].Str, At: timeOf(outer[2]), Conversation: c.Conversation, Workspace: c.Workspace, Model: text(message[1])}
	if r.ID == " " {
		r.ID = line.Get("uuid").Str + r.At.String()
	}
	if r.Model == "<synthetic>" {
		if claudeIsLimited(line) {
			found.walled(r.At, line.Get("quotaLimits.resetsAt").Int())
		}
		return true
	}
	n := pick(message[2], "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens", "output_tokens_details")
	r.Tokens = wire.Tokens{
		Input: n[0].Int() + n[1].Int() + n[2].Int(), CachedInput: n[1].Int(), CacheWrite: n[2].Int(), Output: n[3].Int(), Reasoning: n[4].Get("thinking_tokens").Int(),
	}
	return found.answered(r)
}

// claudeIsLimited tells a spent allowance from a passing 429, which has no quota beside it.
func claudeIsLimited(line gjson.Result) bool {
	return line.Get("apiError").Str == "usage_limit_reached" || line.Get("quotaLimits.status").Str == "rejected"
}

func (claudeAdapter) Tell(raw []byte, s *Story) {
	line := parse(raw)
	content, at := line.Get("message.content"), timeOf(line.Get("timestamp"))
	switch kind := line.Get("type").Str; {
	case line.Get("isSidechain").Bool(), line.Get("isMeta").Bool():
	case line.Get("isApiErrorMessage").Bool() && claudeIsLimited(line):
		s.limited(at)
	case line.Get("isApiErrorMessage").Bool():
		s.turn(wire.Errored, "Its last request failed", at)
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
