// Package outline fits glyph outlines to the pixel grid and fills them.
package outline

import (
	"image"
	"image/draw"
	"math"

	"golang.org/x/image/vector"
)

// Point is a position, with Y growing upwards from the baseline.
type Point struct{ X, Y float32 }

// Op is the kind of a Segment.
type Op uint8

// The kinds of segment. Move starts a contour.
const (
	Move Op = iota
	Line
	Quad
	Cubic
)

// Segment runs from the end of the one before it, by its control points, to its last point.
type Segment struct {
	Op   Op
	Args [3]Point
}

// Points returns the arguments that the segment uses.
func (s *Segment) Points() []Point { return s.Args[:max(1, s.Op)] }

// Path is a set of closed contours.
type Path []Segment

// Map replaces every point of the path.
func (p Path) Map(f func(Point) Point) {
	for i := range p {
		points := p[i].Points()
		for j, point := range points {
			points[j] = f(point)
		}
	}
}

// Bounds returns the corners of the box around all points, control points included.
func (p Path) Bounds() (low, high Point) {
	if len(p) == 0 {
		return low, high
	}
	low, high = p[0].Args[0], p[0].Args[0]
	for i := range p {
		for _, point := range p[i].Points() {
			if point.X < low.X || point.Y < low.Y || point.X > high.X || point.Y > high.Y { // Cheaper than min and max.
				low = Point{min(low.X, point.X), min(low.Y, point.Y)}
				high = Point{max(high.X, point.X), max(high.Y, point.Y)}
			}
		}
	}
	return low, high
}

// Filler turns paths into coverage, reusing its memory. The zero value is ready.
type Filler struct {
	raster vector.Rasterizer
	mask   image.Alpha
}

// Fill returns the coverage of a path whose baseline is the top of pixel row baseline.
// The mask holds only the part inside limit, and is valid until the next call.
func (f *Filler) Fill(path Path, baseline int, limit image.Rectangle) *image.Alpha {
	low, high := path.Bounds()
	box := image.Rect(floor(low.X), baseline+floor(-high.Y), -floor(-high.X), baseline-floor(low.Y)).Intersect(limit)
	w, h := box.Dx(), box.Dy()
	f.mask = image.Alpha{Pix: append(f.mask.Pix[:0], make([]byte, w*h)...), Stride: w, Rect: box}
	if box.Empty() {
		return &f.mask
	}

	z := &f.raster
	z.Reset(w, h)
	z.DrawOp = draw.Src
	left, top := float32(box.Min.X), float32(baseline-box.Min.Y)
	for i := range path {
		a, b, c := path[i].Args[0], path[i].Args[1], path[i].Args[2]
		switch path[i].Op {
		case Move:
			z.ClosePath()
			z.MoveTo(a.X-left, top-a.Y)
		case Line:
			z.LineTo(a.X-left, top-a.Y)
		case Quad:
			z.QuadTo(a.X-left, top-a.Y, b.X-left, top-b.Y)
		case Cubic:
			z.CubeTo(a.X-left, top-a.Y, b.X-left, top-b.Y, c.X-left, top-c.Y)
		}
	}
	z.ClosePath()
	f.mask.Rect = z.Bounds() // The rasteriser's fast path wants equal bounds.
	z.Draw(&f.mask, f.mask.Rect, image.Opaque, image.Point{})
	f.mask.Rect = box
	return &f.mask
}

func floor(v float32) int { return int(math.Floor(float64(v))) }

func round(v float32) float32 { return float32(math.Floor(float64(v) + 0.5)) }

func abs(v float32) float32 { return max(v, -v) }
