package wire

// The limits on the owner's snippets.
const (
	MaxSnippets     = 200
	MaxSnippetBytes = 16 << 10
)

// Phrases are what the owner can put in a prompt without typing it.
type Phrases struct {
	Snippets []string `json:"snippets"` // Those that they saved, newest first.
	Recent   []string `json:"recent"`   // Their latest prompts, newest first, read from the conversations.
}
