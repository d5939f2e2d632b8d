package kit

import (
	"time"

	"fyne.io/fyne/v2"
)

// The room between a tip and the window's edge, and between a tip and what it is about.
const tipEdge, tipGap = 2, 2

// explanationTime is how long an explanation stays after the finger has lifted.
const explanationTime = 3 * time.Second

// ShowTip floats content above an area of the window, or below it where there is no room. Unlike a
// dialog it leaves the focus and the on-screen keyboard alone. It replaces any other tip.
func (s *Stage) ShowTip(content fyne.CanvasObject, at fyne.Position, size fyne.Size) {
	room := s.View.Size()
	width := min(widthOf(content), Sizes.Dialog, room.Width-2*tipEdge)
	height := HeightFor(content, width)
	left := min(max(at.X+(size.Width-width)/2, tipEdge), room.Width-width-tipEdge)
	top := at.Y - height - tipGap
	if top < 0 {
		top = at.Y + size.Height + tipGap
	}
	s.Tip.Objects = []fyne.CanvasObject{content}
	Place(s.Tip, left, top, width, height)
	content.Resize(s.Tip.Size())
	s.Tip.Show()
	s.requestFrame()
}

// HideTip removes the tip, if there is one.
func (s *Stage) HideTip() {
	if s.Tip.Visible() {
		s.Tip.Objects = nil
		s.Tip.Hide()
		s.requestFrame()
	}
}

// hideTipIf removes the tip if it still shows this content.
func (s *Stage) hideTipIf(content fyne.CanvasObject) {
	if len(s.Tip.Objects) > 0 && s.Tip.Objects[0] == content {
		s.HideTip()
	}
}

// explain shows what a control is for, and returns the function that lets that fade.
func (s *Stage) explain(control fyne.CanvasObject, title, detail string) (release func()) {
	found := Find(s.View, control)
	if found == nil {
		return func() {}
	}
	text := Column(2, NewParagraph(title, Strong))
	if detail != "" {
		text.Add(NewParagraph(detail, Body))
	}
	tip := Balloon(12, text)
	s.ShowTip(tip, found.At, control.Size())
	return func() { After(explanationTime, func() { s.hideTipIf(tip) }) }
}
