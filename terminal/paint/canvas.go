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
}

func newCanvas(cell image.Point) canvas {
	stride := (stripCells + 2*marginCells) * cell.X
	return canvas{make([]uint32, stride*cell.Y), stride, cell}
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

// stamp draws g at a column of the strip, which may be a neighbour's just outside it.
// bg only chooses the gamma.
func (c *canvas) stamp(g *glyph, column int, fg, bg uint32) {
	pix := c.pix[(marginCells+column-maxBefore)*c.cell.X:]
	if g.colors != nil {
		for i, d := range g.dots {
			p := &pix[d>>8]
			*p = mix(*p, 0, uint32(uint8(d))+1) + g.colors[i]
		}
		return
	}
	weights := lightOnDark
	if g.exact {
		weights = linear
	} else if brightness(fg) < brightness(bg) {
		weights = darkOnLight
	}
	for _, d := range g.dots {
		p := &pix[d>>8]
		*p = mix(*p, fg, uint32(weights[uint8(d)]))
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
