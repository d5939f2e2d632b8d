package claude

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/agents/talk"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

const (
	// maxPromptBytes and maxPromptLines bound a prompt, since Claude Code draws it again for each piece.
	maxPromptBytes = 32 << 10
	maxPromptLines = 600

	// Claude Code tells the model that a paste of more than these may not be the user's own words.
	maxPieceBytes      = 500
	maxPieceLineBreaks = 2

	// keyPatience is how long Claude Code may take to show what a key or a paste did.
	keyPatience = 8 * time.Second
	// stopPatience is also longer than the time within which a second Escape would clear the owner's draft.
	stopPatience = 3 * time.Second
)

// Say implements talk.Link. It presses Enter only while it sees the prompt in the composer, and only once.
// With text there Claude Code gives keys to the composer, even if a dialog opens just then.
func (l *Link) Say(ctx context.Context, prompt wire.Prompt) error {
	text, err := typed(prompt)
	if err != nil {
		return err
	}
	l.typing.Lock()
	defer l.typing.Unlock()
	switch l.status().Status {
	case "":
		return wire.Errorf(wire.Conflict, closedAtStart)
	case waiting:
		return wire.Errorf(wire.Conflict, closedByDialog)
	}
	draft, err := l.stashDraft(ctx)
	if err != nil {
		return err
	}

	// From here on, giving up would leave half a prompt in the terminal.
	ctx = l.ctx
	for _, piece := range pieces(text) {
		if err := l.checkInFront(); err != nil {
			return err
		}
		if err := l.Terminal.Paste(piece); err != nil {
			return err
		}
	}
	errUnsent := wire.Errorf(wire.Failed, "Claude Code did not take the prompt. Its terminal may hold it, unsent.")
	if !within(ctx, keyPatience, func() bool { return l.composer().endsWith(text) }) {
		return errUnsent
	}
	before := l.status()
	if err := l.press("Enter"); err != nil {
		return err
	}
	isSent := func() bool {
		now := l.composer()
		return !now.endsWith(text) || now.text == draft
	}
	if !within(ctx, keyPatience, isSent) {
		return errUnsent
	}
	// A Stop that follows at once must find the turn.
	within(ctx, stopPatience, func() bool { return before.Status != idle || l.status().Since != before.Since })
	return nil
}

// stashDraft empties the composer, and returns what it showed. Claude Code brings that back after our prompt.
func (l *Link) stashDraft(ctx context.Context) (draft string, err error) {
	var c composer
	isShown := func() bool {
		c = l.composer()
		return c.shown
	}
	if !within(ctx, time.Second, isShown) {
		return "", wire.Errorf(wire.Conflict, "Claude Code's terminal shows something other than its prompt. "+
			"Close that, or type there.")
	}
	if c.text == "" {
		return "", nil
	}
	errDraft := wire.Errorf(wire.Conflict, "Claude Code's terminal holds a draft that cannot be put aside. "+
		"Send it or clear it there.")
	if c.hasStash {
		return "", errDraft
	}
	draft = c.text
	if err := l.press("C-s"); err != nil {
		return "", err
	}
	if !within(ctx, keyPatience, func() bool { return isShown() && c.text == "" }) {
		return "", errDraft
	}
	return draft, nil
}

// Stop implements talk.Link.
func (l *Link) Stop(ctx context.Context) error {
	l.typing.Lock()
	defer l.typing.Unlock()
	before := l.status()
	if before.Status == "" || before.Status == idle {
		return talk.ErrIdle
	}
	// The first Escape may only close a menu, or come too soon after a dialog opened.
	for range 2 {
		if err := l.press("Escape"); err != nil {
			return err
		}
		hasStopped := func() bool {
			now := l.status()
			return now.Since != before.Since && now.Status != waiting
		}
		if within(ctx, stopPatience, hasStopped) {
			return nil
		} else if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return wire.Errorf(wire.Failed, "Claude Code is still working, perhaps in the background. %s", talk.UseTerminal)
}

func (l *Link) composer() composer {
	rows, column, _ := l.Terminal.Screen() // A pane that cannot be read shows no composer.
	return readComposer(rows, column)
}

func (l *Link) press(key string) error {
	if err := l.checkInFront(); err != nil {
		return err
	}
	return l.Terminal.Press(key)
}

// checkInFront keeps a prompt from the shell, which has the terminal once Claude Code is suspended or gone.
func (l *Link) checkInFront() error {
	process, alive := l.process().Read()
	group, err := unix.Getpgid(process.PID)
	if !alive || err != nil || process.Stopped || process.Foreground != group {
		return wire.Errorf(wire.Conflict, "Claude Code is suspended, or has gone. Bring it back in its terminal.")
	}
	return nil
}

// typed returns the text to type for a prompt, or says why Claude Code would not take it as one.
func typed(prompt wire.Prompt) (string, error) {
	text, images := talk.Attach(prompt)
	for _, image := range images {
		if strings.ContainsAny(image, `"#`) || markup.OneLine(image) != image {
			text += "\nAttached file: " + image // A mention cannot name it, so the model must open it.
		} else {
			text += "\n@\"" + image + `"`
		}
	}
	// An escape character could end the paste, and have the rest taken for keys.
	text = strings.TrimSpace(markup.Visible(text))

	switch {
	case strings.HasPrefix(text, "!") || strings.HasPrefix(text, "/"):
		return "", wire.Errorf(wire.Invalid, "Claude Code takes what starts with %q for a command. "+
			"Put a word before it, or type it in the terminal.", text[:1])
	case slices.Contains([]string{"exit", "quit", ":q", ":q!", ":wq", ":wq!"}, strings.ToLower(text)):
		return "", wire.Errorf(wire.Invalid, "That would make Claude Code quit. Say more, or type it in the terminal.")
	case len(text) > maxPromptBytes || strings.Count(text, "\n") >= maxPromptLines:
		return "", wire.Errorf(
			wire.Invalid,
			"A prompt for a running Claude Code may have at most %d KiB and %d lines. "+
				"Attach the rest as a file.",
			maxPromptBytes>>10,
			maxPromptLines,
		)
	}
	// Without the space, Enter would complete a last word that starts with @, or break the line after a backslash.
	return text + " ", nil
}

// pieces cuts a text into pastes that Claude Code takes as typing.
func pieces(text string) (found []string) {
	start, breaks := 0, 0
	for at, r := range text {
		isFull := at-start >= maxPieceBytes || r == '\n' && breaks == maxPieceLineBreaks
		// A paste with an image's name in it is taken for a dropped file, and arrives out of order.
		if isFull || at > 0 && text[at-1] == '.' && startsWithImageType(text[at:]) {
			found = append(found, text[start:at])
			start, breaks = at, 0
		}
		if r == '\n' {
			breaks++
		}
	}
	return append(found, text[start:])
}

func startsWithImageType(text string) bool {
	return slices.ContainsFunc([]string{"png", "jpg", "jpeg", "gif", "webp"}, func(kind string) bool {
		return len(text) >= len(kind) && strings.EqualFold(text[:len(kind)], kind)
	})
}
