package terminal

import (
	"errors"
	"fmt"

	"fyne.io/fyne/v2"

	"archipelago-terminal/terminal/input"
)

// Copy puts the selection, if there is one, on the clipboard.
func (t *Terminal) Copy() {
	t.withSelection(func(text string) {
		fyne.CurrentApp().Clipboard().SetContent(text)
		call(t.events.Copied)
	})
}

// ReadSelection passes the selection, if there is one, to the UI goroutine.
func (t *Terminal) ReadSelection(use func(text string)) { t.withSelection(use) }

// Paste sends the clipboard to the program.
func (t *Terminal) Paste() { t.paste(fyne.CurrentApp().Clipboard().Content()) }

func (t *Terminal) paste(text string) {
	send := func() { t.typed(input.EncodePaste(text, t.modes())) }
	switch {
	case text == "":
	case len(text) > input.MaxPaste:
		const tooLarge = "the clipboard holds more than the %d MB that can be pasted; save it to a file instead"
		t.fail(fmt.Errorf(tooLarge, input.MaxPaste>>20))
	case input.PasteNeedsConsent(text, t.modes()) && t.events.ConfirmPaste != nil:
		t.events.ConfirmPaste(text, send)
	default:
		send()
	}
}

var errNotReading = errors.New(
	"the program is not reading its input, so nothing more was sent; wait for it or close it")
