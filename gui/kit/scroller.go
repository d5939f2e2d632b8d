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

// stopFling stops a coasting scroller, and reports whether there was one. A touch that stops one does
// not count as a tap.
func stopFling() bool {
	if flung == nil || !flung.glide.Flinging() {
		return false
	}
	flung.glide.Stop()
	return true
}

// Scroller moves content up and down by finger, wheel and focus. Fyne's scroll container ignores a
// dragging finger.
type Scroller struct {
	widget.BaseWidget
	content fyne.CanvasObject
	thumb   *canvas.Rectangle
	glide   glide.Glide
	offset  float32
	wander  float32 // How far the finger has moved, while that may still be a tap.
	panning bool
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
func (s *Scroller) Scrolled(event *fyne.ScrollEvent) { s.glide.Push(event.Scrolled.DY * wheelGain) }

// Dragged implements fyne.Draggable.
func (s *Scroller) Dragged(event *fyne.DragEvent) {
	if s.panning {
		s.glide.Drag(event.Dragged.DY)
		return
	}
	s.wander += event.Dragged.DY
	if max(s.wander, -s.wander) > glide.Slop {
		s.panning = true
		cancelPress()
		s.glide.Drag(s.wander)
	}
}

// DragEnd implements fyne.Draggable.
func (s *Scroller) DragEnd() {
	if s.panning {
		flung = s
		s.glide.Release()
	}
	s.panning = false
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
