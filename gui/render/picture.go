package render

import (
	"image"

	"fyne.io/fyne/v2/canvas"
	"golang.org/x/image/draw"
)

// picture is an image at the size at which it is shown.
type picture struct {
	*bitmap
	// identity comes from the pixels, since Fyne refreshes many images that have not changed.
	identity uint64
	source   image.Image // What a canvas.Image held when this was made from it.
}

func newPicture(source image.Image, size image.Point, mode canvas.ImageScale, alpha float64) *picture {
	scaled := resize(source, size, mode)
	p := &picture{bitmap: bitmapOf(scaled, scaled.Rect)}
	if alpha < 1 {
		p.solid = false
		for i := range p.pixels {
			p.pixels[i] = fade(p.pixels[i], uint32(max(alpha, 0)*opaque))
		}
	}
	for _, value := range p.pixels {
		p.identity = mix(p.identity, uint64(value)+1)
	}
	return p
}

func resize(source image.Image, size image.Point, mode canvas.ImageScale) *image.RGBA {
	from, to := source.Bounds(), image.Rectangle{Max: size}
	if ready, ok := source.(*image.RGBA); ok && from == to {
		return ready
	}
	scaled := image.NewRGBA(to)
	_, uniform := source.(*image.Uniform)
	switch {
	case from.Size() == size || uniform:
		draw.Draw(scaled, to, source, from.Min, draw.Src)
	case mode == canvas.ImageScalePixels:
		draw.NearestNeighbor.Scale(scaled, to, source, from, draw.Src, nil)
	case mode == canvas.ImageScaleSmooth && size.X < from.Dx():
		draw.CatmullRom.Scale(scaled, to, source, from, draw.Src, nil)
	default:
		draw.ApproxBiLinear.Scale(scaled, to, source, from, draw.Src, nil)
	}
	return scaled
}

func (p *picture) paint(frame *bitmap, s *shape, area image.Rectangle) {
	frame.lay(p.bitmap, s.bounds.Min, area)
}
