package terminal

import (
	"time"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"archipelago-terminal/terminal/input"
	"archipelago-terminal/terminal/internal/x11"
)

var (
	_ fyne.Focusable    = (*Terminal)(nil)
	_ fyne.Tabbable     = (*Terminal)(nil)
	_ fyne.Shortcutable = (*Terminal)(nil)
	_ desktop.Keyable   = (*Terminal)(nil)
)

// keyboard is what Fyne's key events leave out. They name keys by US position,
// and shortcuts not at all, so every key is looked up by its keycode.
type keyboard struct {
	keycode   int // Of the last key pressed, which is the one that repeats.
	altGr     int // The keycode of AltGr while it is held.
	composing bool
	skipRune  bool // The rune to come belongs to a keypad key that is already sent.
}

// PrepareTyping makes sure that accents can be composed, in the terminal and in every field.
// Call it before the first window is made.
func PrepareTyping() { x11.PrepareInputMethod() }

// AcceptsTab implements fyne.Tabbable.
func (t *Terminal) AcceptsTab() bool { return true }

// FocusGained implements fyne.Focusable.
func (t *Terminal) FocusGained() {
	t.setFocused(true)
	call(t.events.Focused)
}

// FocusLost implements fyne.Focusable.
func (t *Terminal) FocusLost() { t.setFocused(false) }

func (t *Terminal) setFocused(focused bool) {
	t.keys = keyboard{}
	if focused != t.focused {
		t.change(func() { t.focused, t.active = focused, time.Now() })
		t.outbox.send(input.EncodeFocus(focused, t.modes()))
	}
}

// KeyDown implements desktop.Keyable. It sends nothing, since a held key repeats without it.
func (t *Terminal) KeyDown(event *fyne.KeyEvent) {
	keycode := event.Physical.ScanCode
	t.keys.keycode = keycode
	if x11.Lookup(keycode, false, false).IsAltGr() {
		t.keys.altGr = keycode
	}
}

// KeyUp implements desktop.Keyable.
func (t *Terminal) KeyUp(event *fyne.KeyEvent) {
	if event.Physical.ScanCode == t.keys.altGr {
		t.keys.altGr = 0
	}
}

// TypedKey implements fyne.Focusable.
func (t *Terminal) TypedKey(event *fyne.KeyEvent) { t.pressed(event.Physical.ScanCode) }

// TypedShortcut implements fyne.Shortcutable.
func (t *Terminal) TypedShortcut(fyne.Shortcut) { t.pressed(t.keys.keycode) }

// TypedRune implements fyne.Focusable.
func (t *Terminal) TypedRune(r rune) {
	skip := t.keys.skipRune
	t.keys.skipRune, t.keys.composing = false, false
	call(t.events.Typed)
	if !skip {
		t.Press(input.Key{Rune: r, Mods: currentModifiers() & input.Shift})
	}
}

func (t *Terminal) pressed(keycode int) {
	mods := currentModifiers()
	symbol := x11.Lookup(keycode, mods&input.Shift != 0, t.keys.altGr != 0)
	if symbol.IsModifier() {
		return
	}
	key, known := symbol.Key(keycode, mods)
	// Keys such as Linefeed make a control character, which the toolkit does not report as text.
	printable := key.Name == input.Text && (key.Rune == 0 || !unicode.IsControl(key.Rune))
	cancelsAccent := t.keys.composing && !printable
	t.keys.composing, t.keys.skipRune = symbol.IsDead(), key.Name == input.Keypad
	// Plain text comes through TypedRune, once the input method has composed it.
	if known && !cancelsAccent && (!printable || mods&(input.Ctrl|input.Alt) != 0) {
		t.Press(key)
	}
}

// Press acts on a key as if it had been typed.
func (t *Terminal) Press(key input.Key) {
	if !t.runChord(key) {
		t.typed(input.Encode(key, t.modes()))
	}
}

// runChord handles the few keys that are the terminal's own.
func (t *Terminal) runChord(key input.Key) bool {
	const ctrlShift = input.Ctrl | input.Shift
	ctrl := key.Mods&^input.Shift == input.Ctrl // Some layouts need Shift for + or 0.
	switch {
	case key.Mods == ctrlShift && (key.Rune == 'C' || key.Rune == 'c'):
		t.Copy()
	case key.Mods == ctrlShift && (key.Rune == 'V' || key.Rune == 'v'),
		key.Mods == input.Shift && key.Name == input.Insert:
		t.Paste()
	case key.Mods == ctrlShift && key.Rune == ' ' && t.events.Leave != nil:
		t.events.Leave()
	case ctrl && (key.Rune == '+' || key.Rune == '='):
		t.StepFontSize(1)
	case ctrl && key.Rune == '-':
		t.StepFontSize(-1)
	case ctrl && key.Rune == '0':
		t.chooseFontSize(0)
	case key.Mods == input.Shift && key.Name == input.PageUp:
		t.scrollPages(1)
	case key.Mods == input.Shift && key.Name == input.PageDown:
		t.scrollPages(-1)
	default:
		return false
	}
	return true
}

// typed sends the owner's input, and returns to the live screen to show its effect.
func (t *Terminal) typed(data []byte) {
	if len(data) == 0 {
		return
	}
	if !t.outbox.send(data) {
		t.fail(errNotReading)
	}
	t.change(func() { t.active = time.Now() })
	t.BackToLive()
}

func currentModifiers() input.Mods {
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		return modifiersOf(driver.CurrentKeyModifiers())
	}
	return 0
}

func modifiersOf(held fyne.KeyModifier) (mods input.Mods) {
	for theirs, ours := range modifiers {
		if held&theirs != 0 {
			mods |= ours
		}
	}
	return mods
}

var modifiers = map[fyne.KeyModifier]input.Mods{
	fyne.KeyModifierShift: input.Shift, fyne.KeyModifierAlt: input.Alt,
	fyne.KeyModifierControl: input.Ctrl, fyne.KeyModifierSuper: input.Super,
}
