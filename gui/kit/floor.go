package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// floor is a focusable object under everything else. Fyne clears the focus after a click that ends
// over nothing focusable, which would undo the focus that a tapped button has just set.
type floor struct{ widget.BaseWidget }

func newFloor() *floor {
	f := new(floor)
	f.ExtendBaseWidget(f)
	return f
}

// FocusGained passes on the Tab that was pressed with nothing focused, since the floor comes first.
func (f *floor) FocusGained()                        { stage.moveFocus(fyne.KeyTab) }
func (f *floor) MouseDown(*desktop.MouseEvent)       {}
func (f *floor) MouseUp(*desktop.MouseEvent)         { EndFieldPress() }
func (f *floor) FocusLost()                          {}
func (f *floor) TypedRune(r rune)                    { stage.typedRune(r) }
func (f *floor) TypedKey(event *fyne.KeyEvent)       { stage.typedKey(event) }
func (f *floor) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(Stack()) }
