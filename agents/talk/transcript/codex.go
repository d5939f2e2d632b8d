package transcript

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"archipelago-terminal/api/wire"
)

// codexFormat reads a rollout, in which each line stands alone.
type codexFormat struct{}

func (codexFormat) unfinished() int64 { return 0 }

func (codexFormat) turnOf(line logLine) string { return gjson.Get(line.text, "payload.turn_id").Str }

func (codexFormat) read(line logLine) []entry {
	kind := gjson.Get(line.head(), "payload.type").Str
	switch kind {
	case "item_completed", "task_complete", "turn_aborted", "user_message", "agent_message":
		if gjson.Get(line.head(), "type").Str != "event_msg" {
			return nil
		}
	case "function_call", "custom_tool_call":
		if !strings.Contains(line.text, "update_plan") {
			return nil
		}
	default:
		return nil
	}
	line, whole := line.whole()
	e := lineEntry(line)
	if line.tooLarge {
		return e.notice(tooLargeNotice)
	} else if !whole {
		return nil
	}

	payload := gjson.Get(line.text, "payload")
	e.turn = payload.Get("turn_id").Str
	switch kind {
	case "turn_aborted":
		return e.notice(stoppedNotice)
	case "task_complete":
		if !payload.Get("error").IsObject() {
			return nil
		}
		return failure(e.notice(cmp.Or(payload.Get("error.message").Str, "The turn failed.")))
	case "item_completed":
		item := payload.Get("item")
		e.id = cmp.Or(item.Get("id").Str, e.id)
		e.build = func() wire.Message { return codexMessage(item) }
	case "user_message": // Versions before items wrote this and the next.
		e.build = func() wire.Message { return Prompt(payload.Get("message").Str, nil) }
	case "agent_message":
		e.build = func() wire.Message { return Reply(payload.Get("message").Str) }
	default:
		e.id = cmp.Or(payload.Get("call_id").Str, e.id)
		e.build = func() wire.Message { return codexPlan(payload) }
	}
	return []entry{e}
}

// failure marks a notice as the reason why a turn failed.
func failure(notice []entry) []entry {
	build := notice[0].build
	notice[0].sources = append(notice[0].sources, "false")
	notice[0].build = func() wire.Message {
		message := build()
		message.State, message.Status = wire.Faulted, statusWords[wire.Faulted]
		return message
	}
	return notice
}

// planField matches a step's words or its status, in JavaScript or in JSON.
var planField = sync.OnceValue(func() *regexp.Regexp {
	const text = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
	return regexp.MustCompile(`\b(step|status|explanation)["']?\s*:\s*(` + text + `)`)
})

// codexPlan reads a call of update_plan. Most models make it from a script, and a rollout has only the script.
func codexPlan(call gjson.Result) wire.Message {
	_, arguments, _ := strings.Cut(call.Get("input").Str, "tools.update_plan(")
	arguments, _, _ = strings.Cut(arguments, "await tools.")
	if call.Get("name").Str == "update_plan" {
		arguments = call.Get("arguments").Str
	}
	var note string
	var steps []Step
	var next Step
	for _, field := range planField().FindAllStringSubmatch(arguments, -1) {
		value := strings.ReplaceAll(field[2][1:len(field[2])-1], `\'`, "'")
		if field[2][0] == '"' {
			value = gjson.Parse(`"` + value + `"`).Str
		}
		switch field[1] {
		case "explanation":
			note = value
		case "step":
			next.Text = value
		case "status":
			next.Status = value
		}
		if next.Text != "" && next.Status != "" {
			steps = append(steps, next)
			next = Step{}
		}
	}
	return Plan(note, steps)
}
