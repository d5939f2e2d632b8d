package render

import (
	"image"
	"image/color"
	"math"
)

// boxStyle is a rectangle's look, in pixels.
type boxStyle struct {
	fill, stroke color.NRGBA
	strokeWidth  int
	radius       int
	// softness is how far a rounded box's edges fade to either side. They overhang it by as much.
	softness int
}

// box is a rectangle of any size. Its four corners mirror one another, and the last row and column
// of a corner stretch along the sides and over the middle.
type box struct {
	rim    int
	corner []pixel // The top left one: rim rows of rim pixels.
}

func newBox(style boxStyle) *box {
	rim := max(style.radius, style.strokeWidth+style.softness) + style.softness + 1
	b := &box{rim: rim, corner: make([]pixel, rim*rim)}
	for i := range b.corner {
		x := float64(i%rim-style.softness) + 0.5
		y := float64(i/rim-style.softness) + 0.5
		b.corner[i] = style.colourAt(style.depthAt(x, y))
	}
	return b
}

// depthAt is how far inside the outline a point lies, which is given from the top left corner.
func (s boxStyle) depthAt(x, y float64) float64 {
	radius := float64(s.radius)
	if x < radius && y < radius {
		return radius - math.Hypot(radius-x, radius-y)
	}
	return min(x, y)
}

// colourAt fades as Fyne's shader does, so a box looks the same whoever paints it.
func (s boxStyle) colourAt(depth float64) pixel {
	filled := 1.0
	if s.strokeWidth > 0 {
		filled = s.past(depth - float64(s.strokeWidth))
	}
	between := func(stroke, fill uint8) float64 { return float64(stroke) + (float64(fill)-float64(stroke))*filled }
	alpha := between(s.stroke.A, s.fill.A) * s.past(depth)
	channel := func(stroke, fill uint8) pixel { return pixel(math.Round(between(stroke, fill) * alpha / opaque)) }
	return pixel(math.Round(alpha))<<24 |
		channel(s.stroke.R, s.fill.R)<<16 | channel(s.stroke.G, s.fill.G)<<8 | channel(s.stroke.B, s.fill.B)
}

// past rises from 0 to 1 as a distance from an edge turns positive.
func (s boxStyle) past(distance float64) float64 {
	reach := max(float64(s.softness), 0.5)
	t := min(max((distance+reach)/(2*reach), 0), 1)
	return t * t * (3 - 2*t)
}

func (b *box) paint(frame *bitmap, s *shape, area image.Rectangle) {
	last := b.rim - 1
	// The middle is the stretch of each row that has one colour.
	left := min(max(s.bounds.Min.X+last, area.Min.X), area.Max.X)
	right := min(max(s.bounds.Max.X-last, left), area.Max.X)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := frame.row(y, area)
		colours := b.corner[b.rim*min(y-s.bounds.Min.Y, s.bounds.Max.Y-1-y, last):]
		paintSide := func(from, to int) {
			for x := from; x < to; x++ {
				colour := colours[min(x-s.bounds.Min.X, s.bounds.Max.X-1-x, last)]
				row[x-area.Min.X] = over(colour, row[x-area.Min.X])
			}
		}
		paintSide(area.Min.X, left)
		wash(row[left-area.Min.X:right-area.Min.X], colours[last])
		paintSide(right, area.Max.X)
	}
}
