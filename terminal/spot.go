package terminal

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
)

// spot is a place in the terminal.
type spot struct {
	cell image.Point // Moved inside the grid.
	y    int         // In pixels from the grid's top; it may be outside.
}

// pixelAt returns the pixel of the frame at a position in the window.
func (t *Terminal) pixelAt(at fyne.Position) image.Point {
	return image.Pt(t.window.Canvas().PixelCoordinateForPosition(at)).Sub(t.place.bounds.Min)
}

func (t *Terminal) spotAt(at fyne.Position) spot { return t.spotOf(t.pixelAt(at)) }

func (t *Terminal) heldSpot(g *gesture) spot { return t.spotOf(t.pixelAt(g.at).Add(g.offset)) }

func (t *Terminal) spotOf(pixel image.Point) spot {
	pixel = pixel.Sub(t.place.margin)
	cell, grid := t.cellSize(), t.GridSize()
	return spot{image.Pt(min(max(pixel.X/cell.X, 0), grid.X-1), min(max(pixel.Y/cell.Y, 0), grid.Y-1)), pixel.Y}
}

func distance(a, b fyne.Position) float32 {
	return float32(math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)))
}
