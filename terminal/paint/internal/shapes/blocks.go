package shapes

import (
	"image"
	"math"
)

// quadrants holds the quarters of U+2596 to U+259F, as bits in reading order.
var quadrants = [...]int{0b0100, 0b1000, 0b0001, 0b1101, 0b1001, 0b0111, 0b1011, 0b0010, 0b0110, 0b1110}

// shades come to a quarter, a half and three quarters once the painter has applied its gamma.
var shades = [...]uint8{42, 104, 175}

func (c cell) block(r rune) {
	switch {
	case r == '▀':
		c.mosaic(0b0011, 2)
	case r <= '█':
		c.rect(0, min(c.h-1, split(c.h, int('█'-r), 8)), c.w, c.h)
	case r <= '▏':
		c.rect(0, 0, max(1, split(c.w, int('▐'-r), 8)), c.h)
	case r == '▐':
		c.mosaic(0b1010, 2)
	case r <= '▓':
		c.fill(c.mask.Rect, shades[r-'░']) // Even tints tile at any size; patterns do not.
	case r == '▔':
		c.rect(0, 0, c.w, max(1, split(c.h, 1, 8)))
	case r == '▕':
		c.rect(min(c.w-1, split(c.w, 7, 8)), 0, c.w, c.h)
	default:
		c.mosaic(quadrants[r-'▖'], 2)
	}
}

// sextant counts through the patterns, of which Unicode leaves out the two half blocks.
func (c cell) sextant(r rune) {
	pattern := int(r-0x1fb00) + 1
	for _, half := range [...]int{0b010101, 0b101010} {
		if pattern >= half {
			pattern++
		}
	}
	c.mosaic(pattern, 3)
}

// mosaic fills the tiles of a grid two wide whose bits, in reading order, are set.
func (c cell) mosaic(pattern, rows int) {
	for i := range 2 * rows {
		if x, y := i%2, i/2; pattern>>i&1 != 0 {
			c.rect(split(c.w, x, 2), split(c.h, y, rows), split(c.w, x+1, 2), split(c.h, y+1, rows))
		}
	}
}

// braille spreads equal dots over the whole cell, so that graphs have an even pitch.
func (c cell) braille(r rune) {
	columns := [8]int{0, 0, 0, 1, 1, 1, 0, 1}
	rows := [8]int{0, 1, 2, 0, 1, 2, 3, 3}
	size := max(1, min(split(c.w, 1, 4), split(c.h, 1, 8)))
	for dot := range 8 {
		if r>>dot&1 == 0 {
			continue
		}
		x := (c.w*(2*columns[dot]+1) - 2*size + 1) / 4
		y := (c.h*(2*rows[dot]+1) - 4*size + 3) / 8
		if size < 4 { // Too few pixels to look round.
			c.rect(x, y, x+size, y+size)
			continue
		}
		c.disc(x, y, size)
	}
}

// disc draws a circle inside the square at x, y.
func (c cell) disc(x, y, size int) {
	radius := float64(size) / 2
	for dy := range size {
		for dx := range size {
			depth := radius + 0.6 - math.Hypot(float64(dx)+0.5-radius, float64(dy)+0.5-radius)
			c.fill(image.Rect(x+dx, y+dy, x+dx+1, y+dy+1), uint8(opaque*min(1, max(0, depth))))
		}
	}
}
