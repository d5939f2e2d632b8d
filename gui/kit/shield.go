package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// shield takes every kind of pointer event, so that none reaches what lies below it. Because it is
// draggable, it also receives a tap that moves slightly on a button above it, and passes that on.
type shield struct {
	widget.BaseWidget
	look    fyne.CanvasObject
	onTap   func()
	touched bool
}

func newShield(look fyne.CanvasObject, onTap func()) *shield {
	s := &shield{look: look, onTap: onTap}
	s.ExtendBaseWidget(s)
	return s
}

func (s *shield) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(s.look) }
func (s *shield) MouseDown(*desktop.MouseEvent)       { s.touched = true }
func (s *shield) MouseIn(*desktop.MouseEvent)         {}
func (s *shield) MouseMoved(*desktop.MouseEvent)      {}
func (s *shield) MouseOut()                           {}
func (s *shield) Dragged(*fyne.DragEvent)             {}
func (s *shield) DragEnd()                            {}
func (s *shield) Scrolled(*fyne.ScrollEvent)          {}
func (s *shield) Cursor() desktop.Cursor              { return desktop.DefaultCursor }

func (s *shield) MouseUp(event *desktop.MouseEvent) {
	EndFieldPress()
	if pressed != nil {
		pressed.MouseUp(event)
	} else if s.touched && s.onTap != nil {
		s.onTap()
	}
	s.touched = false
}
