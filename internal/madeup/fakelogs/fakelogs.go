// Package fakelogs writes made-up agent histories in the agents' own formats, for the demo, tests and benchmarks.
package fakelogs

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
)

// History describes one. The same description gives the same files.
type History struct {
	Codex, Claude string // The config folders.
	Workspaces    []string
	Conversations int // Every third is Claude Code's.
	Days          int
	End           time.Time
	// Bulk is the bytes of instructions and tool output around each response. Real logs have about 25,000.
	Bulk int
}

// Write makes the files, and returns the true totals.
func (h History) Write() (totals wire.Tokens, err error) {
	for n := range h.Conversations {
		c := conversation{History: h, Rand: rand.New(rand.NewPCG(6, uint64(n)))}
		c.id = fmt.Sprintf("%08x-0000-7000-8000-%012x", n, c.Uint64()>>16)
		c.workspace = h.Workspaces[min(c.IntN(len(h.Workspaces)), c.IntN(len(h.Workspaces)))]
		c.at = h.End.Add(-time.Hour - time.Duration(c.Int64N(int64(h.Days)*int64(24*time.Hour)))).UTC()
		if n < 3 {
			c.at = h.End.Add(-time.Duration(10+n*50) * time.Minute).UTC() // Some work is recent.
		}
		path := c.writeCodex
		if n%3 == 2 {
			path = c.writeClaude
		}
		file := path()
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			return totals, err
		} else if err := os.WriteFile(file, c.log.Bytes(), 0o600); err != nil {
			return totals, err
		}
		totals.Add(c.totals)
	}
	return totals, nil
}

type conversation struct {
	History
	*rand.Rand
	id, workspace string
	at            time.Time
	log           bytes.Buffer
	totals        wire.Tokens
}

func (c *conversation) spend() wire.Tokens {
	input, output := 8000+c.Int64N(90000), 100+c.Int64N(3000)
	cached := input * (50 + c.Int64N(40)) / 100
	t := wire.Tokens{Input: input, CachedInput: cached, CacheWrite: input / 20, Output: output, Total: input + output}
	c.totals.Add(t)
	c.at = c.at.Add(time.Duration(3+c.IntN(15)) * time.Second)
	return t
}

func (c *conversation) bulk() string {
	const line = `\tif err := build(\"page\"); err != nil { return err } // ünï\n`
	return strings.Repeat(line, c.IntN(2*c.Bulk/len(line)+1))
}

func (c *conversation) stamp() string { return c.at.Format("2006-01-02T15:04:05.000Z") }

func codexUsage(t wire.Tokens) string {
	const usage = `{"input_tokens":%d,"cached_input_tokens":%d,"cache_write_input_tokens":%d,` +
		`"output_tokens":%d,"reasoning_output_tokens":0,"total_tokens":%d}`
	return fmt.Sprintf(usage, t.Input, t.CachedInput, t.CacheWrite, t.Output, t.Total)
}

// writeCodex leaves the usage records out of one log in five, as older versions did.
func (c *conversation) writeCodex() string {
	line := func(kind, payload string, args ...any) {
		fields := fmt.Sprintf(payload, args...)
		fmt.Fprintf(&c.log, `{"timestamp":%q,"type":%q,"payload":{%s}}`+"\n", c.stamp(), kind, fields)
	}
	path := filepath.Join(c.Codex, "sessions", c.at.Format("2006/01/02/rollout-2006-01-02T15-04-05-")+c.id+".jsonl")
	model, recorded := []string{"gpt-5-codex", "gpt-5-codex", "gpt-6.3-astra"}[c.IntN(3)], c.IntN(5) > 0
	const meta = `"id":%q,"timestamp":%q,"cwd":%q,"source":"cli","base_instructions":{"text":"%s"}`
	line("session_meta", meta, c.id, c.stamp(), c.workspace, c.bulk())
	for response := range 3 + c.IntN(24) {
		line("turn_context", `"cwd":%q,"model":%q`, c.workspace, model)
		line("response_item", `"type":"function_call_output","output":"%s"`, c.bulk())
		spent := codexUsage(c.spend())
		if recorded {
			const record = `"thread_id":%q,"response_id":"resp_%s_%d","model":%q,"usage":%s`
			line("token_usage_record", record, c.id, c.id, response, model, spent)
		}
		const count = `"type":"token_count","info":{"total_token_usage":%s,"last_token_usage":%s},` +
			`"rate_limits":{"limit_id":"codex",` +
			`"primary":{"used_percent":68,"window_minutes":300,"resets_at":%d},` +
			`"secondary":{"used_percent":41,"window_minutes":10080,"resets_at":%d}}`
		line("event_msg", count,
			codexUsage(c.totals), spent, c.End.Add(130*time.Minute).Unix(), c.End.Add(70*time.Hour).Unix())
	}
	return path
}

// writeClaude repeats each response's usage on two lines, as Claude Code does for each block of it.
func (c *conversation) writeClaude() string {
	line := func(kind, message string, n int) {
		const entry = `{"isSidechain":false,"message":{%s},"requestId":"req_%s_%d","type":%q,` +
			`"timestamp":%q,"cwd":%q,"sessionId":%[2]q,"version":"2.1.358"}` + "\n"
		fmt.Fprintf(&c.log, entry, message, c.id, n, kind, c.stamp(), c.workspace)
	}
	for response := range 3 + c.IntN(24) {
		line("user", fmt.Sprintf(`"role":"user","content":[{"type":"tool_result","content":"%s"}]`, c.bulk()), response)
		t := c.spend()
		for range 2 {
			const answer = `"id":"msg_%s_%d","role":"assistant","model":"claude-sonnet-4-5",` +
				`"content":[{"type":"text","text":"Done."}],"usage":{"input_tokens":%d,` +
				`"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d}`
			uncached := t.Input - t.CachedInput - t.CacheWrite
			message := fmt.Sprintf(answer, c.id, response, uncached, t.CacheWrite, t.CachedInput, t.Output)
			line("assistant", message, response)
		}
	}
	return filepath.Join(c.Claude, "projects", strings.ReplaceAll(c.workspace, "/", "-"), c.id+".jsonl")
}
