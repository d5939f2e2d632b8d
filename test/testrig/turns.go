package testrig

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// Step is the model's answer to one of Codex's requests. One of Script, Tool and Text is set.
type Step struct {
	Script string // JavaScript that calls Codex's tools, such as Shell returns.
	// Tool is called directly, with Arguments as its JSON.
	Tool, Arguments string
	Text            string // It ends the turn.
	// Until holds the step back until it is closed. The first half of Text is streamed before that.
	Until <-chan struct{}
}

// On has the model answer Codex with these steps, one for each request, whenever the owner's
// latest prompt holds the words. After the last step it says ModelAnswer.
func (m *Model) On(words string, steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.turns == nil {
		m.turns = map[string][]Step{}
	}
	m.turns[words] = steps
}

// Escalate is the step that asks to run a command outside the sandbox.
func Escalate(command, why string) Step {
	const call = `text(await tools.exec_command({cmd:%s,login:false,` +
		`sandbox_permissions:"require_escalated",justification:%s}));`
	return Step{Script: "// @exec: {\"yield_time_ms\": 600000}\n" + fmt.Sprintf(call, quote(command), quote(why))}
}

// Patch is the step that edits files. The body is what stands between "Begin Patch" and "End Patch".
// Codex asks first if its sandbox is read-only.
func Patch(body string) Step {
	patch := quote("*** Begin Patch\n" + body + "\n*** End Patch")
	return Step{Script: "// @exec: {\"yield_time_ms\": 600000}\ntext(await tools.apply_patch(" + patch + "));"}
}

// Question is the step by which Codex's default model asks, without waiting for the answer.
func Question(title string, options ...string) Step {
	arguments := fmt.Sprintf(`{"questions":[{"title":%s,"options":%s}]}`, quote(title), quote(options))
	return Step{Tool: "request_user_input_async", Arguments: arguments}
}

func quote(value any) string {
	text, _ := json.Marshal(value) // It is a string, or several.
	return string(text)
}

// stepFor finds the step for a request. Codex's request for a title has none.
func (m *Model) stepFor(body string) (Step, bool) {
	if gjson.Get(body, "text.format").Exists() {
		return Step{}, false
	}
	prompt := ""
	done := 0
	for _, item := range gjson.Get(body, "input").Array() {
		if item.Get("role").Str == "user" {
			prompt = item.Get("content.#.text").Raw
			done = 0
		} else if strings.HasSuffix(item.Get("type").Str, "_call_output") {
			done++
		}
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	for words, steps := range m.turns {
		if strings.Contains(prompt, words) && done < len(steps) {
			return steps[done], true
		}
	}
	return Step{}, false
}

// begin streams what comes before a step's finished item, and returns that item.
func (s Step) begin(w http.ResponseWriter, r *http.Request, id int) string {
	message := func(text string) string {
		const item = `{"type":"message","id":"msg_%d","role":"assistant","content":[{"type":"output_text","text":%s}]}`
		return fmt.Sprintf(item, id, quote(text))
	}
	stream := func(text []rune) {
		if len(text) > 0 {
			fmt.Fprintf(w, "data: {\"type\":\"response.output_text.delta\",\"delta\":%s}\n\n", quote(string(text)))
		}
	}

	text := []rune(s.Text)
	if s.Text != "" {
		fmt.Fprintf(w, "data: {\"type\":\"response.output_item.added\",\"item\":%s}\n\n", message(""))
	}
	stream(text[:len(text)/2])
	if s.Until != nil {
		_ = http.NewResponseController(w).Flush() // Codex may have hung up.
		select {
		case <-s.Until:
		case <-r.Context().Done():
		}
	}
	stream(text[len(text)/2:])

	switch {
	case s.Script != "":
		return fmt.Sprintf(`{"type":"custom_tool_call","call_id":"c%d","name":"exec","input":%s}`, id, quote(s.Script))
	case s.Tool != "":
		const call = `{"type":"function_call","call_id":"c%d","name":%q,"arguments":%s}`
		return fmt.Sprintf(call, id, s.Tool, quote(s.Arguments))
	}
	return message(s.Text)
}
