package gui

import (
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
)

// promptDraft is the prompt that the owner is writing for a session.
type promptDraft struct {
	wire.Prompt
}

func (w *window) draftOf(session string) *promptDraft {
	if w.prompts[session] == nil {
		w.prompts[session] = new(promptDraft)
	}
	return w.prompts[session]
}

// attachToDraft adds a file to a session's next prompt, and shows its Chat.
// The path is absolute, or from the workspace.
func (w *window) attachToDraft(s wire.Session, path string) {
	d := w.draftOf(s.ID)
	if !slices.Contains(d.Files, path) {
		d.Files = append(d.Files, path)
	}
	w.terminal.showTab(s, chatTab)
}

// quoteInDraft adds text to a session's next prompt as a quotation, and shows its Chat.
func (w *window) quoteInDraft(s wire.Session, text string) {
	w.addToDraft(s, "> "+strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n> ")+"\n\n")
}

// addToDraft adds text, as it is, to a session's next prompt, and shows its Chat.
func (w *window) addToDraft(s wire.Session, text string) {
	w.draftOf(s.ID).Text += text
	w.terminal.showTab(s, chatTab)
}
