package terminal

import (
	"image"
	"math"

	"archipelago-terminal/terminal/history"
	"archipelago-terminal/terminal/paint"
)

// handleRadius and handleReach are a selection handle's knob and half its touch target, in units.
const handleRadius, handleReach = 8, 22

// Touched describes a selection that a finger has made and let go of.
type Touched struct {
	Shown bool
	// The selection and its handles lie between Top and Bottom, in units from the terminal's top.
	X, Top, Bottom float32
	Link           string // What the selection starts in, if that is a link.
}

// handle is one end of such a selection, in the frame's pixels.
type handle struct {
	stem   image.Rectangle // The cell edge that it marks.
	knob   image.Point
	radius int
}

// handles returns the selection's start and end, or nothing if it has no handles. The caller holds t.mu.
func (t *Terminal) handles() []handle {
	r, cell := &t.review, t.cellSize()
	if !r.touched || r.selection.Empty() {
		return nil
	}
	radius := int(handleRadius * t.place.scale)
	pane := r.doc.Bounds()
	origin := t.place.margin.Add(image.Pt(pane.Min.X*cell.X, pane.Min.Y*cell.Y))
	room := image.Rectangle{Min: origin, Max: origin.Add(image.Pt(pane.Dx()*cell.X, pane.Dy()*cell.Y))}.Inset(radius)
	at := func(p history.Point, below bool) handle {
		top := origin.Add(image.Pt(p.Col*cell.X, p.Row*cell.Y-r.top(cell.Y)))
		h := handle{stem: image.Rect(top.X-radius/8, top.Y, top.X+radius/8, top.Y+cell.Y), radius: radius}
		// A knob changes sides where the pane's edge would cut it off.
		h.knob.Y = top.Y - radius
		if h.knob.Y < room.Min.Y || below && top.Y+cell.Y+radius <= room.Max.Y {
			h.knob.Y = top.Y + cell.Y + radius
		}
		h.knob.X = min(max(top.X, room.Min.X), room.Max.X)
		return h
	}
	return []handle{at(r.selection.From, false), at(r.selection.To, true)}
}

// touched describes the handles for the controls around the terminal. The caller holds t.mu.
func (t *Terminal) touched() Touched {
	ends := t.handles()
	if ends == nil || t.review.selecting {
		return Touched{}
	}
	scale, reach := t.place.scale, float32(handleRadius+handleReach)
	return Touched{
		Shown: true, Link: t.review.doc.LinkAt(t.review.selection.From),
		X:   float32(ends[0].knob.X+ends[1].knob.X) / 2 / scale,
		Top: float32(ends[0].stem.Min.Y)/scale - reach, Bottom: float32(ends[1].stem.Max.Y)/scale + reach,
	}
}

// grabHandle resumes selecting if a press is on a handle, and returns how far that is from the cell that it holds.
func (t *Terminal) grabHandle(press image.Point) (offset image.Point, grabbed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	nearest, reach := math.MaxInt, int(handleReach*t.place.scale)
	var anchor history.Span
	for i, h := range t.handles() {
		away := press.Sub(h.knob)
		squared := away.X*away.X + away.Y*away.Y
		if max(away.X, -away.X, away.Y, -away.Y) <= reach && squared < nearest {
			// The other end stays; this one holds the cell just inside it.
			fixed, inward := t.review.selection.To, t.cellSize().X/2
			if i == 1 {
				fixed, inward = t.review.selection.From, -inward
			}
			nearest, anchor, grabbed = squared, history.Span{From: fixed, To: fixed}, true
			offset = h.stem.Min.Add(h.stem.Size().Div(2)).Add(image.Pt(inward, 0)).Sub(press)
		}
	}
	if grabbed {
		t.inOrder(func() {
			t.edit(func(r *review, _ int) { r.anchor, r.selecting = anchor, r.doc != nil })
		})
	}
	return offset, grabbed
}

func (h handle) paint(frame paint.Frame, clip image.Rectangle, rgb uint32) {
	fill(frame, h.stem.Intersect(clip), rgb)
	box := image.Rectangle{Min: h.knob, Max: h.knob}.Inset(-h.radius).Intersect(clip)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			cover := min(max(float64(h.radius)+0.5-math.Hypot(float64(x-h.knob.X)+0.5, float64(y-h.knob.Y)+0.5), 0), 1)
			pixel := &frame.Pix[y*frame.Width+x]
			mixed := uint32(opaque)
			for shift := 0; shift < 24; shift += 8 {
				mixed |= uint32(float64(*pixel>>shift&0xff)*(1-cover)+float64(rgb>>shift&0xff)*cover) << shift
			}
			*pixel = mixed
		}
	}
}
