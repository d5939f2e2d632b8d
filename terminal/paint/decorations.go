package paint

import (
	"image"

	"archipelago-terminal/terminal/paint/internal/shapes"
	"archipelago-terminal/terminal/screen"
)

// decorations are the lines and cursors of one font.
type decorations struct {
	underlines       [8]*glyph // By screen.Underline, made on first use.
	strike, overline *glyph
	cursors          [cursorParts]*glyph
}

func newDecorations(f *Font, p *packer) decorations {
	w, h, stroke := f.width, f.height, shapes.Stroke(f.width)
	solid := func(top, width, height int) *glyph {
		return p.mask(shapes.Solid(image.Rect(0, top, width, top+height)), false)
	}
	hollow := func(cells int) *glyph { return p.mask(shapes.Frame(image.Rect(0, 0, cells*w, h), stroke), false) }
	strike := f.baseline - (f.xHeight+stroke+1)/2
	return decorations{
		strike:   solid(strike, w, stroke),
		overline: solid(0, w, stroke),
		cursors: [cursorParts]*glyph{
			underlineCursor:  solid(h-stroke-1, w, stroke+1),
			barCursor:        solid(0, stroke+1, h),
			hollowCursor:     hollow(1),
			wideHollowCursor: hollow(2),
		},
	}
}

func (p *Painter) underline(style screen.Underline) *glyph {
	made := &p.decorations.underlines[style]
	if *made == nil {
		f := p.font
		shape := shapes.Underline(style, f.width, f.height, f.baseline+shapes.Stroke(f.width))
		*made = p.cache.rasterizer.packer.mask(shape, false)
	}
	return *made
}
