package transcript

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

// claudeCall is Claude Code's use of a tool.
type claudeCall struct {
	block     gjson.Result
	resultRow gjson.Result // The line with its result, if there is one.
	mayRun    bool
}

func (c claudeCall) message() wire.Message {
	state, output := c.outcome()
	message := c.describe(state, output)
	if state == wire.Faulted && !c.resultRow.Exists() {
		message.Status = "Not finished"
	}
	return message
}

func (c claudeCall) outcome() (state wire.MessageState, output string) {
	var result gjson.Result
	for _, part := range c.resultRow.Get("message.content").Array() {
		if part.Get("tool_use_id").Str == c.block.Get("id").Str {
			result = part
		}
	}
	output = textOf(result.Get("content"))
	if reason, found := between(output, "tool_use_error"); found && result.Get("is_error").Bool() {
		output = reason
	}
	switch denial := c.resultRow.Get("toolDenialKind").Str; {
	case !result.Exists() && c.mayRun:
		return wire.InProgress, ""
	case denial == "user-rejected":
		return wire.Declined, "" // The rest is an instruction to the model.
	case denial != "":
		return wire.Declined, output
	case !result.Exists() || result.Get("is_error").Bool():
		return wire.Faulted, output
	}
	return wire.Succeeded, output
}

func (c claudeCall) describe(state wire.MessageState, output string) wire.Message {
	name, input := c.block.Get("name").Str, c.block.Get("input")
	plan := cmp.Or(c.resultRow.Get("toolUseResult.plan").Str, input.Get("plan").Str)
	worked := state == wire.Succeeded || state == wire.InProgress
	switch {
	case name == "Bash":
		first, rest, _ := strings.Cut(output, "\n")
		number, hasCode := strings.CutPrefix(first, "Exit code ")
		if code, err := strconv.Atoi(number); hasCode && err == nil && state == wire.Faulted {
			return Command(input.Get("command").Str, rest, state, &code)
		}
		return Command(input.Get("command").Str, output, state, nil)
	case name == "Edit" || name == "MultiEdit" || name == "Write":
		message := Edits([]wire.FileEdit{c.edit()}, state)
		if !worked {
			message.Output = markup.Output(output)
		}
		return message
	case name == "TodoWrite" && worked:
		return Plan("", stepsOf(input.Get("todos"), "content"))
	case name == "ExitPlanMode" && plan != "":
		return Plan(plan, nil)
	case name == "AskUserQuestion":
		return c.questions(state, output)
	case name == "Agent" && c.resultRow.Get("toolUseResult.isAsync").Bool():
		output = "" // It only tells the model how to reach the subagent.
	}
	return Tool(name+" "+gist(input), output, state)
}

// edit returns the change that was made, or else the one that was asked for.
func (c claudeCall) edit() wire.FileEdit {
	input := c.block.Get("input")
	file := input.Get("file_path").Str
	var hunks strings.Builder
	for _, hunk := range c.resultRow.Get("toolUseResult.structuredPatch").Array() {
		fmt.Fprintf(&hunks, "@@ -%d,%d +%d,%d @@\n", hunk.Get("oldStart").Int(), hunk.Get("oldLines").Int(),
			hunk.Get("newStart").Int(), hunk.Get("newLines").Int())
		for _, line := range hunk.Get("lines").Array() {
			hunks.WriteString(line.Str + "\n")
		}
	}
	switch {
	case hunks.Len() > 0:
		return markup.Edit(file, "Edit", hunks.String())
	case input.Get("content").Exists():
		return markup.Addition(file, input.Get("content").Str)
	}
	return ClaudeReplacements(input)
}

// ClaudeReplacements shows the input of Edit or MultiEdit without the file, and so without line numbers.
func ClaudeReplacements(input gjson.Result) wire.FileEdit {
	replacements := input.Get("edits").Array()
	if len(replacements) == 0 {
		replacements = []gjson.Result{input}
	}
	var hunks strings.Builder
	for _, replacement := range replacements {
		hunks.WriteString("@@\n")
		for _, side := range [][2]string{{"-", "old_string"}, {"+", "new_string"}} {
			for line := range strings.Lines(replacement.Get(side[1]).Str) {
				hunks.WriteString(side[0] + strings.TrimSuffix(line, "\n") + "\n")
			}
		}
	}
	return markup.Edit(input.Get("file_path").Str, "Edit", hunks.String())
}

// questions shows each question with the owner's answer.
func (c claudeCall) questions(state wire.MessageState, output string) wire.Message {
	answers := c.resultRow.Get("toolUseResult.answers").Map()
	var lines []string
	for _, question := range c.block.Get("input.questions.#.question").Array() {
		lines = append(lines, strings.TrimSpace(question.Str+" "+answers[question.Str].Str))
	}
	if state == wire.Succeeded {
		output = ""
	}
	return Tool(strings.Join(lines, "\n"), output, state)
}

// gist says in one line what a tool was used on.
func gist(input gjson.Result) string {
	const maxRunes = 200
	text := input.Get("@ugly").Raw
	for _, name := range []string{"file_path", "pattern", "url", "query", "skill", "subject", "description", "path"} {
		if value := input.Get(name).Str; value != "" {
			text = value
			break
		}
	}
	text = strings.Join(strings.Fields(text), " ")
	if short := fmt.Sprintf("%.*s", maxRunes, text); short != text {
		return short + "…"
	}
	return text
}
