package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Field is a one-line text entry that the arrow keys and Escape can leave.
type Field struct {
	widget.Entry
	// OnKey may take a key first, by returning true.
	OnKey func(*fyne.KeyEvent) bool
}

// NewField makes an empty field. The placeholder is also its name.
func NewField(placeholder string) *Field {
	f := &Field{Entry: widget.Entry{PlaceHolder: placeholder, Wrapping: fyne.TextWrap(fyne.TextTruncateClip)}}
	f.ExtendBaseWidget(f)
	return f
}

// AcceptsTab implements fyne.Tabbable: the stage moves the focus, and keeps it inside a dialog.
func (f *Field) AcceptsTab() bool { return true }

// TypedKey implements fyne.Focusable.
func (f *Field) TypedKey(event *fyne.KeyEvent) {
	if f.OnKey != nil && f.OnKey(event) {
		return
	}
	switch event.Name {
	case fyne.KeyUp, fyne.KeyDown, fyne.KeyTab, fyne.KeyEscape:
		stage.typedKey(event)
	default:
		f.Entry.TypedKey(event)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (f *Field) TypedShortcut(shortcut fyne.Shortcut) {
	if !stage.typedShortcut(shortcut) {
		f.Entry.TypedShortcut(shortcut)
	}
}

// SelectAll selects the text, so that typing replaces it.
func (f *Field) SelectAll() { f.TypedShortcut(&fyne.ShortcutSelectAll{}) }

// Labelled puts a caption above a control.
func Labelled(caption string, control fyne.CanvasObject) *fyne.Container {
	return Column(6, NewLabel(caption, Tag), control)
}
