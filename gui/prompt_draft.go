package gui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// storePause is the longest that a change to a draft waits before it goes to the helper.
const storePause = 300 * time.Millisecond

// promptDraft is the prompt that the owner is writing for a session. The helper keeps it, and this is
// the window's copy, which may be ahead.
type promptDraft struct {
	wire.Prompt
	w       *window
	session string
	// shown is called after any change, so that a composer can follow it.
	shown func()

	loaded  bool // Until then it holds only what is to be added to the helper's copy.
	edits   int  // How many changes there have been here.
	stored  int  // How many of those the helper has.
	busy    bool // It is being loaded or stored, or is about to be.
	sending bool
	refusal error // Why the helper would not store it.
}

func (w *window) draftOf(session string) *promptDraft {
	if w.prompts[session] == nil {
		w.prompts[session] = &promptDraft{w: w, session: session, shown: func() {}}
	}
	return w.prompts[session]
}

func (d *promptDraft) empty() bool { return strings.TrimSpace(d.Text) == "" && len(d.Files) == 0 }

// set changes the draft. The slice of files must be a new one, since a request may be reading the old.
func (d *promptDraft) set(text string, files []string) {
	if text == d.Text && slices.Equal(files, d.Files) {
		return
	}
	d.Prompt = wire.Prompt{Text: text, Files: files}
	d.edits++
	d.shown()
	d.storeSoon()
}

// load takes the helper's copy, which another screen may have changed, unless this one is ahead.
func (d *promptDraft) load() {
	if d.busy || d.loaded && d.edits != d.stored {
		return
	}
	d.busy = true
	fetch := func(ctx context.Context) (wire.Prompt, error) { return d.w.client.Draft(ctx, d.session) }
	request(fetch, func(kept wire.Prompt, err error) {
		d.busy = false
		d.refusal = err
		if err == nil || wire.KindOf(err) == wire.NotFound {
			d.adopt(kept)
			d.storeSoon()
		}
		d.shown()
	})
}

func (d *promptDraft) adopt(kept wire.Prompt) {
	switch {
	case d.edits == d.stored:
		d.Prompt = kept
	case !d.loaded:
		d.Prompt = wire.Prompt{Text: joinParagraphs(kept.Text, d.Text), Files: withFiles(kept.Files, d.Files...)}
	}
	d.loaded = true
}

func (d *promptDraft) storeSoon() {
	if d.busy || d.edits == d.stored {
		return
	}
	if !d.loaded {
		d.load()
		return
	}
	d.busy = true
	kit.After(storePause, d.store)
}

// store has one request in flight at most, so that the last change is the last one stored.
func (d *promptDraft) store() {
	prompt, edits := d.Prompt, d.edits
	command(func(ctx context.Context) error { return d.w.client.SetDraft(ctx, d.session, prompt) }, func(err error) {
		d.busy = false
		d.refusal = err
		// After a failure it is stored at the next change, or when the helper next answers.
		if err == nil || wire.KindOf(err) == wire.NotFound {
			d.stored = edits
			d.storeSoon()
		}
		d.shown()
	})
}

// send gives the draft to the agent. Only what the agent has taken leaves the draft.
func (d *promptDraft) send(done func(error)) {
	sent := d.Prompt
	d.sending = true
	d.shown()
	command(func(ctx context.Context) error { return d.w.client.Say(ctx, d.session, sent) }, func(err error) {
		d.sending = false
		if err == nil {
			wasSent := func(file string) bool { return slices.Contains(sent.Files, file) }
			d.set(strings.TrimPrefix(d.Text, sent.Text), slices.DeleteFunc(slices.Clone(d.Files), wasSent))
		}
		d.shown()
		done(err)
	})
}

// storeDrafts tries again to store those that the helper does not have yet.
func (w *window) storeDrafts() {
	for _, d := range w.prompts {
		d.storeSoon()
	}
}

// storeDraftsNow is for a window that is closing, and so has nowhere to report a failure.
func (w *window) storeDraftsNow() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	for _, d := range w.prompts {
		if d.loaded && d.edits != d.stored {
			_ = w.client.SetDraft(ctx, d.session, d.Prompt)
		}
	}
}

// attachToDraft adds a file to a session's next prompt, and shows its Chat.
// The path is absolute, or from the workspace.
func (w *window) attachToDraft(s wire.Session, path string) {
	d := w.draftOf(s.ID)
	if files := withFiles(d.Files, path); len(files) <= wire.MaxPromptFiles {
		d.set(d.Text, files)
	} else {
		refusal := fmt.Sprintf("A prompt may have at most %d files. Send these first.", wire.MaxPromptFiles)
		w.stage.Say(refusal, kit.Danger)
	}
	w.terminal.showTab(s, chatTab)
}

// quoteInDraft adds text to a session's next prompt as a quotation, and shows its Chat.
func (w *window) quoteInDraft(s wire.Session, text string) {
	w.addToDraft(s, "> "+strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n> ")+"\n\n")
}

// addToDraft adds a paragraph to a session's next prompt, and shows its Chat.
func (w *window) addToDraft(s wire.Session, text string) {
	d := w.draftOf(s.ID)
	d.set(joinParagraphs(d.Text, text), d.Files)
	w.terminal.showTab(s, chatTab)
}

func joinParagraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return strings.TrimRight(first, "\n") + "\n\n" + second
}

// withFiles returns a new slice that has each file once.
func withFiles(files []string, more ...string) []string {
	files = slices.Clone(files)
	for _, file := range more {
		if !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}
