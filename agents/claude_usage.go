package agents

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"

	"archipelago-terminal/helper/wire"
)

// shortestUniqueID is below the length of any vendor's message ids. Some relays give every answer one short id.
const shortestUniqueID = 20

// ClaudeContext is the part of a LogContext that only Claude Code's logs need.
type ClaudeContext struct {
	// Block identifies the last line that had a short id, and BlockID the response that it was part of.
	Block   string `json:"k,omitempty"`
	BlockID string `json:"ki,omitempty"`
}

func (claudeAdapter) Count(raw []byte, c *LogContext, found *Findings) bool {
	var outer [4]gjson.Result
	if !pickValid(raw, outer[:], "message", "requestId", "timestamp", "data") {
		return false
	}
	line := parse(raw)
	body, request, stamp := outer[0], outer[1].Str, outer[2]
	if progress := outer[3]; !body.Exists() && progress.IsObject() {
		// Some versions report a subagent's answer only inside a line of progress.
		inner := pick(progress.Get("message"), "message", "requestId")
		body, request = inner[0], inner[1].Str
	}
	message := pick(body, "id", "model", "usage")
	id, model, usage := message[0].Str, message[1], message[2]
	if !usage.IsObject() {
		return true
	}
	if c.Conversation == "" {
		session := pick(line, "sessionId", "cwd", "isSidechain")
		c.Conversation, c.Workspace, c.Subagent = text(session[0]), text(session[1]), session[2].Bool()
	}
	at := timeOf(stamp)
	if model.Str == "<synthetic>" {
		if claudeIsLimited(line) {
			found.walled(at, line.Get("quotaLimits.resetsAt").Int())
		}
		return true
	}

	c.Model = keepText(c.Model, model)
	r := Response{At: at, Conversation: c.Conversation, Workspace: c.Workspace, Model: c.Model}
	iterations := r.readClaudeUsage(usage)
	former := id + " " + request
	if former == " " {
		former = line.Get("uuid").Str + at.String()
		r.ID = former
	} else {
		r.ID = c.identify(id, request, r)
	}
	if found.WantFormerIDs {
		found.FormerIDs = append(found.FormerIDs, former)
	}
	return found.answered(r) && found.answeredBeside(r, iterations)
}

// identify returns an id that every block and every copy of a response shares.
// It leaves out the request's id, which changes when a side question replays the history.
func (c *ClaudeContext) identify(id, request string, r Response) string {
	if len(id) >= shortestUniqueID {
		return ClaudeName + " " + id
	}
	byInput := fmt.Sprintln(ClaudeName, cmp.Or(id, request), r.Input, r.CachedInput, r.CacheWrite)
	block, blockID := id+" "+request, byInput
	if request == "" {
		block, blockID = byInput, fmt.Sprint(byInput, r.At.UnixMilli())
	}
	if block != c.Block {
		c.Block, c.BlockID = block, blockID
	}
	return c.BlockID
}

// readClaudeUsage fills in a response's counts, and returns the list of the model calls that it took.
func (r *Response) readClaudeUsage(usage gjson.Result) (iterations gjson.Result) {
	n := pick(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens",
		"output_tokens", "output_tokens_details", "cache_creation", "iterations")
	kept := pick(n[5], "ephemeral_5m_input_tokens", "ephemeral_1h_input_tokens")
	r.CacheWriteHour = kept[1].Int()
	cached, written := n[1].Int(), max(n[2].Int(), kept[0].Int()+r.CacheWriteHour)
	if n[2].Int() < 0 {
		written = n[2].Int() // So that the line is refused.
	}
	r.Tokens = wire.Tokens{
		Input: n[0].Int() + cached + written, CachedInput: cached, CacheWrite: written,
		Output: n[3].Int(), Reasoning: pick(n[4], "thinking_tokens")[0].Int(),
	}
	return n[6]
}

// answeredBeside takes the calls that a response's own counts leave out: an advisor's, and a compaction.
func (f *Findings) answeredBeside(main Response, iterations gjson.Result) bool {
	if !iterations.IsArray() {
		return true
	}
	for i, iteration := range iterations.Array() {
		about := pick(iteration, "type", "model")
		if kind := about[0].Str; kind != "advisor_message" && kind != "compaction" {
			continue
		}
		call := main
		call.ID, call.Model = fmt.Sprint(main.ID, " ", i), keepText(main.Model, about[1])
		call.readClaudeUsage(iteration)
		if !f.answered(call) {
			return false
		}
	}
	return true
}
