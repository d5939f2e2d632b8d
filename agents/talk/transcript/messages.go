package transcript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

// These bound what a message shows of one file's edit. The Changes view has all of it.
const (
	maxEditLines = 400
	maxEditBytes = 64 << 10
)

var statusWords = map[wire.MessageState]string{
	wire.InProgress: "Running",
	wire.Succeeded:  "Done",
	wire.Faulted:    "Failed",
	wire.Declined:   "Denied",
}

// Prompt returns what the owner said, and attached.
func Prompt(text string, files []string) wire.Message {
	message := plain(wire.TextMessage, text)
	message.Role = wire.OwnerRole
	for _, file := range files {
		message.Files = append(message.Files, markup.OneLine(file))
	}
	return message
}

// Reply returns what the agent said, or has said so far.
func Reply(markdown string) wire.Message {
	return wire.Message{
		Role:   wire.AgentRole,
		Kind:   wire.TextMessage,
		Text:   markup.Visible(markup.Shortened(markdown)),
		Blocks: markup.Markdown(markdown),
	}
}

// Notice returns something that happened, which neither side said.
func Notice(text string) wire.Message {
	return plain(wire.NoticeMessage, text)
}

// Command returns a shell command with what it has printed. exitCode is nil until that is known.
func Command(command, output string, state wire.MessageState, exitCode *int) wire.Message {
	command = markup.Shortened(command)
	message := wire.Message{
		Role:   wire.AgentRole,
		Kind:   wire.CommandMessage,
		Text:   markup.Spelled(command),
		Blocks: []wire.Block{{Kind: wire.CodeBlock, Language: "bash", Lines: markup.Exact("bash", command)}},
		Output: markup.Output(output),
		State:  state,
		Status: statusWords[state],
	}
	if exitCode != nil && *exitCode > 0 && state != wire.Declined {
		message.State = wire.Faulted
		message.Status = fmt.Sprint("Exit ", *exitCode)
	}
	return message
}

// Tool returns the use of any other tool. The text says which, and on what.
func Tool(text, output string, state wire.MessageState) wire.Message {
	message := plain(wire.ToolMessage, text)
	message.Output = markup.Output(output)
	message.State, message.Status = state, statusWords[state]
	return message
}

// Edits returns changes to files. It keeps only the start of a long one.
func Edits(edits []wire.FileEdit, state wire.MessageState) wire.Message {
	var names []string
	edits = slices.Clone(edits)
	for i, edit := range edits {
		if target, moved := strings.CutPrefix(edit.Verb, moveVerb); moved {
			names = append(names, "Move "+edit.Path+" to "+target)
		} else {
			names = append(names, edit.Verb+" "+edit.Path)
		}
		edits[i].Lines = abridged(edit.Lines)
	}
	message := plain(wire.EditMessage, strings.Join(names, "\n"))
	message.Edits = edits
	message.State, message.Status = state, statusWords[state]
	return message
}

func abridged(lines []wire.DiffLine) []wire.DiffLine {
	size := 0
	for i, line := range lines {
		size += len(line.Spans.String())
		if i == maxEditLines || size > maxEditBytes {
			note := wire.Line{{Text: fmt.Sprintf("The rest is left out: %d of %d lines", len(lines)-i, len(lines))}}
			return append(slices.Clone(lines[:i]), wire.DiffLine{Kind: wire.GapLine, Spans: note})
		}
	}
	return lines
}

// Step is one line of a plan. Its status is the agent's: "pending", "in_progress" (or "inProgress") or "completed".
type Step struct{ Text, Status string }

// Plan returns a list of steps with boxes, under a note that may be empty.
func Plan(note string, steps []Step) wire.Message {
	text := note + "\n\n"
	for _, step := range steps {
		words := strings.Join(strings.Fields(step.Text), " ")
		switch normal(step.Status) {
		case "completed":
			text += "- [x] " + words + "\n"
		case "inprogress":
			text += "- [ ] **" + words + "**\n"
		default:
			text += "- [ ] " + words + "\n"
		}
	}
	message := Reply(strings.TrimSpace(text))
	message.Kind = wire.PlanMessage
	return message
}

// stepsOf reads a JSON list of steps, whose words are under a key.
func stepsOf(list gjson.Result, key string) (steps []Step) {
	for _, step := range list.Array() {
		steps = append(steps, Step{Text: step.Get(key).Str, Status: step.Get("status").Str})
	}
	return steps
}

func plain(kind wire.MessageKind, text string) wire.Message {
	return wire.Message{
		Role:   wire.AgentRole,
		Kind:   kind,
		Text:   markup.Visible(markup.Shortened(text)),
		Blocks: markup.Plain(text),
	}
}

// normal makes one name of "InProgress", "inProgress" and "in_progress".
func normal(name string) string {
	return strings.ToLower(strings.ReplaceAll(name, "_", ""))
}

// textOf returns content that is either a string or a list of parts, some of which have text.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, text := range content.Get("#.text").Array() {
		texts = append(texts, text.Str)
	}
	return strings.Join(texts, "\n")
}

// between returns what stands inside a tag, such as <name>this</name>.
func between(text, tag string) (string, bool) {
	_, rest, found := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside, found
}
