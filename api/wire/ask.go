package wire

import "time"

// AskKind is what an agent asks for.
type AskKind string

// The kinds of request.
const (
	CommandAsk  AskKind = "command"  // To run Detail.
	EditAsk     AskKind = "edit"     // To change the files in Edits.
	ToolAsk     AskKind = "tool"     // To use some other tool, with the input in Detail.
	QuestionAsk AskKind = "question" // The answer to Detail.
	TerminalAsk AskKind = "terminal" // Something that only its own terminal can answer. It has no choices.
)

// The choices that every approval has.
const (
	Allow = "allow"
	Deny  = "deny"
)

// MaxAskAnswerBytes bounds an answer in the owner's own words.
const MaxAskAnswerBytes = 64 << 10

// Ask is a request that waits for the owner. Its id is never given to another request.
type Ask struct {
	ID      string      `json:"id"`
	Session string      `json:"session"` // One of Session and Run is set.
	Run     string      `json:"run"`
	Name    string      `json:"name"`  // The session's name, or the first line of the run's goal.
	Agent   string      `json:"agent"` // Such as "Codex".
	Kind    AskKind     `json:"kind"`
	Title   string      `json:"title"`  // Such as "Run this command?".
	Detail  string      `json:"detail"` // The whole of what is asked.
	Lines   []Line      `json:"lines"`  // Detail with its colours, for a command or a tool.
	Reason  string      `json:"reason"` // Why, in the agent's words.
	Folder  string      `json:"folder"`
	Edits   []FileEdit  `json:"edits"`
	Choices []AskChoice `json:"choices"`
	// TakesText means that the owner may answer in their own words. Secret means that those must not be shown.
	TakesText bool `json:"takes_text"`
	Secret    bool `json:"secret"`
	// Several means that an answer may name more than one choice.
	Several bool      `json:"several"`
	AskedAt time.Time `json:"asked_at"` // When the helper learned of it.
}

// AskChoice is one of a request's buttons.
type AskChoice struct {
	ID     string `json:"id"`
	Label  string `json:"label"`
	Detail string `json:"detail"` // What it means. For a lasting one, what it allows from then on.
	// Lasting means that it also allows later requests. Such a choice is never the main button.
	Lasting bool `json:"lasting"`
}

// AskAnswer decides a request, by choices or else by text.
type AskAnswer struct {
	Choices []string `json:"choices"`
	Text    string   `json:"text"`
}
