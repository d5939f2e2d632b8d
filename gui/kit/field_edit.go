package kit

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"archipelago-terminal/terminal/glide"
)

// MouseDown implements desktop.Mouseable. A long press selects the word there, and offers the edit bar.
func (f *Field) MouseDown(event *desktop.MouseEvent) {
	stage.HideTip()
	f.Entry.MouseDown(event)
	if event.Button != desktop.MouseButtonPrimary {
		return
	}
	press := &fieldPress{at: event.AbsolutePosition, began: time.Now(), text: f.Text}
	f.press = press
	AfterHold(func() bool { return f.press == press && !f.drag.moving() }, func() {
		press.long = true
		if f.secret {
			f.SelectAll() // A word's ends would tell where its spaces are.
		} else {
			f.Entry.DoubleTapped(&event.PointEvent)
		}
		f.showEditBar()
	})
}

// fieldPress is one press on a field, until its release.
type fieldPress struct {
	at    fyne.Position
	began time.Time
	text  string // What the field held.
	long  bool
}

// doubleTapTime is the longest from the start of one tap to the start of a second that belongs with it.
const doubleTapTime = 400 * time.Millisecond

// repeats reports whether a press is the second half of a double tap.
func (p fieldPress) repeats(first fieldPress) bool {
	moved := p.at.Subtract(first.at)
	near := max(moved.X, -moved.X, moved.Y, -moved.Y) <= 2*glide.Slop
	return near && p.text == first.text && p.began.Sub(first.began) <= doubleTapTime
}

// EndFieldPress is for a release that the field did not get. The keyboard opens as a finger lands, and may
// move the field from under it. The tap would then pass for a long press, and select what is typed next.
func EndFieldPress() {
	if f, isField := stage.Focused().(*Field); isField && f.press != nil && !f.press.long {
		f.press = nil
	}
}

// MouseUp implements desktop.Mouseable.
func (f *Field) MouseUp(event *desktop.MouseEvent) {
	press := f.press
	f.press = nil
	f.Entry.MouseUp(event)
	if press == nil || f.drag != nil && f.drag.form != nil {
		return
	}
	if !press.long && !f.drag.moving() {
		f.countTap(*press, event)
	}
	stage.Keyboard.Summon()
	if press.long {
		f.showEditBar() // The keyboard may have moved the field.
	} else {
		f.offerSelection()
	}
}

// countTap selects a word at the second of two taps.
func (f *Field) countTap(press fieldPress, event *desktop.MouseEvent) {
	if press.repeats(f.lastTap) {
		f.lastTap = fieldPress{}
		f.Entry.DoubleTapped(&event.PointEvent)
	} else {
		f.lastTap = press
	}
}

// DoubleTapped implements fyne.DoubleTappable, and leaves the work to countTap. Fyne pairs any two quick taps on
// a field, however far apart and whatever was typed between them, and the next key would replace a word.
func (f *Field) DoubleTapped(*fyne.PointEvent) {}

// TappedSecondary implements fyne.SecondaryTappable. Fyne's own menu is too small to touch.
func (f *Field) TappedSecondary(*fyne.PointEvent) { f.showEditBar() }

// FocusLost implements fyne.Focusable.
func (f *Field) FocusLost() {
	f.Entry.FocusLost()
	f.hideEditBar()
}

// offerSelection shows the edit bar to an owner who has no keys with which to copy.
func (f *Field) offerSelection() {
	if f.SelectedText() != "" && stage.Keyboard.View().Visible() {
		f.showEditBar()
	}
}

func (f *Field) showEditBar() {
	found := Find(stage.Front(), f)
	if found == nil {
		return
	}
	buttons := Row(0)
	offer := func(name string, do func()) {
		face := Pad(8, 8, Centre(NewLabel(name, Control.Fixed())))
		buttons.Add(NewTile(name, Quiet, face, func() {
			f.hideEditBar()
			do()
			stage.Keyboard.Reconsider()
		}))
	}
	clipboard := fyne.CurrentApp().Clipboard()
	if f.SelectedText() != "" && !f.secret {
		offer("Cut", func() { f.TypedShortcut(&fyne.ShortcutCut{Clipboard: clipboard}) })
		offer("Copy", func() {
			f.TypedShortcut(&fyne.ShortcutCopy{Clipboard: clipboard})
			stage.Confirm("Copied")
		})
	}
	if !stage.sealed {
		offer("Paste", func() { f.TypedShortcut(&fyne.ShortcutPaste{Clipboard: clipboard}) })
	}
	if f.Text != f.SelectedText() {
		offer("Select all", func() {
			f.SelectAll()
			f.showEditBar()
		})
	}
	if len(buttons.Objects) > 0 {
		f.editBar = Panel(2, buttons)
		stage.ShowTip(f.editBar, found.At, fyne.NewSize(min(f.Size().Width, Sizes.Dialog), f.Size().Height))
	}
}

func (f *Field) hideEditBar() {
	if f.editBar != nil {
		stage.hideTipIf(f.editBar)
		f.editBar = nil
	}
}

// refuses keeps a secret off the clipboard, even while it is shown. It also keeps the clipboard out of a
// locked screen, where anybody could paste it and press Show.
func (f *Field) refuses(shortcut fyne.Shortcut) bool {
	switch shortcut.(type) {
	case *fyne.ShortcutCopy, *fyne.ShortcutCut:
		return f.secret
	case *fyne.ShortcutPaste:
		return stage.sealed
	}
	return false
}

// BeforeCaret returns the text up to the caret. It reports false unless typing would add to a word's end.
func (f *Field) BeforeCaret() (text string, atEnd bool) {
	runes := []rune(f.Text)
	caret := min(f.CursorTextOffset(), len(runes))
	atEnd = caret == len(runes) || runes[caret] == ' ' || runes[caret] == '\n'
	return string(runes[:caret]), atEnd && f.SelectedText() == ""
}

// Edit types a key of the on-screen keyboard. It neither hides that nor moves the focus.
func (f *Field) Edit(r rune, name fyne.KeyName) {
	f.hideEditBar()
	switch {
	case r != 0:
		f.Entry.TypedRune(r)
	case name == fyne.KeyLeft || name == fyne.KeyRight:
		f.Entry.TypedKey(&fyne.KeyEvent{Name: name})
	default:
		f.TypedKey(&fyne.KeyEvent{Name: name})
	}
}
