package codex

import (
	"strings"
	"time"

	"archipelago-terminal/agents/talk/transcript"
	"archipelago-terminal/api/wire"
)

// draw returns an item as a message, with what has streamed in so far, unless Chat does not show its kind.
func (i *item) draw() (message wire.Message, isWanted bool) {
	streamed := strings.ToValidUTF8(string(i.streamed), "")
	switch {
	case i.isPlanUpdate():
		var steps []transcript.Step
		for _, step := range i.raw.Get("update.plan").Array() {
			steps = append(steps, transcript.Step{Text: step.Get("step").Str, Status: step.Get("status").Str})
		}
		message = transcript.Plan(i.raw.Get("update.explanation").Str, steps)
	case streamed == "":
		message, isWanted = transcript.CodexItem([]byte(i.raw.Raw))
		if !isWanted {
			return message, false
		}
	case i.kind() == "commandExecution":
		message = transcript.Command(transcript.ShellCommand(i.raw.Get("command").Str), streamed, wire.InProgress, nil)
	default:
		message = transcript.Reply(streamed)
		message.State = wire.InProgress
	}

	message.ID = i.id
	message.Turn = i.turn
	if began := i.raw.Get("startedAtMs"); began.Int() > 0 {
		message.At = time.UnixMilli(began.Int())
	}
	return message, true
}
