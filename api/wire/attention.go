package wire

import "time"

// Attention is what a session's agent wants of the owner.
type Attention string

// The kinds of attention.
const (
	Working          Attention = "working"
	NeedsYou         Attention = "needs_you"
	Finished         Attention = "done"
	Errored          Attention = "error"
	UnknownAttention Attention = "unknown"
)

// Words returns the attention as the owner reads it.
func (a Attention) Words() string {
	switch a {
	case Working:
		return "Working"
	case NeedsYou:
		return "Needs you"
	case Finished:
		return "Done"
	case Errored:
		return "Error"
	case UnknownAttention:
		return "Unknown"
	}
	return ""
}

// SessionAgent is the coding agent that a session runs, or last ran.
type SessionAgent struct {
	Title        string    `json:"title"`
	Account      string    `json:"account"`
	Running      bool      `json:"running"`
	Attention    Attention `json:"attention"`
	Detail       string    `json:"detail"`
	Conversation string    `json:"conversation"` // The agent's own id, once it has a log.
	Warning      string    `json:"warning"`      // Of its allowance, or of files that another agent edits too.
	Note         string    `json:"note"`         // The path of the last handoff note.
	// Next is the account that a handoff would go to. If there is none because
	// every account is at its usage limit, NextAt is when the first one resets.
	Next    string     `json:"next"`
	NextAt  *time.Time `json:"next_at"`
	AtLimit bool       `json:"at_limit"`
	// ChangedFiles counts the files of the last turn that changed any, less those that were undone.
	ChangedFiles int `json:"changed_files"`
	// ChangesRevision grows whenever its turns, undos or comments change.
	ChangesRevision int `json:"changes_revision"`
}

// NeedsOwner reports whether a session waits for the owner.
func (s Session) NeedsOwner() bool {
	return s.Agent != nil && s.Agent.Running && (s.Agent.Attention == NeedsYou || s.Agent.Attention == Errored)
}

// Resumable reports whether a session has a conversation that no agent is running.
func (s Session) Resumable() bool {
	return s.Agent != nil && !s.Agent.Running && s.Agent.Conversation != ""
}

// AgentEvent is what our launcher, or an agent's hook, tells the helper from inside a pane.
// It holds no text of the conversation.
type AgentEvent struct {
	Session string `json:"session"`
	Pane    string `json:"pane"`
	Name    string `json:"name"` // Launch, StatusLine, or the hook's own name.
	// For Launch.
	Agent string `json:"agent,omitempty"`
	Home  string `json:"home,omitempty"`
	Dir   string `json:"dir,omitempty"`
	PID   int    `json:"pid,omitempty"`
	// Prompted means that it starts with a prompt.
	Prompted bool `json:"prompted,omitempty"`
	// For StatusLine.
	Windows []Window `json:"windows,omitempty"`
}

// Consents are the owner's answers, by question. One that is absent has not been given, and is not a yes.
type Consents map[string]bool

// The questions.
const (
	AutoSwitch = "auto-switch"
	Rotate     = "rotate"
	Hooks      = "hooks"
	Trust      = "trust"
)

// Questions say what each consent allows.
var Questions = []Option{
	{
		Value:  AutoSwitch,
		Title:  "Switch by itself at a limit",
		Detail: "Stop the agent, and hand its work to the next one without asking.",
	},
	{
		Value:  Rotate,
		Title:  "Switch between accounts of one vendor",
		Detail: "Offer your other logins at a limit. Check first that the vendor's terms allow it.",
	},
	{
		Value: Hooks,
		Title: "Let agents report through hooks",
		Detail: "You can then answer Claude Code's requests from any screen, and see how much it has left. " +
			"A no also takes the hook out of runs. No file of yours changes.",
	},
	{
		Value:  Trust,
		Title:  "Trust the folder in a handoff",
		Detail: "The next agent then starts without asking about the folder, unless you refused it before.",
	},
}
