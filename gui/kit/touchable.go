package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// touched is the Touchable under a finger that has not yet lifted or begun to scroll.
var touched *Touchable

// Touchable reports taps on content, such as a line of text, that is too small or too plain to be a
// Button. The keyboard cannot reach it, so what it does should be offered in some other way too.
type Touchable struct {
	widget.BaseWidget
	// OnTap receives the tap's position within the content.
	OnTap func(at fyne.Position)

	content fyne.CanvasObject
}

// NewTouchable makes content report taps. A drag that scrolls it is not one.
func NewTouchable(content fyne.CanvasObject, onTap func(at fyne.Position)) *Touchable {
	t := &Touchable{OnTap: onTap, content: content}
	t.ExtendBaseWidget(t)
	return t
}

// MouseDown implements desktop.Mouseable.
func (t *Touchable) MouseDown(*desktop.MouseEvent) {
	if !stopFling() {
		touched = t
	}
}

// MouseUp implements desktop.Mouseable.
func (t *Touchable) MouseUp(event *desktop.MouseEvent) {
	tapped := touched == t
	cancelPress()
	if tapped {
		t.OnTap(event.Position)
	}
}

func (t *Touchable) children() []fyne.CanvasObject   { return []fyne.CanvasObject{t.content} }
func (t *Touchable) naturalWidth() float32           { return widthOf(t.content) }
func (t *Touchable) heightFor(width float32) float32 { return HeightFor(t.content, width) }

// CreateRenderer implements fyne.Widget.
func (t *Touchable) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(t.content) }
