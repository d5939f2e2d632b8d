package render

import "image"

// bitmap is a rectangle of pixels: the window's frame, a picture or a glyph.
type bitmap struct {
	bounds image.Rectangle
	pixels []pixel
	solid  bool // Every pixel is opaque.
}

func newBitmap(bounds image.Rectangle) *bitmap {
	return &bitmap{bounds: bounds, pixels: make([]pixel, bounds.Dx()*bounds.Dy())}
}

// bitmapOf copies a part of an image.
func bitmapOf(source *image.RGBA, part image.Rectangle) *bitmap {
	b := newBitmap(part)
	common := uint8(opaque)
	for y := part.Min.Y; y < part.Max.Y; y++ {
		bytes := source.Pix[source.PixOffset(part.Min.X, y):]
		row := b.row(y, part)
		for x := range row {
			rgba := [4]uint8(bytes[4*x:])
			row[x] = pixel(rgba[3])<<24 | pixel(rgba[0])<<16 | pixel(rgba[1])<<8 | pixel(rgba[2])
			common &= rgba[3]
		}
	}
	b.solid = common == opaque
	return b
}

func (b *bitmap) image() *image.RGBA {
	picture := image.NewRGBA(b.bounds)
	for i, p := range b.pixels {
		copy(picture.Pix[4*i:], []uint8{uint8(p >> 16), uint8(p >> 8), uint8(p), uint8(p >> 24)})
	}
	return picture
}

// row returns the pixels of row y that lie between an area's sides.
func (b *bitmap) row(y int, area image.Rectangle) []pixel {
	start := (y-b.bounds.Min.Y)*b.bounds.Dx() + area.Min.X - b.bounds.Min.X
	return b.pixels[start : start+area.Dx()]
}

// fill replaces an area's pixels.
func (b *bitmap) fill(area image.Rectangle, colour pixel) {
	first := b.row(area.Min.Y, area)
	for x := range first {
		first[x] = colour
	}
	for y := area.Min.Y + 1; y < area.Max.Y; y++ {
		copy(b.row(y, area), first)
	}
}

// lay draws a bitmap, moved by an offset, over an area.
func (b *bitmap) lay(top *bitmap, offset image.Point, area image.Rectangle) {
	area = area.Intersect(top.bounds.Add(offset))
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := b.row(y, area)
		source := top.row(y-offset.Y, area.Sub(offset))
		if top.solid {
			copy(row, source)
			continue
		}
		for x, p := range source {
			if p != 0 {
				row[x] = over(p, row[x])
			}
		}
	}
}

// stencil is like lay, but draws one colour as strongly as the mask is opaque.
func (b *bitmap) stencil(mask *bitmap, colour pixel, offset image.Point, area image.Rectangle) {
	area = area.Intersect(mask.bounds.Add(offset))
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := b.row(y, area)
		for x, p := range mask.row(y-offset.Y, area.Sub(offset)) {
			if p != 0 {
				row[x] = over(fade(colour, alphaOf(p)), row[x])
			}
		}
	}
}
