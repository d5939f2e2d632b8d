package paint

import "image"

// stripCells is how many cells are composed at a time: few enough to stay in the fastest
// processor cache at usual sizes.
const stripCells = 32

// marginCells leaves room on each side for all the ink of a neighbour that reaches the strip.
const marginCells = maxBefore + maxAfter

// canvas is where a strip of cells is composed. Nothing is clipped on it, and the frame, which
// the X server may be reading, only ever receives finished pixels.
type canvas struct {
	pix    []uint32
	stride int
	cell   image.Point
	ramps  *ramps
}

func newCanvas(cell image.Point) canvas {
	stride := (stripCells + 2*marginCells) * cell.X
	return canvas{make([]uint32, stride*cell.Y), stride, cell, new(ramps)}
}

// clear gives the strip the backgrounds of its cells.
func (c *canvas) clear(looks []look) {
	start := marginCells * c.cell.X
	top := c.pix[start:][:len(looks)*c.cell.X]
	for i := range looks {
		span, bg := top[i*c.cell.X:][:c.cell.X], looks[i].bg
		for x := range span {
			span[x] = bg
		}
	}
	for y := 1; y < c.cell.Y; y++ {
		copy(c.pix[y*c.stride+start:], top)
	}
}

// from returns the pixels that a glyph's offsets count from, at a column of the strip or just outside it.
func (c *canvas) from(column int) []uint32 { return c.pix[(marginCells+column-maxBefore)*c.cell.X:] }

// print draws a contained glyph on cells that hold nothing but bg.
func (c *canvas) print(g *glyph, column int, fg, bg uint32) {
	pix := c.from(column)
	switch ramp := c.ramps.find(fg, bg); {
	case ramp != nil && g.bitmap == nil:
		ramp.printDots(pix, g.dots)
	case ramp != nil:
		ramp.printBitmap(pix[g.offset:], c.stride, g.bitmap, int(g.width))
	case g.bitmap == nil:
		newGradient(bg, fg).printDots(pix, g.dots, curveFor(fg, bg))
	default:
		newGradient(bg, fg).printBitmap(pix[g.offset:], c.stride, g.bitmap, int(g.width), curveFor(fg, bg))
	}
}

// The four loops below take most of the painter's time. Inlined, they would run short of registers.

//go:noinline
func (r *ramp) printDots(pix []uint32, dots []dot) {
	for ; len(dots) >= 4; dots = dots[4:] {
		a, b, c, d := dots[0], dots[1], dots[2], dots[3]
		pix[a>>8], pix[b>>8], pix[c>>8], pix[d>>8] = r[uint8(a)], r[uint8(b)], r[uint8(c)], r[uint8(d)]
	}
	for _, d := range dots {
		pix[d>>8] = r[uint8(d)]
	}
}

//go:noinline
func (r *ramp) printBitmap(pix []uint32, stride int, bitmap []uint8, width int) {
	for at := 0; len(bitmap) > 0; at, bitmap = at+stride, bitmap[width:] {
		row := pix[at:][:width]
		for x, coverage := range bitmap[:width] {
			row[x] = r[coverage]
		}
	}
}

//go:noinline
func (g gradient) printDots(pix []uint32, dots []dot, weights *curve) {
	for _, d := range dots {
		pix[d>>8] = g.at(uint32(weights[uint8(d)]))
	}
}

//go:noinline
func (g gradient) printBitmap(pix []uint32, stride int, bitmap []uint8, width int, weights *curve) {
	for at := 0; len(bitmap) > 0; at, bitmap = at+stride, bitmap[width:] {
		row := pix[at:][:width]
		for x, coverage := range bitmap[:width] {
			row[x] = g.at(uint32(weights[coverage]))
		}
	}
}

// blend draws a glyph's dots over whatever is there; bg only chooses the gamma.
func (c *canvas) blend(g *glyph, column int, fg, bg uint32) {
	pix := c.from(column)
	if g.colors != nil {
		for i, d := range g.dots {
			pix[d>>8] = mix(pix[d>>8], opaque, uint32(uint8(d))+1) + g.colors[i]
		}
		return
	}
	weights := curveFor(fg, bg)
	for _, d := range g.dots {
		pix[d>>8] = mix(pix[d>>8], fg, uint32(weights[uint8(d)]))
	}
}

// copyTo copies the part of the strip that falls in area, given the strip's place in the frame.
func (c *canvas) copyTo(frame Frame, area image.Rectangle, at image.Point) {
	from := (area.Min.Y-at.Y)*c.stride + marginCells*c.cell.X + area.Min.X - at.X
	for y := area.Min.Y; y < area.Max.Y; y++ {
		copy(frame.Pix[y*frame.Width+area.Min.X:][:area.Dx()], c.pix[from:])
		from += c.stride
	}
}
