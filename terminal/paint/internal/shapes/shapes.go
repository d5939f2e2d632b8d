// Package shapes draws the characters that must meet their neighbours exactly, which no font
// can promise at every cell size.
package shapes

import "image"

// Draw returns the coverage of r in a cell of w by h pixels, or nil if r is left to the fonts.
func Draw(r rune, w, h int) *image.Alpha {
	var draw func(cell, rune)
	switch {
	case r >= 0x23ba && r <= 0x23bd:
		draw = cell.scanLine
	case r >= 0x2500 && r <= 0x257f:
		draw = cell.box
	case r >= 0x2580 && r <= 0x259f:
		draw = cell.block
	case r >= 0x2800 && r <= 0x28ff:
		draw = cell.braille
	case r >= 0xe0b0 && r <= 0xe0bf:
		draw = cell.powerline
	case r >= 0x1fb00 && r <= 0x1fb3b:
		draw = cell.sextant
	default:
		return nil
	}
	c := newCell(w, h)
	draw(c, r)
	return c.mask
}

// Stroke returns the thickness of a light line in cells of width w.
func Stroke(w int) int { return max(1, (w+3)/8) }

// Frame returns a hollow rectangle.
func Frame(box image.Rectangle, thickness int) *image.Alpha {
	c := cell{mask: image.NewAlpha(box)}
	c.fill(box, opaque)
	c.fill(box.Inset(thickness), 0)
	return c.mask
}

// Solid returns a filled rectangle.
func Solid(box image.Rectangle) *image.Alpha {
	c := cell{mask: image.NewAlpha(box)}
	c.fill(box, opaque)
	return c.mask
}

const opaque = 0xff

// cell is a mask being drawn.
type cell struct {
	mask         *image.Alpha
	w, h, stroke int
}

func newCell(w, h int) cell { return cell{image.NewAlpha(image.Rect(0, 0, w, h)), w, h, Stroke(w)} }

func (c cell) fill(box image.Rectangle, coverage uint8) {
	box = box.Intersect(c.mask.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			c.mask.Pix[c.mask.PixOffset(x, y)] = coverage
		}
	}
}

func (c cell) rect(x0, y0, x1, y1 int) { c.fill(image.Rect(x0, y0, x1, y1), opaque) }

// smooth adds the antialiased region where inside holds.
func (c cell) smooth(inside func(x, y float64) bool) {
	const samples = 8
	for i := range c.mask.Pix {
		x, y, hits := float64(i%c.w), float64(i/c.w), 0
		for s := range samples * samples {
			if inside(x+(float64(s%samples)+0.5)/samples, y+(float64(s/samples)+0.5)/samples) {
				hits++
			}
		}
		c.mask.Pix[i] = max(c.mask.Pix[i], uint8(hits*opaque/(samples*samples)))
	}
}

// split returns the pixel nearest to part/parts of size.
func split(size, part, parts int) int { return (2*size*part + parts) / (2 * parts) }
