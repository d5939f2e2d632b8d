package paint

import (
	"image"
	"slices"
)

// dot is one inked pixel: its offset on the canvas from the cell to the left of the glyph's
// own, above 8 bits of coverage. Most of a cell is empty, so a list beats a bitmap.
type dot uint32

// glyph is a grapheme or a decoration, ready to stamp on a canvas.
type glyph struct {
	dots   []dot
	colors []uint32 // For a picture, the premultiplied colour of each dot.
	// bitmap replaces dots for a contained wide glyph: ideographs are dense, and many.
	// Its rows are width long, and the first begins at offset.
	bitmap        []uint8
	offset, width int32
	// before and after count the neighbouring cells that the ink reaches.
	before, after uint8
	// contained is set when the ink stays on the character's own background, so that
	// drawing it need not read the canvas.
	contained bool
}

// The most cells that a glyph may reach: an overhang on each side, and a wide one's second cell.
const maxBefore, maxAfter = 1, 2

var blank = &glyph{}

// packer turns images, whose origin is a cell's top left, into glyphs.
type packer struct {
	cell   image.Point
	stride int // Of the canvas.
	dots   []dot
}

// limit returns the pixels that a glyph of so many cells may ink.
func (p *packer) limit(cells int) image.Rectangle {
	return image.Rect(-maxBefore*p.cell.X, 0, (cells+maxAfter-1)*p.cell.X, p.cell.Y)
}

// mask packs the coverage of a narrow or a wide character.
func (p *packer) mask(mask *image.Alpha, wide bool) *glyph {
	const faintest = 4 // Less is invisible, and would only widen the glyph's reach.
	box := mask.Rect.Intersect(p.limit(2))
	if box.Empty() {
		return blank
	}
	if wide && box.Min.X >= 0 && box.Max.X <= 2*p.cell.X {
		return p.bitmap(mask, box)
	}
	p.dots = p.dots[:0]
	left, right := 0, 0
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for i, coverage := range mask.Pix[mask.PixOffset(box.Min.X, y):][:box.Dx()] {
			if x := box.Min.X + i; coverage >= faintest {
				p.dots = append(p.dots, p.dot(x, y, coverage))
				left, right = min(left, x), max(right, x)
			}
		}
	}
	if len(p.dots) == 0 {
		return blank
	}
	g := p.glyph(left, right)
	g.contained = g.before == 0 && g.after == 0
	return g
}

func (p *packer) bitmap(mask *image.Alpha, box image.Rectangle) *glyph {
	g := &glyph{offset: int32(p.offset(box.Min.X, box.Min.Y)), width: int32(box.Dx()), after: 1, contained: true}
	g.bitmap = slices.Grow(g.bitmap, box.Dx()*box.Dy())
	for y := box.Min.Y; y < box.Max.Y; y++ {
		g.bitmap = append(g.bitmap, mask.Pix[mask.PixOffset(box.Min.X, y):][:box.Dx()]...)
	}
	return g
}

func (p *packer) picture(picture *image.RGBA) *glyph {
	box := picture.Rect.Intersect(p.limit(2))
	p.dots = p.dots[:0]
	var colors []uint32
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if c := picture.RGBAAt(x, y); c.A != 0 {
				p.dots = append(p.dots, p.dot(x, y, c.A))
				colors = append(colors, rgb(min(c.R, c.A), min(c.G, c.A), min(c.B, c.A)))
			}
		}
	}
	g := p.glyph(box.Min.X, box.Max.X-1)
	g.colors = slices.Clone(colors)
	return g
}

func (p *packer) offset(x, y int) int { return y*p.stride + maxBefore*p.cell.X + x }

func (p *packer) dot(x, y int, coverage uint8) dot { return dot(p.offset(x, y))<<8 | dot(coverage) }

// glyph keeps the dots so far, which lie in the pixel columns from left to right.
func (p *packer) glyph(left, right int) *glyph {
	g := &glyph{dots: slices.Clone(p.dots), after: uint8(right / p.cell.X)}
	if left < 0 {
		g.before = 1
	}
	return g
}
