package paint

import (
	"image"
	"image/draw"

	"archipelago-terminal/terminal/paint/internal/outline"
)

// fit brings a glyph that was not made for these cells inside them, and reports whether it shrank.
func (z *rasterizer) fit(path outline.Path, room float32, center bool) bool {
	f := z.font
	low, high := path.Bounds()
	spill := float32(f.width) * symbolSpill
	scale := min(1, (room+spill)/(high.X-low.X))
	if center || scale < 1 || low.X < -spill/2 || high.X > room+spill/2 {
		// What stands on the baseline stays there; the rest keeps its middle.
		pivot := (low.Y + high.Y) / 2
		if low.Y > -0.05*f.em && low.Y < 0.05*f.em && high.Y*scale < float32(f.xHeight) {
			pivot = 0
		}
		path.Map(func(p outline.Point) outline.Point {
			return outline.Point{X: room/2 + (p.X-(low.X+high.X)/2)*scale, Y: pivot + (p.Y-pivot)*scale}
		})
	}
	z.squeezeIntoRow(path)
	return scale < 1
}

// squeezeIntoRow flattens what would be cut off by the rows above and below, such as stacked accents.
func (z *rasterizer) squeezeIntoRow(path outline.Path) {
	ceiling, floor := float32(z.font.baseline), float32(z.font.baseline-z.font.height)
	low, high := path.Bounds()
	if high.Y <= ceiling && low.Y >= floor {
		return
	}
	path.Map(func(p outline.Point) outline.Point {
		if p.Y > 0 && high.Y > ceiling {
			p.Y *= ceiling / high.Y
		} else if p.Y < 0 && low.Y < floor {
			p.Y *= floor / low.Y
		}
		return p
	})
}

// thicken makes a bold glyph by smearing it to the right.
func thicken(mask *image.Alpha, pixels int) *image.Alpha {
	thick := image.NewAlpha(mask.Rect.Union(mask.Rect.Add(image.Pt(pixels, 0))))
	for dx := range pixels + 1 {
		draw.Draw(thick, mask.Rect.Add(image.Pt(dx, 0)), mask, mask.Rect.Min, draw.Over)
	}
	return thick
}
