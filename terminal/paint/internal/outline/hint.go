package outline

import (
	"cmp"
	"slices"
)

// Zone is a height that many letters share, such as the x-height, and the pixel line it belongs on.
type Zone struct {
	Y, Snapped float32
	Top        bool // Whether letters end here, as opposed to standing on it.
}

// Lengths as fractions of the em.
const (
	overshoot     = 0.022 // How far round letters pass a zone.
	thickestStem  = 0.17
	shortestEdge  = 0.03
	sameEdgeSlack = 0.004
)

// edge is a level stretch of the outline: a flat, or the turning point of a curve.
type edge struct {
	y, left, right float32
	top            bool // The ink is below.
	snapped        float32
	placed         bool
}

// Hinter sharpens horizontal strokes by moving points up and down only, which keeps the
// shapes and spacing of letters. The zero value is ready.
type Hinter struct {
	edges   []edge
	anchors []Zone
}

// Snap moves the level edges of a path, in pixels, on to the grid; other points follow in proportion.
func (h *Hinter) Snap(path Path, em float32, zones []Zone) {
	h.findEdges(path, em)
	h.anchors = h.anchors[:0]
	for i := range h.edges {
		e := &h.edges[i]
		for _, zone := range zones {
			if e.top == zone.Top && abs(e.y-zone.Y) <= overshoot*em {
				h.place(e, zone.Snapped)
				break
			}
		}
	}
	// Stems that hang from a zone go first, so that the free ones fit in between.
	h.placeStems(em, true)
	for _, zone := range zones {
		if !slices.ContainsFunc(h.anchors, func(a Zone) bool { return abs(a.Y-zone.Y) < thickestStem*em }) {
			h.anchor(zone.Y, zone.Snapped)
		}
	}
	h.placeStems(em, false)
	path.Map(func(p Point) Point { return Point{p.X, h.follow(p.Y)} })
}

func (h *Hinter) findEdges(path Path, em float32) {
	h.edges = h.edges[:0]
	clockwise := path.area() < 0
	var pen Point
	for i := range path {
		points := path[i].Points()
		end := points[len(points)-1]
		if path[i].Op != Move {
			h.addEdge(pen, points[0], clockwise, em)
		}
		if len(points) > 1 {
			h.addEdge(points[len(points)-2], end, clockwise, em)
		}
		pen = end
	}
	h.edges = slices.DeleteFunc(h.edges, func(e edge) bool { return e.right-e.left < shortestEdge*em })
	// The longest edges matter most, and the first to be placed wins a conflict.
	slices.SortStableFunc(h.edges, func(a, b edge) int { return cmp.Compare(b.right-b.left, a.right-a.left) })
}

func (h *Hinter) addEdge(from, to Point, clockwise bool, em float32) {
	if abs(to.Y-from.Y)*20 >= abs(to.X-from.X) {
		return
	}
	found := edge{y: from.Y, left: min(from.X, to.X), right: max(from.X, to.X), top: to.X > from.X == clockwise}
	for i := range h.edges {
		if e := &h.edges[i]; e.top == found.top && abs(e.y-found.y) <= sameEdgeSlack*em {
			e.left, e.right = min(e.left, found.left), max(e.right, found.right)
			return
		}
	}
	h.edges = append(h.edges, found)
}

// placeStems gives each horizontal stroke a whole number of pixel rows.
func (h *Hinter) placeStems(em float32, anchoredOnly bool) {
	for i := range h.edges {
		bottom := &h.edges[i]
		top := h.topOfStem(bottom, em)
		if top == nil {
			continue
		}
		width := max(1, round(top.y-bottom.y))
		switch {
		case bottom.placed && top.placed:
		case bottom.placed:
			h.place(top, bottom.snapped+width)
		case top.placed:
			h.place(bottom, top.snapped-width)
		case !anchoredOnly:
			y := round(h.follow((bottom.y+top.y)/2) - width/2)
			if h.fits(bottom.y, y) && h.fits(top.y, y+width) {
				h.place(bottom, y)
				h.place(top, y+width)
			}
		}
	}
}

// topOfStem returns the nearest edge that closes the ink above bottom, if they make a stroke.
func (h *Hinter) topOfStem(bottom *edge, em float32) *edge {
	if bottom.top {
		return nil
	}
	var nearest *edge
	for i := range h.edges {
		e := &h.edges[i]
		if e.top && e.y > bottom.y && e.y-bottom.y <= thickestStem*em &&
			e.left < bottom.right && bottom.left < e.right && (nearest == nil || e.y < nearest.y) {
			nearest = e
		}
	}
	return nearest
}

func (h *Hinter) place(e *edge, snapped float32) {
	if h.anchor(e.y, snapped) {
		e.snapped, e.placed = snapped, true
	}
}

func (h *Hinter) anchor(y, snapped float32) bool {
	if !h.fits(y, snapped) {
		return false
	}
	h.anchors = slices.Insert(h.anchors, h.above(y), Zone{Y: y, Snapped: snapped})
	return true
}

// fits reports whether y can move to snapped without folding the outline or closing a gap in it.
func (h *Hinter) fits(y, snapped float32) bool {
	for _, a := range h.anchors {
		before, after := y-a.Y, snapped-a.Snapped
		if before*after < 0 || after == 0 && abs(before) > 0.5 {
			return false
		}
	}
	return true
}

// above returns the index of the first anchor higher than y.
func (h *Hinter) above(y float32) int {
	i := 0
	for i < len(h.anchors) && h.anchors[i].Y <= y {
		i++
	}
	return i
}

// follow returns where height y goes, given the anchors around it.
func (h *Hinter) follow(y float32) float32 {
	if len(h.anchors) == 0 {
		return y
	}
	i := h.above(y)
	low, high := h.anchors[max(i-1, 0)], h.anchors[min(i, len(h.anchors)-1)]
	if low.Y == high.Y {
		return y + low.Snapped - low.Y
	}
	return low.Snapped + (y-low.Y)*(high.Snapped-low.Snapped)/(high.Y-low.Y)
}

// area is negative when the outer contours run clockwise, as TrueType's do.
func (p Path) area() float32 {
	var sum float32
	var pen Point
	for i := range p {
		for _, to := range p[i].Points() {
			if p[i].Op != Move {
				sum += pen.X*to.Y - to.X*pen.Y
			}
			pen = to
		}
	}
	return sum / 2
}
