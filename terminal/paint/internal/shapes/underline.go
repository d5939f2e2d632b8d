package shapes

import (
	"image"
	"math"

	"archipelago-terminal/terminal/screen"
)

// Underline returns one cell's length of an underline that starts at row top, or as near as
// fits. Every style repeats with the cell, so it runs on unbroken.
func Underline(style screen.Underline, w, h, top int) *image.Alpha {
	c := newCell(w, h)
	line := func(y int) { c.rect(0, y, w, y+c.stroke) }
	top = min(top, h-c.stroke)
	switch style {
	case screen.DoubleUnderline:
		top = min(top, h-3*c.stroke)
		line(top)
		line(top + 2*c.stroke)
	case screen.CurlyUnderline:
		c.wave(top)
	case screen.DottedUnderline:
		dots := max(1, w/(2*c.stroke))
		for i := range dots {
			x := split(w, i, dots)
			c.rect(x, top, x+c.stroke, top+c.stroke)
		}
	case screen.DashedUnderline:
		gap := max(1, split(w, 3, 8))
		c.rect(gap/2, top, w-gap+gap/2, top+c.stroke)
	default:
		line(top)
	}
	return c.mask
}

func (c cell) wave(top int) {
	height := c.stroke + max(2, c.w/4)
	amplitude := float64(height-c.stroke) / 2
	middle := float64(min(top, c.h-height)) + float64(height)/2
	frequency := 2 * math.Pi / float64(c.w)
	c.smooth(func(x, y float64) bool {
		sin, cos := math.Sincos(x * frequency)
		return math.Abs(y-middle-amplitude*cos) <= float64(c.stroke)/2*math.Hypot(1, amplitude*frequency*sin)
	})
}
