package agents

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const promptRunes = 120

// Turn is the latest turn that a log shows. Ended is zero while it runs.
type Turn struct {
	Began, Ended time.Time
	Prompt       string // Its first line, with what looks like a secret removed.

	promptID string
}

func (t *Turn) prompted(prompt string) {
	if t.Prompt == "" {
		first, _, _ := strings.Cut(strings.TrimSpace(prompt), "\n")
		t.Prompt = fmt.Sprintf("%.*s", promptRunes, Scrub(strings.TrimSpace(first)))
	}
}

func (t *Turn) end(at time.Time) {
	if t.Ended.IsZero() && !t.Began.IsZero() {
		t.Ended = at
	}
}

func (t *Turn) readCodex(payload gjson.Result, at time.Time) {
	switch payload.Get("type").Str {
	case "task_started":
		*t = Turn{Began: at}
	case "task_complete", "turn_aborted":
		t.end(at)
	case "item_completed":
		if payload.Get("item.type").Str == "UserMessage" {
			t.prompted(payload.Get("item.content.#(text).text").Str)
		}
	}
}

// claudeAsides start the lines in which Claude Code logs what the owner did without the model, such as /clear.
var claudeAsides = []string{"<command-name>", "<local-command-", "<bash-input>", "<bash-stdout>", "<bash-stderr>"}

func (t *Turn) readClaude(line gjson.Result, at time.Time) {
	if line.Get("isSidechain").Bool() || line.Get("isMeta").Bool() || line.Get("isCompactSummary").Bool() {
		return
	}
	content := line.Get("message.content")
	switch line.Get("type").Str {
	case "user":
		said := content.Str + content.Get(`#(type=="text").text`).Str
		id := line.Get("promptId").Str
		switch {
		case strings.HasPrefix(said, "[Request interrupted"):
			t.end(at)
		case content.Get(`#(type=="tool_result")`).Exists():
		case slices.ContainsFunc(claudeAsides, func(aside string) bool { return strings.HasPrefix(said, aside) }):
		case !t.Ended.IsZero() || t.Began.IsZero() || id != t.promptID:
			*t = Turn{Began: at, promptID: strings.Clone(id)}
			t.prompted(said)
		}
	case "assistant":
		if content.Get(`#(type=="tool_use")`).Exists() && (t.Began.IsZero() || !t.Ended.IsZero()) {
			*t = Turn{Began: at} // It goes on unprompted, as when a hook of the owner's has sent it back to work.
		}
		if line.Get("message.stop_reason").Str == "end_turn" || line.Get("isApiErrorMessage").Bool() {
			t.end(at)
		}
	}
}
