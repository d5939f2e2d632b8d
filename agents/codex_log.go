package agents

import (
	"cmp"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/helper/wire"
)

func (codexAdapter) Count(raw []byte, c *LogContext, found *Findings) bool {
	if !gjson.ValidBytes(raw) {
		return false
	}
	line := pick(parse(raw), "timestamp", "type", "payload")
	stamp, kind, payload := line[0], line[1].Str, line[2]
	switch kind {
	case "session_meta":
		c.readCodexMeta(payload)
	case "turn_context":
		turn := pick(payload, "model", "cwd")
		c.Model, c.Workspace = cmp.Or(text(turn[0]), c.Model), cmp.Or(text(turn[1]), c.Workspace)
	case "token_usage_record":
		record := pick(payload, "thread_id", "response_id", "model", "usage")
		c.Recorded, c.Model = true, cmp.Or(text(record[2]), c.Model)
		// The time is part of its identity, because a local provider may give every response one id.
		return c.codexAnswered(found, record[0].Str+record[1].Str+stamp.Str, timeOf(stamp), record[3])
	case "event_msg":
		switch event := pick(payload, "type", "info", "rate_limits"); event[0].Str {
		case "task_complete":
			if codexIsLimited(payload) {
				found.walled(timeOf(stamp), c.FullestReset)
			}
		case "token_count":
			c.readCodexWindows(found, timeOf(stamp), event[2])
			return c.Recorded || c.readCodexTotal(found, timeOf(stamp), event[1])
		}
	}
	return true
}

// readCodexMeta believes the first. A later one is a parent's, in a subagent's log or a fork's copied history.
func (c *LogContext) readCodexMeta(payload gjson.Result) {
	meta := pick(payload, "id", "cwd", "source", "session_id", "forked_from_id")
	if c.Conversation == "" {
		c.Conversation, c.Family, c.Workspace, c.Subagent = text(meta[0]), text(meta[0]), text(meta[1]), meta[2].IsObject()
		if c.Subagent {
			c.Conversation = cmp.Or(text(meta[3]), c.Conversation)
		}
	}
	if !c.Subagent {
		c.Family = cmp.Or(text(meta[4]), text(meta[0]))
	}
}

// readCodexTotal is for older logs, which have only a running total that repeats after a refusal or a compaction.
func (c *LogContext) readCodexTotal(found *Findings, at time.Time, info gjson.Result) bool {
	usage := pick(info, "total_token_usage", "last_token_usage")
	total := pick(usage[0], "total_tokens", "output_tokens")
	if !total[0].Exists() || total[0].Int() == c.LastTotal {
		return true
	}
	c.LastTotal = total[0].Int()
	return c.codexAnswered(found, c.Family+" "+total[0].Raw+" "+total[1].Raw, at, usage[1])
}

func (c *LogContext) codexAnswered(found *Findings, id string, at time.Time, usage gjson.Result) bool {
	n := pick(usage, "input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens", "reasoning_output_tokens")
	return found.answered(Response{
		ID: id, At: at, Conversation: c.Conversation, Workspace: c.Workspace, Model: c.Model,
		Tokens: wire.Tokens{Input: n[0].Int(), CachedInput: n[1].Int(), CacheWrite: n[2].Int(), Output: n[3].Int(), Reasoning: n[4].Int()},
	})
}

func codexIsLimited(payload gjson.Result) bool {
	return payload.Get("error.codex_error_info").Str == "usage_limit_exceeded"
}

func (c *LogContext) readCodexWindows(found *Findings, at time.Time, rateLimits gjson.Result) {
	limits, fullest := pick(rateLimits, "limit_id", "primary", "secondary"), -1.0
	for _, window := range limits[1:3] {
		w := pick(window, "used_percent", "window_minutes", "resets_at", "resets_in_seconds")
		if w[0].Type != gjson.Number {
			continue
		}
		reset := cmp.Or(w[2].Int(), at.Unix()+w[3].Int())
		found.read(wire.Window{Limit: cmp.Or(text(limits[0]), CodexName), Minutes: int(w[1].Int()), Percent: w[0].Num, ResetsAt: time.Unix(reset, 0), ObservedAt: at})
		if w[0].Num >= fullest {
			fullest, c.FullestReset = w[0].Num, reset
		}
	}
}

func (codexAdapter) Tell(raw []byte, s *Story) {
	line := pick(parse(raw), "timestamp", "payload")
	at, payload := timeOf(line[0]), line[1]
	switch payload.Get("type").Str {
	case "task_started":
		s.turn(wire.Working, "", at)
	case "turn_aborted":
		s.turn(wire.Finished, "Interrupted", at)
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
