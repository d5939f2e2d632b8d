package gui

import (
	"context"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/gui/kit"
)

// composer is where the owner writes a session's next prompt, sends it, and stops a turn.
type composer struct {
	w     *window
	draft *promptDraft
	// sent is called when the agent has taken a prompt, and changed when the draft has.
	sent, changed func()

	view       *fyne.Container
	field      *kit.Field
	files      *cardList[string]
	tray       *kit.Scroller // Holds the files.
	problem    *kit.Alert
	send, stop *kit.Button

	room     float32 // The height of the view that it is part of.
	held     bool    // It has just come to where a card's buttons were.
	stopping bool
	failure  error // Of the last Send or Stop.
}

func newComposer(w *window, session string, sent, changed func()) *composer {
	c := &composer{
		w:       w,
		draft:   w.draftOf(session),
		sent:    sent,
		changed: changed,
		field:   kit.NewArea("Prompt"),
		problem: kit.NewAlert().Quoting(),
	}
	c.field.SetMinRowsVisible(1)
	c.field.OnKey = c.typedKey
	c.field.OnChanged = c.typed
	c.field.OnPasteOther = func() { w.pasteImage(session) }
	c.files = newCardList(kit.Grid(4, 150), filepath.Clean, c.newChip)
	c.tray = kit.NewScroller(c.files.view)
	c.send = kit.NewButton("Send", kit.NoIcon, kit.Primary, c.say)
	c.stop = kit.NewButton("Stop", kit.NoIcon, kit.Standard, c.stopTurn)
	c.stop.Hide()
	add := kit.NewIconButton("Add to the prompt", kit.IconPlus, c.showPhrases)

	field := kit.Tall(func(float32) float32 { return c.field.GrownHeight(c.room * 0.4) }, c.field)
	tray := kit.Tall(func(width float32) float32 {
		return min(kit.HeightFor(c.tray, width), max(c.room/5, kit.Sizes.Target))
	}, c.tray)
	// Send keeps the corner whether or not Stop is shown, so that a double tap cannot stop the turn it starts.
	row := kit.StandingBeside(8, 226, kit.Standing(4, add, kit.Grow(field)), kit.Grid(8, 0, c.stop, c.send))
	content := kit.Pad(8, 0, kit.Measure(chatWidth, kit.Column(0, kit.Room(4), tray, kit.Room(4), row, kit.Room(8))))
	c.view = kit.Stack(canvas.NewRectangle(kit.Colors.Bar), kit.Column(0, kit.Divider(), c.problem.View, content))
	c.draft.shown = c.show
	return c
}

func (c *composer) newChip(path string) card[string] {
	name := filepath.Base(path)
	remove := func() {
		isThis := func(file string) bool { return file == path }
		c.draft.set(c.draft.Text, slices.DeleteFunc(slices.Clone(c.draft.Files), isThis))
	}
	face := kit.Row(8,
		kit.NewGlyph(kit.IconDocument, 16, kit.Colors.Secondary),
		kit.Grow(kit.NewName(name, kit.Control)),
		kit.NewGlyph(kit.IconClose, 16, kit.Colors.Secondary))
	chip := kit.NewTile("Remove "+name, kit.Standard, kit.Pad(12, 0, face), remove)
	return card[string]{view: chip, show: func(string) {}}
}

// show follows the draft.
func (c *composer) show() {
	if c.field.Text != c.draft.Text {
		c.field.SetText(c.draft.Text)
	}
	c.files.show(c.draft.Files)
	c.enable()
	switch {
	case c.failure != nil:
		c.problem.SetError(c.failure)
	case c.draft.refusal != nil && !c.draft.empty():
		c.problem.Set("This draft is not saved yet. "+kit.Sentence(c.draft.refusal), kit.Danger)
	default:
		c.problem.SetError(nil)
	}
	c.changed()
}

func (c *composer) enable() {
	c.send.SetDisabled(c.held || c.draft.empty() || c.draft.sending)
	c.stop.SetDisabled(c.held || c.stopping)
}

// hold keeps the second half of a double tap on a card from sending the draft or stopping the turn.
func (c *composer) hold() {
	c.held = true
	c.enable()
	kit.After(holdTime, func() {
		c.held = false
		c.enable()
	})
}

func (c *composer) typed(text string) {
	if text != c.draft.Text {
		c.failure = nil
		c.draft.set(text, c.draft.Files)
	}
}

func (c *composer) focused() bool { return c.w.stage.Focused() == fyne.Focusable(c.field) }

// sendOnEnter makes Enter send a prompt, as it does in the agent's own terminal. With Shift, and on the
// on-screen keyboard, whose keys have no scan code, it starts a new line.
func sendOnEnter(send func()) func(*fyne.KeyEvent) bool {
	return func(event *fyne.KeyEvent) bool {
		enter := event.Name == fyne.KeyReturn || event.Name == fyne.KeyEnter
		if enter && event.Physical.ScanCode != 0 && !kit.ShiftHeld() {
			send()
			return true
		}
		return false
	}
}

func (c *composer) typedKey(event *fyne.KeyEvent) bool { return sendOnEnter(c.send.Tap)(event) }

// typeAhead takes a key that was pressed while nothing had the keyboard.
func (c *composer) typeAhead(r rune) {
	c.w.stage.Focus(c.field)
	if c.focused() && r != '\r' {
		c.field.TypedRune(r)
	}
}

func (c *composer) toggleKeyboard() {
	wanted := !c.w.keyboard.View().Visible()
	if _, inField := c.w.stage.Focused().(*kit.Field); wanted && !inField {
		c.w.stage.Focus(c.field)
	}
	if c.w.keyboard.View().Visible() != wanted {
		c.w.keyboard.Toggle()
	}
}

func (c *composer) say() {
	c.failure = nil
	c.draft.send(func(err error) {
		c.failure = err
		c.show()
		if err == nil {
			c.sent()
		}
	})
}

func (c *composer) stopTurn() {
	c.stopping = true
	c.enable()
	command(func(ctx context.Context) error { return c.w.client.StopTurn(ctx, c.draft.session) }, func(err error) {
		c.stopping = false
		c.failure = err
		c.show()
	})
}
