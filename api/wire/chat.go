package wire

import "time"

// Role is who a message is from.
type Role string

// The roles.
const (
	OwnerRole Role = "user"
	AgentRole Role = "assistant"
)

// MessageKind is what a message holds.
type MessageKind string

// The kinds of message.
const (
	TextMessage    MessageKind = "text"    // Text is Markdown from the agent, and plain from the owner.
	CommandMessage MessageKind = "command" // Text is the command.
	EditMessage    MessageKind = "edit"    // Text names the files in Edits.
	PlanMessage    MessageKind = "plan"    // Text is Markdown, such as a list of steps with boxes.
	ToolMessage    MessageKind = "tool"    // Text says which other tool was used, and on what.
	NoticeMessage  MessageKind = "notice"  // Such as "Stopped", or why a turn failed.
)

// MessageState is how far a message has come. Finished text has none.
type MessageState string

// The states of a message.
const (
	InProgress MessageState = "running"
	Succeeded  MessageState = "done"
	Faulted    MessageState = "failed"
	Declined   MessageState = "denied"
)

// Message is one item of a conversation.
type Message struct {
	ID   string      `json:"id"`   // It stays the same while the message grows.
	Turn string      `json:"turn"` // The agent's own id for the turn.
	Role Role        `json:"role"`
	Kind MessageKind `json:"kind"`
	Text string      `json:"text"` // What Copy takes.
	// Blocks is Text ready to draw, for every kind.
	Blocks []Block      `json:"blocks,omitempty"`
	Output string       `json:"output,omitempty"` // A command's or a tool's. The middle of a long one is left out.
	State  MessageState `json:"state,omitempty"`
	Status string       `json:"status,omitempty"` // State in words, such as "Exit 1".
	Edits  []FileEdit   `json:"edits,omitempty"`
	Files  []string     `json:"files,omitempty"` // What the owner attached.
	At     time.Time    `json:"at,omitzero"`
}

// MaxChatPage bounds the messages of one page.
const MaxChatPage = 500

// ChatRequest asks for a page of a session's conversation, or of a run's latest attempt.
type ChatRequest struct {
	Session string `json:"session"`
	Run     string `json:"run"`
	Before  string `json:"before"` // A page's Earlier. Without it, the newest messages.
	Limit   int    `json:"limit"`  // By default 30. A page may have a few more or fewer.
	Search  string `json:"search"` // Only messages that hold this, in any case.
}

// Chat is a page of a conversation, and what the owner can do in it now.
type Chat struct {
	Agent        string    `json:"agent"`        // Such as "Codex".
	Conversation string    `json:"conversation"` // When it changes, earlier pages no longer belong.
	Messages     []Message `json:"messages"`     // Oldest first.
	Earlier      string    `json:"earlier"`      // Names the page before this one, or is "" at the start.
	Working      bool      `json:"working"`      // A turn is running, so Stop applies.
	// Closed says why no prompt can be sent from here, and what to do. It is "" if one can.
	Closed string `json:"closed"`
	// Offer is a question of Questions whose yes would let the owner answer from here, if it has no answer yet.
	Offer string `json:"offer"`
	// RawOnly means that a run's agent keeps no log that we can read, so only its output can be watched.
	RawOnly bool `json:"raw_only"`
}

// MaxPromptFiles bounds the files that go with one prompt.
const MaxPromptFiles = 20

// Prompt is what the owner says to a session's agent. It steers a turn that is running.
type Prompt struct {
	Text  string   `json:"text"`  // At most MaxPromptBytes.
	Files []string `json:"files"` // Absolute, or from the workspace. Images are attached, and others are named.
}
