package render

import (
	"hash/maphash"
	"image"
)

// scene is one frame, in pixels. It does not change once it is recorded, so any goroutine may paint it.
type scene struct {
	size       image.Point
	background pixel
	shapes     []shape // From the bottom up.
}

// shape is a figure at a place.
type shape struct {
	figure  figure
	bounds  image.Rectangle
	visible image.Rectangle // The part of bounds that is not clipped.
	tint    pixel           // The colour of text and of lines.
	// identity is equal for figures that look the same within the same bounds.
	identity uint64
	// rim, if it is not 0, says that the figure is of one colour further than this from its edges.
	rim int
}

// figure is what a shape looks like.
type figure interface {
	// paint draws the part of s that lies in area, which is within s.visible.
	paint(frame *bitmap, s *shape, area image.Rectangle)
}

func (s *scene) paint(frame *bitmap, area image.Rectangle) {
	frame.fill(area, s.background)
	for i := range s.shapes {
		shape := &s.shapes[i]
		if shape.visible.Overlaps(area) {
			shape.figure.paint(frame, shape, shape.visible.Intersect(area))
		}
	}
}

var seed = maphash.MakeSeed()

func identify[T comparable](value T) uint64 { return maphash.Comparable(seed, value) }
