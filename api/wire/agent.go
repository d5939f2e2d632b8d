package wire

import (
	"path/filepath"
	"strconv"
	"strings"
)

// AgentState says whether Codex can work.
type AgentState string

// The states of Codex.
const (
	AgentMissing AgentState = "not_installed"
	AgentSignIn  AgentState = "sign_in_required"
	AgentReady   AgentState = "ready"
	AgentBroken  AgentState = "error"
)

// Words returns the state as the owner reads it.
func (s AgentState) Words() string {
	switch s {
	case AgentMissing:
		return "Not installed"
	case AgentSignIn:
		return "Sign-in required"
	case AgentReady:
		return "Ready"
	case AgentBroken:
		return "Error"
	}
	return ""
}

// Agent is what Codex says of itself.
type Agent struct {
	State    AgentState `json:"state"`
	Detail   string     `json:"detail"`
	Version  string     `json:"version"`
	Path     string     `json:"path"`
	Provider string     `json:"provider"` // Who receives prompts and the files that it reads.
}

// NewAgent asks for a session that runs a coding agent. Every field is optional.
type NewAgent struct {
	RequestID string `json:"request_id"`
	Agent     string `json:"agent"`   // A program's name; by default the chosen one.
	Account   string `json:"account"` // In place of Agent, a login such as codex/work.
	SignIn    bool   `json:"sign_in"` // Run that account's sign-in.
	Dir       string `json:"dir"`
	Prompt    string `json:"prompt"`
	Cols      int    `json:"cols"`
	Rows      int    `json:"rows"`
	Watch     bool   `json:"watch"` // As in NewSession.
}

// Launch asks `archy launch`, in a pane, to become an agent.
type Launch struct {
	Agent      string   `json:"agent"`
	Program    string   `json:"program,omitempty"` // In place of the usual one.
	Flags      []string `json:"flags,omitempty"`
	LocalModel string   `json:"local_model,omitempty"`
	Home       string   `json:"home,omitempty"`
	Dir        string   `json:"dir,omitempty"`
	Resume     string   `json:"resume,omitempty"`
	// PromptFile holds the first prompt. This request is on a command line, which every account can read.
	PromptFile string `json:"prompt_file,omitempty"`
	// Handoff means that the file is a handoff's note, and stays. Any other is removed once it is read.
	Handoff bool `json:"handoff,omitempty"`
}

// MaxPromptBytes bounds an agent's first prompt.
const MaxPromptBytes = 512 << 10

// WaitingPrompt names the file, in the memory folder, of a prompt to type once a pane's agent is ready for it.
func WaitingPrompt(scope, pane string) string {
	return "prompt-" + filepath.Base(scope) + "-" + strings.TrimPrefix(pane, "%")
}

// AgentLog names the file, in a session's folder, for the diagnostics of an agent that agents.toml describes.
func AgentLog(pid int) string { return "agent-" + strconv.Itoa(pid) + ".log" }
