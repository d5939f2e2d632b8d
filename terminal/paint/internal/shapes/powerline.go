package shapes

import (
	"math"
	"slices"
)

// powerline draws U+E0B0 to U+E0BF. They come in fours: solid, thin, and the two mirrored.
func (c cell) powerline(r rune) {
	w, h, stroke := float64(c.w), float64(c.h), float64(c.stroke)
	thin, mirrored := r&1 != 0, r&2 != 0
	switch r &^ 3 {
	case 0xe0b0: // Arrows.
		c.smooth(func(x, y float64) bool {
			depth := (w*(h/2-math.Abs(y-h/2)) - x*h/2) / math.Hypot(w, h/2)
			if thin {
				return math.Abs(depth) <= stroke/2
			}
			return depth >= 0
		})
	case 0xe0b4: // Half discs.
		c.smooth(func(x, y float64) bool {
			within := func(inset float64) bool { return math.Hypot(x/(w-inset), (y-h/2)/(h/2-inset)) <= 1 }
			return within(0) && (!thin || !within(stroke))
		})
	default: // Triangles in the lower corners, then in the upper.
		upper := r >= 0xe0bc
		if thin {
			c.diagonal(upper)
			break
		}
		c.smooth(func(x, y float64) bool {
			if upper {
				y = h - y
			}
			return x*h <= y*w
		})
	}
	if mirrored {
		for row := range slices.Chunk(c.mask.Pix, c.w) {
			slices.Reverse(row)
		}
	}
}
