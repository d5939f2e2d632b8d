package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// pressed is the button under a finger that has not yet lifted or begun to scroll.
var pressed *Button

// pressedDisabled says that it was disabled when the finger landed. It may be explained, but not tapped.
var pressedDisabled bool

// presses counts the presses, so that one press of a button can be told from the next.
var presses int

// endExplanation is set while the pressed button is being explained.
var endExplanation func()

func (b *Button) hint(shown bool) {
	if b.OnHint != nil && shown {
		b.OnHint(b.name)
	} else if b.OnHint != nil {
		b.OnHint("")
	}
}

// Tap does what tapping the button does.
func (b *Button) Tap() {
	if !b.disabled && b.OnTap != nil {
		b.OnTap()
	}
}

// MouseDown implements desktop.Mouseable. Fyne's own tap is lost when a finger moves two units.
func (b *Button) MouseDown(event *desktop.MouseEvent) {
	if event.Button != desktop.MouseButtonPrimary || stopFling() {
		return
	}
	if Find(stage.Tip, b) == nil {
		stage.HideTip()
	}
	pressed = b
	pressedDisabled = b.disabled
	presses++
	b.restyle()
	if stage.ShowAtOnce != nil {
		stage.ShowAtOnce(b.surface)
	}
	if b.iconOnly || b.Help != "" {
		press := presses
		AfterHold(func() bool { return pressed == b && presses == press }, b.explain)
	}
}

func (b *Button) explain() { endExplanation = stage.explain(b, b.name, b.Help) }

// MouseUp implements desktop.Mouseable.
func (b *Button) MouseUp(event *desktop.MouseEvent) {
	lifted := pressed == b
	tapped := lifted && endExplanation == nil && !pressedDisabled
	cancelPress()
	if lifted {
		b.MouseOut() // A lifted finger hovers over nothing.
	}
	if tapped {
		b.Tap()
	}
	if tapped && b.OnTapAt != nil {
		b.OnTapAt(event.Position)
	}
}

func cancelPress() {
	touched = nil
	EndFieldPress()
	if endExplanation != nil {
		endExplanation()
		endExplanation = nil
	}
	if b := pressed; b != nil {
		pressed = nil
		b.restyle()
	}
}

// MouseIn implements desktop.Hoverable.
func (b *Button) MouseIn(event *desktop.MouseEvent) {
	b.set(&b.hovered, event.Button == 0)
	b.hint(true)
}

// MouseMoved implements desktop.Hoverable.
func (b *Button) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (b *Button) MouseOut() {
	if pressed == b {
		cancelPress()
	}
	b.set(&b.hovered, false)
	b.hint(false)
}

// Cursor implements desktop.Cursorable.
func (b *Button) Cursor() desktop.Cursor { return desktop.PointerCursor }

// FocusGained implements fyne.Focusable.
func (b *Button) FocusGained() {
	b.set(&b.focused, true)
	b.hint(true)
}

// FocusLost implements fyne.Focusable.
func (b *Button) FocusLost() {
	b.set(&b.focused, false)
	b.hint(false)
}

// AcceptsTab implements fyne.Tabbable: the stage moves the focus, and keeps it inside a dialog.
func (b *Button) AcceptsTab() bool { return true }

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyReturn || event.Name == fyne.KeyEnter {
		b.Tap()
	} else {
		stage.typedKey(event)
	}
}

// TypedRune implements fyne.Focusable. Space acts here, after its key event, so that none of it reaches what opens.
func (b *Button) TypedRune(r rune) {
	if r == ' ' {
		b.Tap()
	} else {
		stage.typedRune(r)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (b *Button) TypedShortcut(shortcut fyne.Shortcut) { stage.typedShortcut(shortcut) }
