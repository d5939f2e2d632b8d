package claude

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/agents/talk/transcript"
)

// A waiting hook listens on a socket in its session's folder. On each connection the helper sends
// one instruction, and the hook answers with its request as it then stands. A hook outlives
// an upgrade of the helper, so these two types may only gain fields.

const (
	socketFormat = "request-%d.sock" // Of the hook's pid.
	// exchangePatience bounds one connection.
	exchangePatience = 5 * time.Second
)

func socketName(hookPID int) string { return fmt.Sprintf(socketFormat, hookPID) }

// instruction answers one step of a request. With neither an answer nor a decision, it only asks for the request.
type instruction struct {
	Step int `json:"step"` // How many questions the helper believes to be answered.
	// Answer is to a question that is not the last. The hook keeps it, since the helper may be killed.
	Answer   string          `json:"answer,omitempty"`
	Decision json.RawMessage `json:"decision,omitempty"` // It goes to Claude Code.
}

// request is what a hook holds.
type request struct {
	Input   json.RawMessage `json:"input"` // What Claude Code gave the hook.
	Began   time.Time       `json:"began"` // When it started the hook.
	Answers []string        `json:"answers"`
	Taken   bool            `json:"taken"` // The instruction came in time.
}

func (r request) field(path string) gjson.Result { return gjson.GetBytes(r.Input, path) }

// log returns the log that the request's call is in.
func (r request) log() string {
	log := r.field("transcript_path").Str
	if subagent := r.field("agent_id").Str; subagent != "" {
		return filepath.Join(strings.TrimSuffix(log, ".jsonl"), "subagents", "agent-"+subagent+".jsonl")
	}
	return log
}

func (r request) verdict() transcript.Verdict {
	return transcript.ClaudeVerdict(r.log(), r.field("tool_name").Str, r.field("tool_input"), r.Began)
}
