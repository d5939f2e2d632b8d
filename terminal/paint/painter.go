// Package paint draws rows of terminal cells into a frame of pixels, without a toolkit.
//
// A [Font] fixes the cell size. A [Painter] caches its glyphs and draws a [Row] at a time;
// given the row's [Drawn], it repaints only what changed.
package paint

import (
	"image"
	"image/color"
	"slices"

	"archipelago-terminal/terminal/screen"
)

// Frame is the caller's memory: tightly packed rows of 0xFFRRGGBB pixels.
type Frame struct {
	Pix           []uint32
	Width, Height int
}

// Row is a line and all that is shown over it.
type Row struct {
	Line    *screen.Line // Nil is blank.
	Cols    int
	Palette *screen.Palette
	// ReverseVideo swaps the palette's default colours.
	ReverseVideo bool
	Marks        []Mark  // Later ones lie over earlier ones.
	Cursor       *Cursor // Nil for none.
	// Previous, if set, is what this part of the frame shows now. Painting updates it.
	Previous *Drawn
}

// Mark tints the background of the cells [From, To), and of any wide character that they split.
type Mark struct {
	From, To int
	Color    color.NRGBA
	// Solid uses the colour opaque, under text that contrasts with it.
	Solid bool
}

// Cursor is the cursor on a row.
type Cursor struct {
	X     int
	Shape screen.CursorShape
	// Hollow draws the outline of the cell, whatever the shape.
	Hollow bool
}

// Drawn remembers what was painted in one place of a frame. The zero value means nothing yet.
// A row whose origin, clip or width differs from last time is painted whole.
type Drawn struct {
	looks        []look
	row, visible image.Rectangle
}

// Forget makes the next painting of the row a whole one.
func (d *Drawn) Forget() { d.looks = d.looks[:0] }

// Painter draws rows in one font. It is not safe for concurrent use.
type Painter struct {
	font        *Font
	cache       cache
	decorations decorations
	canvas      canvas
	looks       []look
}

// NewPainter returns a painter with an empty glyph cache, which will hold at most 5 MB.
func NewPainter(font *Font) *Painter {
	p := &Painter{font: font, canvas: newCanvas(image.Pt(font.width, font.height))}
	p.cache.rasterizer = rasterizer{font: font, packer: packer{cell: p.canvas.cell, stride: p.canvas.stride}}
	p.cache.glyphs = map[glyphKey]*glyph{}
	p.decorations = newDecorations(font, &p.cache.rasterizer.packer)
	return p
}

// Row draws a row whose first cell's top left is origin, and returns the pixels that it wrote.
// It touches nothing outside clip, the frame or the row's own cells.
func (p *Painter) Row(frame Frame, clip image.Rectangle, origin image.Point, row *Row) image.Rectangle {
	cols := max(row.Cols, 0)
	bounds := p.cells(origin, 0, cols)
	visible := bounds.Intersect(clip).Intersect(image.Rect(0, 0, frame.Width, frame.Height))
	if visible.Empty() {
		if row.Previous != nil {
			row.Previous.Forget()
		}
		return image.Rectangle{}
	}

	looks := slices.Grow(p.looks[:0], cols)[:cols]
	p.looks = looks
	p.resolve(looks, row)
	from, to := 0, cols
	if d := row.Previous; d != nil {
		if len(d.looks) == cols && d.row == bounds && d.visible == visible {
			from, to = damage(d.looks, looks)
		}
		p.looks, *d = d.looks, Drawn{looks, bounds, visible}
	}

	for x := from; x < to; x += stripCells {
		end := min(x+stripCells, to)
		strip := p.cells(origin, x, end)
		if area := strip.Intersect(visible); !area.Empty() {
			p.compose(looks, x, end)
			p.canvas.copyTo(frame, area, strip.Min)
		}
	}
	return p.cells(origin, from, to).Intersect(visible)
}

// cells returns the pixels of the columns [from, to).
func (p *Painter) cells(origin image.Point, from, to int) image.Rectangle {
	return image.Rect(from*p.font.width, 0, to*p.font.width, p.font.height).Add(origin)
}

// damage returns the columns whose pixels may differ between two versions of a row.
func damage(old, now []look) (from, to int) {
	first, last := 0, len(now)-1
	for first <= last && old[first] == now[first] {
		first++
	}
	if first > last {
		return 0, 0
	}
	for old[last] == now[last] {
		last--
	}
	from, to = first, last+1
	// Only the cells at the ends can have ink outside the span.
	for _, x := range [...]int{first, max(first, last-1), last} {
		for _, l := range [...]*look{&old[x], &now[x]} {
			before, after := l.reach()
			from, to = min(from, x-before), max(to, x+after+1)
		}
	}
	return max(from, 0), min(to, len(now))
}

// compose draws the columns [from, to) on the canvas, with the ink that reaches them from outside.
func (p *Painter) compose(looks []look, from, to int) {
	c := &p.canvas
	c.clear(looks[from:to])
	first, end := max(from-maxAfter, 0), min(to+maxBefore, len(looks))
	layered := false
	for x := first; x < end; x++ {
		l := &looks[x]
		if g := l.glyph; g.contained && x+int(g.after) >= from && x < to {
			c.print(g, x-from, l.fg, l.bg)
		} else if g != blank && !g.contained {
			layered = true
		}
		layered = layered || l.lines != 0 || l.cursor != noCursor
	}
	if layered {
		p.overlay(looks, from, to)
	}
}

// overlay adds what lies over other ink: overhanging glyphs and pictures, then lines, then the cursor.
func (p *Painter) overlay(looks []look, from, to int) {
	c := &p.canvas
	first, end := max(from-maxAfter, 0), min(to+maxBefore, len(looks))
	for x := first; x < end; x++ {
		if l := &looks[x]; l.glyph != blank && !l.glyph.contained {
			c.blend(l.glyph, x-from, l.fg, l.bg)
		}
	}
	for x := from; x < to; x++ {
		l := &looks[x]
		if style := l.lines.Underline(); style != screen.NoUnderline {
			c.blend(p.underline(style), x-from, l.underlineColor, l.bg)
		}
		if l.lines&screen.Strike != 0 {
			c.blend(p.decorations.strike, x-from, l.fg, l.bg)
		}
		if l.lines&screen.Overline != 0 {
			c.blend(p.decorations.overline, x-from, l.fg, l.bg)
		}
	}
	for x := first; x < to; x++ {
		if l := &looks[x]; l.cursor != noCursor {
			c.blend(p.decorations.cursors[l.cursor], x-from, l.cursorColor, l.bg)
		}
	}
}
