package kit

import (
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Field is a text entry that the arrow keys and Escape can leave.
type Field struct {
	widget.Entry
	// OnKey may take a key first, by returning true.
	OnKey func(*fyne.KeyEvent) bool
	// OnPasteOther, if set, takes a paste while the clipboard holds no text. It may hold an image.
	OnPasteOther func()

	// Prose says that it takes sentences, for which the on-screen keyboard has punctuation and suggestions.
	Prose bool

	drag     *fieldDrag // It is nil until the field is drawn.
	press    *fieldPress
	lastTap  fieldPress
	editBar  fyne.CanvasObject
	replaced bool // The text was set while the field did not have the focus.
	secret   bool
	reveal   *Button // Only a secret field has one.
}

// NewField makes an empty field. The placeholder is also its name.
func NewField(placeholder string) *Field {
	f := &Field{Entry: widget.Entry{PlaceHolder: placeholder, Wrapping: fyne.TextWrap(fyne.TextTruncateClip)}}
	f.ExtendBaseWidget(f)
	return f
}

// NewSentenceField makes a field for one line of prose.
func NewSentenceField(placeholder string) *Field {
	f := NewField(placeholder)
	f.Prose = true
	return f
}

// NewArea makes a field for several lines of prose.
func NewArea(placeholder string) *Field {
	f := NewSentenceField(placeholder)
	f.MultiLine = true
	f.Wrapping = fyne.TextWrapWord
	return f
}

// FocusGained implements fyne.Focusable.
func (f *Field) FocusGained() {
	f.Entry.FocusGained()
	if f.replaced && f.MultiLine && f.SelectedText() == "" {
		f.caretToEnd() // Its lines were not known before it was drawn.
	}
	f.replaced = false
	stage.Keyboard.Follow(f)
}

// TypedRune implements fyne.Focusable.
func (f *Field) TypedRune(r rune) {
	stage.Keyboard.Yield()
	f.hideEditBar()
	f.Entry.TypedRune(r)
}

// AcceptsTab implements fyne.Tabbable: the stage moves the focus, and keeps it inside a dialog.
func (f *Field) AcceptsTab() bool { return true }

// TypedKey implements fyne.Focusable.
func (f *Field) TypedKey(event *fyne.KeyEvent) {
	f.hideEditBar()
	if f.OnKey != nil && f.OnKey(event) {
		return
	}
	leaves := map[fyne.KeyName]bool{fyne.KeyUp: true, fyne.KeyDown: true, fyne.KeyTab: true, fyne.KeyEscape: true}
	if f.SelectedText() == "" && !ShiftHeld() {
		leaves[fyne.KeyLeft] = f.CursorColumn == 0
		leaves[fyne.KeyRight] = f.CursorColumn == utf8.RuneCountInString(f.Text)
	}
	if f.MultiLine && strings.ContainsAny(f.Text, " \n") {
		leaves = map[fyne.KeyName]bool{fyne.KeyTab: true, fyne.KeyEscape: true, fyne.KeyUp: f.CursorRow == 0}
	}
	if leaves[event.Name] {
		stage.typedKey(event)
	} else {
		f.Entry.TypedKey(event)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (f *Field) TypedShortcut(shortcut fyne.Shortcut) {
	if f.refuses(shortcut) {
		return
	}
	paste, isPaste := shortcut.(*fyne.ShortcutPaste)
	if isPaste && f.OnPasteOther != nil && !isText(paste.Clipboard.Content()) {
		f.OnPasteOther()
		return
	}
	if !stage.typedShortcut(shortcut) {
		f.Entry.TypedShortcut(shortcut)
	}
}

// SetText replaces the text, and puts the caret after it. A secret is hidden again.
func (f *Field) SetText(text string) {
	f.setRevealed(false)
	stage.Keyboard.Reconsider()
	f.Entry.SetText(text)
	f.caretToEnd()
	f.replaced = stage.Focused() != f
}

func (f *Field) caretToEnd() { f.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyPageDown}) }

// Insert puts text at the caret, in place of any selection.
func (f *Field) Insert(text string) {
	f.Entry.TypedShortcut(&fyne.ShortcutPaste{Clipboard: fixedClipboard(text)})
}

// fixedClipboard gives an entry some text to paste, which is its only way to take several characters at once.
type fixedClipboard string

func (c fixedClipboard) Content() string { return string(c) }
func (fixedClipboard) SetContent(string) {}

// GrownHeight is the height at which a field of several lines shows all of its text, up to a limit.
func (f *Field) GrownHeight(limit float32) float32 {
	return max(min(f.textHeight(), limit), f.MinSize().Height)
}

func (f *Field) textHeight() float32 {
	if f.drag == nil || f.drag.text == nil {
		return 0
	}
	return f.drag.text.Content.MinSize().Height + 2*Theme{}.Size(theme.SizeNameInputBorder)
}

// SelectAll selects the text, so that typing replaces it.
func (f *Field) SelectAll() { f.TypedShortcut(&fyne.ShortcutSelectAll{}) }

// Labelled puts a caption above a control.
func Labelled(caption string, control fyne.CanvasObject) *fyne.Container {
	return Column(8, NewParagraph(caption, Tag), control)
}

// isText is false for an image's bytes too, which some programs hand over when they are asked for text.
func isText(clipboard string) bool { return clipboard != "" && utf8.ValidString(clipboard) }
