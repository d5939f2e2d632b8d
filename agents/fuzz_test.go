package agents

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
)

// stamped begins a line of a log.
const stamped = `{"timestamp":"2026-01-02T03:04:05Z",`

var sampleLines = []string{
	stamped + `"type":"session_meta",` +
		`"payload":{"id":"a","cwd":"/w","source":{},"session_id":"b","forked_from_id":"c"}}`,
	stamped + `"type":"token_usage_record","payload":{"thread_id":"a","response_id":"r",` +
		`"usage":{"input_tokens":9,"cached_input_tokens":4,"output_tokens":2}}}`,
	stamped + `"type":"event_msg","payload":{"type":"token_count",` +
		`"info":{"total_token_usage":{"total_tokens":5},"last_token_usage":{"input_tokens":3}},` +
		`"rate_limits":{"primary":{"used_percent":68,"window_minutes":300,"resets_at":1767323045},` +
		`"secondary":{"used_percent":1e2,"resets_in_seconds":60}}}}`,
	stamped + `"type":"event_msg",` +
		`"payload":{"type":"task_complete","error":{"codex_error_info":"usage_limit_exceeded"}}}`,
	`{"payload":{"type":"item_completed",` +
		`"item":{"type":"UserMessage","content":[{"text":"token=abcdef123"}],"changes":{"a":1}}}}`,
	`{"type":"assistant","timestamp":"2026-01-02T03:04:05Z","requestId":"q",` +
		`"message":{"id":"m","content":[{"type":"text","text":"Done."}],` +
		`"usage":{"input_tokens":1,"cache_read_input_tokens":2,"cache_creation_input_tokens":3,"output_tokens":4}}}`,
	stamped + `"message":{"model":"<synthetic>","usage":{}},` +
		`"quotaLimits":{"status":"rejected","resetsAt":1767423045}}`,
	stamped + `"type":"event_msg","payload":{"type":"token_count",` +
		`"rate_limits":{"primary":{"used_percent":1,"resets_at":1767323045000},"secondary":{"used_percent":1e999}}}}`,
	stamped + `"message":{"usage":{"input_tokens":9,"cache_read_input_tokens":-2,` +
		`"output_tokens":9223372036854775807}}}`,
	`{"type":"turn.failed","error":{"message":"usage limit"}}`,
	`{"rate_limits":{"five_hour":{"used_percentage":12.5,"resets_at":1767423045}}}`,
}

// FuzzLog wants figures that can be stored and shown, and the same ones wherever a log was cut while it was written.
func FuzzLog(f *testing.F) {
	for i, line := range sampleLines {
		f.Add([]byte(line+"\r\n"+strings.Join(sampleLines[:i], "\n")), uint(40*i))
	}
	f.Fuzz(func(t *testing.T, log []byte, cut uint) {
		log = append(slices.Clone(log), '\n')
		for _, adapter := range []Adapter{codexAdapter{}, claudeAdapter{}} {
			count := func(ends ...int) (found Findings) {
				var context LogContext
				var done int64
				take := func(line []byte) bool { return adapter.Count(line, &context, &found) }
				for _, end := range ends {
					read, _, _ := new(LineReader).Read(bytes.NewReader(log[done:end]), adapter.Describe().Bulk, take)
					done += read
				}
				if done != int64(len(log)) {
					t.Errorf("%d of %d bytes were read", done, len(log))
				}
				return found
			}
			whole := count(len(log))
			checkFindings(t, whole)
			// Only a line that is JSON throughout says the same when its end is missing.
			at := int(cut % uint(len(log)))
			lineStart := bytes.LastIndexByte(log[:at], '\n') + 1
			lineEnd := at + bytes.IndexByte(log[at:], '\n')
			if json.Valid(log[lineStart:lineEnd]) {
				if resumed := count(at, len(log)); !reflect.DeepEqual(whole, resumed) {
					t.Errorf("read at once: %+v\nin two parts: %+v", whole, resumed)
				}
			}
			for line := range bytes.Lines(log) {
				adapter.Tell(line, new(Story))
				adapter.Narrate(line, new(Report))
				checkFindings(t, Findings{Windows: ReadHook(line).Windows})
			}
		}
	})
}

func checkFindings(t *testing.T, found Findings) {
	if _, err := json.Marshal(found); err != nil {
		t.Errorf("%+v cannot be sent to a client: %v", found, err)
	}
	for _, r := range found.Responses {
		counts := []int64{r.Input, r.CachedInput, r.CacheWrite, r.Output, r.Reasoning}
		if slices.Min(counts) < 0 || slices.Max(counts) > 1<<40 {
			t.Errorf("%+v would spoil every sum that it is in", r.Tokens)
		}
	}
}

// FuzzOutput covers what is read from an agent's terminal, its tool calls and its prose.
func FuzzOutput(f *testing.F) {
	f.Add("a\x1b]7501;state=working:app=codex\x1b\\\x1b]7501;state=blocked\a", uint8(3))
	f.Add(`{"tool_name":"apply_patch","cwd":"/w","tool_input":{"command":"*** Add File: a\n*** Move to: b"}}`, uint8(0))
	f.Add("Bearer abc0123456789 API_KEY='a b' https://me:pw@host "+
		"sk-0123456789 eyJ0123456789.a -----BEGIN PRIVATE KEY-----", uint8(9))
	f.Fuzz(func(t *testing.T, output string, size uint8) {
		statuses := func(size int) (found []wire.Attention) {
			scanner := StatusScanner{Found: func(s Signal) { found = append(found, s.Attention) }}
			for part := range slices.Chunk([]byte(output), size) {
				_, _ = scanner.Write(part)
			}
			return found
		}
		if whole, split := statuses(len(output)+1), statuses(int(size)+1); !slices.Equal(whole, split) {
			t.Errorf("at once: %v, in parts: %v", whole, split)
		}
		if _, _, understood := Writes([]byte(output)); understood && !strings.Contains(output, "{") {
			t.Error("a call that is no object was understood")
		}
		scrubbed := Scrub(output)
		if _, left := FindCredential(scrubbed); left {
			t.Errorf("a secret is left in %q", scrubbed)
		}
	})
}
