package testrig

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
)

// What the mock says.
const (
	ModelAnswer = "The tide is in."
	DeviceCode  = "TIDE-40404"
)

// Model stands in for both vendors' model APIs, and for the service that signs Codex in.
type Model struct {
	// Approved is set once the owner has entered the device code.
	Approved atomic.Bool

	// Percent is how much of the five-hour allowance the model reports as used.
	Percent atomic.Int32

	held    sync.RWMutex
	refused sync.Map // A status, by key.

	pendingCalls sync.Map // The calls of UseOn, by their words.

	mu       sync.Mutex
	requests []string
	act      func(key, prompt string) string
	use      func(prompt string) []Tool
	turns    map[string][]Step
}

// ModelConfig has Codex ask the mock, on port 18080 of its own loopback. Its sandbox is kept out of /tmp,
// where it would put an empty .git, which other tests' agents would take for their repository.
const ModelConfig = `model_provider = "mock"
analytics = { enabled = false }
sandbox_workspace_write = { exclude_slash_tmp = true }

[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:18080/v1"
wire_api = "responses"
requires_openai_auth = true
`

// InstallCodex gives the home the real Codex, signed out and configured for a mock.
func (h *Home) InstallCodex() *Model {
	h.t.Helper()
	h.Write(".codex/config.toml", ModelConfig)
	return h.installAgent("codex", Codex(h.t))
}

// PrependPath puts a folder first for the helper, and for login shells.
func (h *Home) PrependPath(dir string) {
	for _, entry := range h.env {
		if path, found := strings.CutPrefix(entry, "PATH="); found {
			defer h.Setenv("PATH", dir+":"+path)
		}
	}
	profile, _ := os.ReadFile(filepath.Join(h.Dir, ".bash_profile"))
	h.Write(".bash_profile", fmt.Sprintf("%sPATH=%q:$PATH\n", profile, dir))
}

// Heard reports whether a request to the model held every one of these texts, in its key or its body.
func (m *Model) Heard(texts ...string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, request := range m.requests {
		all := true
		for _, text := range texts {
			all = all && strings.Contains(request, text)
		}
		if all {
			return nil
		}
	}
	return fmt.Errorf("none of %d requests to the model held %q", len(m.requests), texts)
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const account = `{"email":"owner@example.org",` +
		`"https://api.openai.com/auth":{"chatgpt_plan_type":"plus","chatgpt_account_id":"a"}}`
	claims := base64.RawURLEncoding.EncodeToString([]byte(account))
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/usercode"):
		fmt.Fprintf(w, `{"device_auth_id":"d","user_code":%q,"interval":"1"}`, DeviceCode)
	case strings.HasSuffix(path, "/deviceauth/token") && m.Approved.Load():
		fmt.Fprint(w, `{"authorization_code":"c","code_challenge":"c","code_verifier":"v"}`)
	case strings.HasSuffix(path, "/oauth/token"):
		fmt.Fprintf(w, `{"id_token":"e30.%s.c2ln","access_token":"e30.%[1]s.c2ln","refresh_token":"fake"}`, claims)
	case path == "/v1/responses":
		m.respond(w, r)
	case strings.HasSuffix(path, "/wham/usage"):
		m.reportAllowance(w)
	case strings.HasSuffix(path, "/wham/accounts/check"):
		fmt.Fprint(w, `{"accounts":[{"id":"a","workspace_backend_origin":"https://chatgpt.com",`+
			`"account_routing_override":"NO_CONSTRAINT"}]}`)
	case path == "/v1/messages":
		m.message(w, r)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

func (m *Model) reportAllowance(w http.ResponseWriter) {
	fmt.Fprintf(w, `{"plan_type":"plus","rate_limit":{"allowed":true,"limit_reached":false,"primary_window":`+
		`{"used_percent":%d,"limit_window_seconds":18000,"reset_after_seconds":3600,"reset_at":%d}}}`,
		m.Percent.Load(), time.Now().Add(time.Hour).Unix())
}

// Hold keeps the model from answering until release is called.
func (m *Model) Hold() (release func()) {
	m.held.Lock()
	return m.held.Unlock
}

// Refuse has the model answer a key with a status. 429 is a spent allowance.
func (m *Model) Refuse(key string, status int) { m.refused.Store("Bearer "+key, status) }

// Requests counts those that the model has had.
func (m *Model) Requests() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.requests)
}

// Act has the model answer the first request of each conversation with the JavaScript that script returns.
func (m *Model) Act(script func(key, prompt string) string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.act = script
}

// Shell returns the JavaScript by which the model runs a command.
func Shell(command string) string {
	return fmt.Sprintf("text(await tools.exec_command({cmd:%q,login:false}));", command)
}

// LongShell is Shell for a command that may take minutes.
func LongShell(command string) string {
	return fmt.Sprintf(`// @exec: {"yield_time_ms": 600000}
let step = await tools.exec_command({cmd:%q,login:false});
text(step.output);
while (step.session_id) {
  step = await tools.write_stdin({session_id:step.session_id,chars:""});
  text(step.output);
}`, command)
}

// Results returns what the agent's tools gave back, as the latest request with tools has it.
func (m *Model) Results() (results string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, request := range m.requests {
		body := request[max(strings.IndexByte(request, '{'), 0):]
		found := gjson.Get(body, `input.#(type=="custom_tool_call_output")#.output`).Array()
		found = append(found, gjson.Get(body, `messages.#.content.#(type=="tool_result")#.content|@flatten`).Array()...)
		if len(found) > 0 {
			results = fmt.Sprint(found)
		}
	}
	return results
}

// toolCalls are what the model does, once, for a prompt that holds the key.
var toolCalls = map[string]string{
	"please escalate": `await tools.exec_command(` +
		`{cmd:'true',sandbox_permissions:'require_escalated',justification:'May I?'})`,
	"please edit": `await tools.apply_patch('*** Begin Patch\n*** Add File: tide.txt\n+in\n*** End Patch')`,
}

func (m *Model) respond(w http.ResponseWriter, r *http.Request) {
	raw, _ := io.ReadAll(r.Body)
	body, key := string(raw), r.Header.Get("Authorization")
	m.mu.Lock()
	m.requests = append(m.requests, key+body)
	id, act := len(m.requests), m.act
	m.mu.Unlock()
	m.held.RLock()
	defer m.held.RUnlock()
	reset := time.Now().Truncate(24 * time.Hour).Add(50 * time.Hour).Unix()
	allowance := map[string]any{"used-percent": m.Percent.Load(), "window-minutes": 300, "reset-at": reset}
	for name, value := range allowance {
		w.Header().Set("x-codex-primary-"+name, fmt.Sprint(value))
	}
	if status, refused := m.refused.Load(key); refused {
		w.WriteHeader(status.(int))
		kind := "invalid"
		if status == http.StatusTooManyRequests {
			kind = "usage_limit_reached"
		}
		fmt.Fprintf(w, `{"error":{"type":%q,"resets_at":%d}}`, kind, reset)
		return
	}
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"` + ModelAnswer + `"}]}`
	calls := toolCalls
	if act != nil && !strings.Contains(body, `"type":"custom_tool_call_output"`) {
		calls = map[string]string{"": act(strings.TrimPrefix(key, "Bearer "), body)}
	}
	for words, script := range calls {
		if strings.Contains(body, words) && !strings.Contains(body, `"type":"custom_tool_call_output"`) {
			item = fmt.Sprintf(`{"type":"custom_tool_call","call_id":"c%d","name":"exec","input":%q}`, id, script)
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: {\"type\":\"response.created\",\"response\":{\"id\":\"r%d\"}}\n\n", id)
	if step, scripted := m.stepFor(body); scripted {
		item = step.begin(w, r, id)
	}
	const usage = `{"input_tokens":9,"output_tokens":4,"total_tokens":13}`
	for _, event := range []string{
		`"response.output_item.done","item":` + item,
		fmt.Sprintf(`"response.completed","response":{"id":"r%d","usage":%s}`, id, usage),
	} {
		fmt.Fprintf(w, "data: {\"type\":%s}\n\n", event)
	}
}
