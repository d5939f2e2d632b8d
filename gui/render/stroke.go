package render

import (
	"image"
	"math"
)

// stroke is a straight line. Its ends are pixels, counted from the top left of its shape's bounds.
type stroke struct {
	from, to image.Point
	width    float64
}

func (l stroke) paint(frame *bitmap, s *shape, area image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := frame.row(y, area)
		for x := range row {
			distance := l.distanceTo(image.Pt(area.Min.X+x, y).Sub(s.bounds.Min))
			cover := min(l.width/2+0.5-distance, 1)
			if cover > 0 {
				row[x] = over(fade(s.tint, uint32(cover*opaque)), row[x])
			}
		}
	}
}

func (l stroke) distanceTo(p image.Point) float64 {
	line := l.to.Sub(l.from)
	p = p.Sub(l.from)
	along := float64(p.X*line.X+p.Y*line.Y) / float64(max(line.X*line.X+line.Y*line.Y, 1))
	along = min(max(along, 0), 1)
	return math.Hypot(float64(p.X)-along*float64(line.X), float64(p.Y)-along*float64(line.Y))
}
