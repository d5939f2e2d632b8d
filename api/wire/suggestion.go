package wire

// MaxTypingBytes bounds Typing.Before.
const MaxTypingBytes = 4096

// Typing asks how some text might go on.
type Typing struct {
	// Session is where it is typed. Prose may have none.
	Session string `json:"session"`
	// Before is the text before the caret. In a terminal it is the cursor's line, with its prompt.
	Before string `json:"before"`
	// Prose says that it is typed in a field, and not in the session's active pane.
	Prose bool `json:"prose"`
}

// Suggestions answers Typing.
type Suggestions struct {
	Items []Suggestion `json:"items"` // The likeliest comes first.
	// Secret says that the pane is reading a password. There are then no items.
	Secret bool `json:"secret"`
}

// Suggestion is one way to go on.
type Suggestion struct {
	Label string `json:"label"`
	// Rest is what must be typed at the caret. It holds no control character, so it runs nothing.
	Rest string `json:"rest"`
}
