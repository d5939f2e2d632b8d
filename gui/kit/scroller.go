package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"archipelago-terminal/terminal/glide"
)

// wheelGain turns Fyne's 25 units a notch into about three lines.
const wheelGain = 3

// flung is the scroller that a finger last released, which may still be coasting.
var flung *Scroller

// Coasting reports whether a scroller is still moving after a swipe.
func Coasting() bool { return flung != nil && flung.glide.Flinging() }

// stopFling stops a coasting scroller, and reports whether there was one. A touch that stops one does
// not count as a tap.
func stopFling() bool {
	if !Coasting() {
		return false
	}
	flung.glide.Stop()
	return true
}

// Cropped is a widget that may be far taller than the window, and draws only the part that is in view.
type Cropped interface {
	// Crop takes a range that is measured from the widget's top.
	Crop(top, bottom float32)
}

// Scroller moves content up and down by finger, wheel and focus. Fyne's scroll container ignores a
// dragging finger.
type Scroller struct {
	widget.BaseWidget
	// Crops tells each Cropped widget inside which part of it is in view.
	Crops bool
	// OnMoved runs whenever the offset, or the room to scroll in, may have changed. It may be nil.
	OnMoved func()

	content fyne.CanvasObject
	thumb   *canvas.Rectangle
	glide   glide.Glide
	offset  float32
	wander  float32   // How far the finger has moved, while that may still be a tap.
	panned  *Scroller // The one that the finger is moving: this one, or one around it.
	// fill, which a List sets, builds the rows in view. It may correct the offset and the content's height.
	fill func(scrolled bool)
}

// NewScroller makes content scroll when it is taller than the room for it.
func NewScroller(content fyne.CanvasObject) *Scroller {
	s := &Scroller{content: content, thumb: &canvas.Rectangle{FillColor: Colors.Title.Alpha(22), CornerRadius: 2}}
	s.glide.Move = func(delta float32) bool {
		s.ScrollTo(s.offset - delta)
		return s.offset > 0 && s.offset < s.room() || delta == 0
	}
	s.ExtendBaseWidget(s)
	return s
}

// Offset is how far the content has been scrolled.
func (s *Scroller) Offset() float32 { return s.offset }

func (s *Scroller) room() float32 { return max(s.content.Size().Height-s.Size().Height, 0) }

// ScrollTo scrolls to an offset from the content's top, or as near as the content allows.
func (s *Scroller) ScrollTo(offset float32) {
	s.offset = min(max(offset, 0), s.room())
	if s.fill != nil {
		s.fill(true)
	}
	s.placeContent()
}

func (s *Scroller) placeContent() {
	place(s.content, fyne.NewPos(0, -s.offset), s.content.Size())
	size := s.Size()
	SetVisible(s.thumb, s.room() > 0)
	if s.room() > 0 {
		length := max(size.Height*size.Height/s.content.Size().Height, 24)
		Place(s.thumb, size.Width-6, (size.Height-length)*s.offset/s.room(), 4, length)
	}
	if s.Crops {
		s.crop()
	}
	if s.OnMoved != nil {
		s.OnMoved()
	}
}

func (s *Scroller) crop() {
	for _, located := range Locate(s.content) {
		if cropped, ok := located.Object.(Cropped); ok {
			cropped.Crop(-located.At.Y, s.Size().Height-located.At.Y)
		}
	}
}

// AtEnd reports whether the end of the content is in view.
func (s *Scroller) AtEnd() bool { return s.offset >= s.room()-1 }

// mover returns the scroller that a movement is for: this one, or one around it if this one can go no further.
func (s *Scroller) mover(down float32) *Scroller {
	if down > 0 && s.offset > 0 || down < 0 && !s.AtEnd() {
		return s
	}
	if outer := scrollerAround(s); outer != nil {
		return outer.mover(down)
	}
	return s
}

// scrollerAround returns the nearest scroller that holds an object, or nil.
func scrollerAround(object fyne.CanvasObject) *Scroller {
	found := Find(stage.View, object)
	if found == nil {
		return nil
	}
	scroller, _ := region(found).(*Scroller)
	return scroller
}

// reveal scrolls just enough to show a vertical range, which is measured from the scroller's top.
func (s *Scroller) reveal(top, bottom float32) {
	margin := min(max((s.Size().Height-bottom+top)/2, 0), 16)
	s.glide.Stop()
	s.ScrollTo(s.offset + min(max(bottom+margin-s.Size().Height, 0), top-margin))
}

// Raise scrolls an object to the top, or as near as the content allows.
func (s *Scroller) Raise(object fyne.CanvasObject) {
	s.Refresh()
	if found := Find(s.content, object); found != nil {
		s.ScrollTo(found.At.Y - s.content.Position().Y - 16)
	}
}

// Scrolled implements fyne.Scrollable.
func (s *Scroller) Scrolled(event *fyne.ScrollEvent) {
	s.mover(event.Scrolled.DY).glide.Push(event.Scrolled.DY * wheelGain)
}

// Dragged implements fyne.Draggable.
func (s *Scroller) Dragged(event *fyne.DragEvent) {
	if s.panned != nil {
		s.panned.glide.Drag(event.Dragged.DY)
		return
	}
	s.wander += event.Dragged.DY
	if max(s.wander, -s.wander) > glide.Slop {
		s.panned = s.mover(s.wander)
		cancelPress()
		stage.HideTip()
		s.panned.glide.Drag(s.wander)
	}
}

// DragEnd implements fyne.Draggable.
func (s *Scroller) DragEnd() {
	if s.panned != nil {
		flung = s.panned
		s.panned.glide.Release()
	}
	s.panned = nil
	s.wander = 0
}

func (s *Scroller) children() []fyne.CanvasObject   { return []fyne.CanvasObject{s.content} }
func (s *Scroller) naturalWidth() float32           { return widthOf(s.content) }
func (s *Scroller) heightFor(width float32) float32 { return HeightFor(s.content, width) }

// CreateRenderer implements fyne.Widget.
func (s *Scroller) CreateRenderer() fyne.WidgetRenderer { return scrollerRenderer{s} }

type scrollerRenderer struct{ s *Scroller }

func (r scrollerRenderer) Layout(size fyne.Size) {
	if r.s.fill != nil {
		r.s.fill(false)
		r.s.placeContent()
		return
	}
	r.s.content.Resize(fyne.NewSize(size.Width, HeightFor(r.s.content, size.Width)))
	r.s.ScrollTo(r.s.offset)
}

// MinSize follows the content, so that a dialog around it is laid out again when that grows.
func (r scrollerRenderer) MinSize() fyne.Size { return r.s.content.MinSize() }

func (r scrollerRenderer) Objects() []fyne.CanvasObject {
	return []fyne.CanvasObject{r.s.content, r.s.thumb}
}

func (r scrollerRenderer) Refresh() {
	r.s.content.Refresh()
	r.Layout(r.s.Size())
}

func (r scrollerRenderer) Destroy() {}
