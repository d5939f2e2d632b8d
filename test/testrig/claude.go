package testrig

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// ClaudeKey is the token with which InstallClaude signs in.
const ClaudeKey = "fake-claude-token"

const (
	claudeSettings = `{"env": {"ANTHROPIC_BASE_URL": "http://127.0.0.1:18080",
  "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "CLAUDE_CODE_MAX_RETRIES": "0"}}`
	claudeSignIn = `{"claudeAiOauth": {"accessToken": "` + ClaudeKey + `", "refreshToken": "fake",
  "expiresAt": 4102444800000, "scopes": ["user:inference"], "subscriptionType": "pro"}}`
)

// Claude returns the pinned Claude Code binary.
func Claude(t testing.TB) string {
	t.Helper()
	return Need(t, filepath.Join(Root(), ".tools", "claude", "current", "claude"))
}

// InstallClaude gives the home the real Claude Code, signed in with ClaudeKey and configured for a mock.
// Each of the mock's answers counts 13 tokens.
func (h *Home) InstallClaude() *Model {
	h.t.Helper()
	h.Write(".claude/settings.json", claudeSettings)
	h.Write(".claude/.credentials.json", claudeSignIn)
	h.Write(".claude.json", `{"hasCompletedOnboarding": true, "theme": "dark"}`)
	return h.installAgent("claude", Claude(h.t))
}

// Tool is a call of one of Claude Code's tools.
type Tool struct {
	Name  string
	Input map[string]any
}

// Bash returns the call by which Claude Code runs a command.
func Bash(command string) Tool {
	return Tool{Name: "Bash", Input: map[string]any{"command": command, "timeout": 600_000}}
}

// Use has the model answer Claude Code with the calls that script returns, one to a request, and then with words.
func (m *Model) Use(script func(prompt string) []Tool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.use = script
}

// UseOn has the model answer Claude Code with these calls, all at once, the first time that a request holds the words.
func (m *Model) UseOn(words string, calls ...Tool) {
	m.pendingCalls.Store(words, calls)
}

// callsFor returns the calls with which to answer a request, if any.
func (m *Model) callsFor(body string, use func(string) []Tool) (calls []Tool) {
	if gjson.Get(body, "tools.#").Int() == 0 {
		return nil
	}
	for words := range m.pendingCalls.Range {
		if strings.Contains(body, words.(string)) {
			pending, _ := m.pendingCalls.LoadAndDelete(words)
			calls, _ = pending.([]Tool)
			return calls
		}
	}
	if use != nil {
		calls = use(body)
	}
	done := min(strings.Count(body, `"type":"tool_result"`), len(calls))
	return calls[done:min(done+1, len(calls))]
}

// message answers a request to Anthropic's Messages API.
func (m *Model) message(w http.ResponseWriter, r *http.Request) {
	raw, _ := io.ReadAll(r.Body)
	body, key := string(raw), r.Header.Get("Authorization")
	m.mu.Lock()
	m.requests = append(m.requests, key+body)
	number, use := len(m.requests), m.use
	m.mu.Unlock()
	m.held.RLock()
	defer m.held.RUnlock()

	if status, refused := m.refused.Load(key); refused {
		refuseMessage(w, status.(int))
		return
	}
	calls := m.callsFor(body, use)

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Request-Id", fmt.Sprint("req_", number))
	send := func(event, fields string) {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", event, fields)
	}
	send("message_start", fmt.Sprintf(`,"message":{"id":"msg_%d","type":"message","role":"assistant","model":%q,`+
		`"content":[],"usage":{"input_tokens":9,"output_tokens":4}}`, number, gjson.Get(body, "model").Str))
	sendBlock := func(index int, block, delta string) {
		send("content_block_start", fmt.Sprintf(`,"index":%d,"content_block":%s`, index, block))
		send("content_block_delta", fmt.Sprintf(`,"index":%d,"delta":%s`, index, delta))
		send("content_block_stop", fmt.Sprintf(`,"index":%d`, index))
	}
	stop := "tool_use"
	if len(calls) == 0 {
		stop = "end_turn"
		sendBlock(0, `{"type":"text","text":""}`, fmt.Sprintf(`{"type":"text_delta","text":%q}`, ModelAnswer))
	}
	for i, call := range calls {
		block := fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d_%d","name":%q,"input":{}}`, number, i, call.Name)
		sendBlock(i, block, fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, quote(quote(call.Input))))
	}
	send("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},"usage":{"output_tokens":4}`, stop))
	send("message_stop", "")
}

func refuseMessage(w http.ResponseWriter, status int) {
	kind := "authentication_error"
	if status == http.StatusTooManyRequests {
		kind = "rate_limit_error"
		w.Header().Set("anthropic-ratelimit-unified-status", "rejected")
		w.Header().Set("anthropic-ratelimit-unified-representative-claim", "five_hour")
		w.Header().Set("anthropic-ratelimit-unified-reset", fmt.Sprint(time.Now().Add(2*time.Hour).Unix()))
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"type":"error","error":{"type":%q,"message":"The mock refuses this key."}}`, kind)
}
