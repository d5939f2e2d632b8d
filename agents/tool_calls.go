package agents

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// ToolCall is the time in which a tool may have changed files.
type ToolCall struct {
	Began time.Time
	Ended time.Time // Zero if the call has no result, or left work running in the background.
}

// toolMarks are in every line of a log that has a call or a result, and save parsing most others.
var toolMarks = []string{`_call"`, `_call_output"`, `"tool_use"`, `"tool_result"`}

// backgroundMarks show that a call's work goes on after its result: a command that still runs, or a subagent.
var backgroundMarks = []string{
	`Process running with session ID`, `Script running with cell ID`, `\"session_id\":`, `"name":"spawn_agent"`,
	`"backgroundTaskId":`, `"status":"async_launched"`,
}

// LogFile is the path of a conversation's log, of either vendor's.
type LogFile string

// ToolCalls returns the calls that the agent made after some time, oldest first.
func (l LogFile) ToolCalls(since time.Time) ([]ToolCall, error) {
	file, err := os.Open(string(l))
	if err != nil {
		return nil, err
	}
	defer file.Close()

	var calls []ToolCall
	awaited := map[string]int{} // From a call's id to its place in calls.
	_, _, err = new(LineReader).Read(file, nil, func(raw []byte) bool {
		if !containsAny(raw, toolMarks) {
			return true
		}
		line := parse(raw)
		at := timeOf(line.Get("timestamp"))
		if !at.After(since) {
			return true
		}
		goesOn := containsAny(raw, backgroundMarks)
		made, answered := callIDs(line)
		for _, id := range made {
			if !goesOn {
				awaited[id] = len(calls)
			}
			calls = append(calls, ToolCall{Began: at})
		}
		for _, id := range answered {
			if place, found := awaited[id]; found && !goesOn {
				calls[place].Ended = at
			}
		}
		return true
	})
	return calls, err
}

func containsAny(line []byte, marks []string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(line, []byte(mark)) })
}

// callIDs returns the calls that a line makes, and those whose results it has.
func callIDs(line gjson.Result) (made, answered []string) {
	switch kind := line.Get("payload.type").Str; {
	case strings.HasSuffix(kind, "_call"):
		made = append(made, text(line.Get("payload.call_id")))
	case strings.HasSuffix(kind, "_call_output"):
		answered = append(answered, text(line.Get("payload.call_id")))
	}
	for _, block := range line.Get("message.content").Array() {
		switch block.Get("type").Str {
		case "tool_use":
			made = append(made, text(block.Get("id")))
		case "tool_result":
			answered = append(answered, text(block.Get("tool_use_id")))
		}
	}
	return made, answered
}
