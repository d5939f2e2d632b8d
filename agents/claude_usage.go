package agents

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"

	"archipelago-terminal/agents/internal/jsonline"
	"archipelago-terminal/api/wire"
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
	return countLine(raw, func(line jsonline.Value) bool { return c.readClaudeLine(found, line) })
}

func (c *LogContext) readClaudeLine(found *Findings, line jsonline.Value) bool {
	entry := line
	if !line.Get("message").IsObject() {
		// Some versions report a subagent's answer only inside a line of progress.
		entry = line.Get("data").Get("message")
	}
	message := entry.Get("message")
	model, usage := message.Get("model"), message.Get("usage")
	if !usage.IsObject() {
		return true
	}
	if c.Conversation == "" {
		c.Conversation, c.Workspace = copyText(line.Get("sessionId")), copyText(line.Get("cwd"))
		c.Subagent = line.Get("isSidechain").Raw() == "true"
	}
	at := stampOf(line)
	if model.Text() == "<synthetic>" {
		if claudeIsLimited(gjson.Parse(line.Raw())) {
			found.refused(at, line.Get("quotaLimits").Get("resetsAt").Int())
		}
		return true
	}

	c.Model = keepText(c.Model, model)
	r := Response{At: at, Conversation: c.Conversation, Workspace: c.Workspace, Model: c.Model}
	r.readClaudeUsage(usage)
	id, request := message.Get("id").Text(), entry.Get("requestId").Text()
	anonymous := id == "" && request == ""
	if anonymous {
		r.ID = line.Get("uuid").Text() + at.String()
	} else {
		r.ID = c.identify(id, request, r)
	}
	if found.WantFormerIDs && anonymous {
		found.FormerIDs = append(found.FormerIDs, r.ID)
	} else if found.WantFormerIDs {
		found.FormerIDs = append(found.FormerIDs, id+" "+request)
	}
	return found.answered(r) && found.answeredBeside(r, usage.Get("iterations"))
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

// readClaudeUsage fills in a response's counts. Claude Code's own count of input leaves out the cache.
func (r *Response) readClaudeUsage(usage jsonline.Value) {
	cached := usage.Get("cache_read_input_tokens").Int()
	byLife := usage.Get("cache_creation")
	hour := byLife.Get("ephemeral_1h_input_tokens").Int()
	written := usage.Get("cache_creation_input_tokens").Int()
	if written == 0 {
		written = hour + byLife.Get("ephemeral_5m_input_tokens").Int()
	}
	r.CacheWriteHour = min(hour, written)
	r.Tokens = wire.Tokens{
		Input:       usage.Get("input_tokens").Int() + cached + written,
		CachedInput: cached,
		CacheWrite:  written,
		Output:      usage.Get("output_tokens").Int(),
		Reasoning:   usage.Get("output_tokens_details").Get("thinking_tokens").Int(),
	}
}

// answeredBeside takes the calls that a response's own counts leave out: an advisor's, and a compaction.
func (f *Findings) answeredBeside(main Response, iterations jsonline.Value) bool {
	for i, iteration := range iterations.Items() {
		if kind := iteration.Get("type").Text(); kind != "advisor_message" && kind != "compaction" {
			continue
		}
		call := main
		call.ID = fmt.Sprint(main.ID, " ", i)
		call.Model = keepText(main.Model, iteration.Get("model"))
		call.readClaudeUsage(iteration)
		if !f.answered(call) {
			return false
		}
	}
	return true
}
