package paint

import (
	"cmp"
	"image"
	"strings"
	"unicode"
	"unicode/utf8"

	"archipelago-terminal/terminal/paint/internal/outline"
	"archipelago-terminal/terminal/paint/internal/shapes"
	"archipelago-terminal/terminal/paint/internal/typeface"
)

const (
	slant = 0.18 // Of an italic made from an upright face.
	// symbolSpill is the share of a cell by which a fallback glyph may be too wide. Symbols
	// are mostly square, and would be specks if held to one narrow cell.
	symbolSpill = 0.25
)

const textSelector, emojiSelector, keycap = '\ufe0e', '\ufe0f', '\u20e3'

// standIns replace media symbols that coding agents use as bullets. Most systems have them
// only as emoji, which would lose the colour that carries their meaning, or not at all.
var standIns = map[rune]rune{'⏴': '◂', '⏵': '▸', '⏶': '▴', '⏷': '▾', '⏹': '■', '⏺': '●'}

// rasterizer makes the glyph for a grapheme from the first source that has it.
type rasterizer struct {
	font   *Font
	packer packer
	path   outline.Path
	hinter outline.Hinter
	filler outline.Filler
}

// rasterize returns blank for what has no ink.
func (z *rasterizer) rasterize(key glyphKey) *glyph {
	r, text := key.rune(), key.cluster
	if mask := shapes.Draw(r, key.cells()*z.font.width, z.font.height); mask != nil {
		return z.packer.mask(mask, key.wide())
	}
	if text == "" {
		text = string(cmp.Or(standIns[r], r))
	}
	// A cluster that no one font covers loses code points from its end.
	for text != "" {
		if !strings.ContainsFunc(text, inked) {
			return blank
		}
		if g := z.fromFonts(text, key); g != nil {
			return g
		}
		_, size := utf8.DecodeLastRuneInString(text)
		text = text[:len(text)-size]
	}
	f := z.font
	box := image.Rect(f.width/8, f.baseline-f.capHeight, key.cells()*f.width-f.width/8, f.baseline)
	return z.packer.mask(shapes.Frame(box, shapes.Stroke(f.width)), key.wide())
}

func inked(r rune) bool {
	return !unicode.IsSpace(r) && !unicode.IsControl(r) && !typeface.Invisible(r)
}

func (z *rasterizer) fromFonts(text string, key glyphKey) *glyph {
	emoji := wantsColor(text, key)
	own := func() *glyph {
		for _, face := range [...]typeface.Styled{z.font.faces[key.style()], embedded()[key.style()]} {
			if face.Covers(text) {
				return z.fromOutline(face, text, key)
			}
		}
		return nil
	}
	if !emoji {
		if g := own(); g != nil {
			return g
		}
	}
	for face := range typeface.Fallbacks(text, key.style()&bold != 0, emoji) {
		from := z.fromOutline
		if face.Color {
			from = z.fromPicture
		}
		if g := from(face, text, key); g != nil {
			return g
		}
	}
	return own()
}

// wantsColor reports whether text is an emoji, if it is in an emoji font at all.
// Those that are pictures by default are the ones that take two cells.
func wantsColor(text string, key glyphKey) bool {
	if strings.ContainsRune(text, textSelector) {
		return false
	}
	return key.wide() || unicode.Is(unicode.Regional_Indicator, key.rune()) ||
		strings.ContainsRune(text, emojiSelector) || strings.ContainsRune(text, keycap)
}

func (z *rasterizer) fromOutline(face typeface.Styled, text string, key glyphKey) *glyph {
	path, advance, err := face.Outline(z.path[:0], text)
	z.path = path
	if err != nil {
		return nil
	}
	f := z.font
	own := face.Face == f.faces[key.style()].Face
	letter := own || unicode.IsLetter(key.rune())
	var shear float32
	if key.style()&italic != 0 && !face.Italic && letter {
		shear = slant
	}
	room := float32(key.cells() * f.width)
	scale := f.em
	if key.wide() && !own {
		// Ideographs are one em wide and two cells are more, which would leave them gappy.
		scale = min(1.1*f.em, max(f.em, room-1))
	}
	indent := (room - advance*scale) / 2
	path.Map(func(p outline.Point) outline.Point {
		return outline.Point{X: (p.X+shear*(p.Y-0.3))*scale + indent, Y: p.Y * scale}
	})

	switch {
	case own && key.cluster == "" && advance > 0 && advance*scale <= room+1:
		z.hinter.Snap(path, f.em, f.zones[key.style()])
		z.squeezeIntoRow(path)
	case z.fit(path, room, advance == 0) || !letter:
	case own:
		z.hinter.Snap(path, f.em, f.zones[key.style()])
	default:
		z.hinter.Snap(path, f.em, []outline.Zone{{}})
	}

	mask := z.filler.Fill(path, f.baseline, z.packer.limit(key.cells()))
	if key.style()&bold != 0 && !face.Bold && letter {
		mask = thicken(mask, shapes.Stroke(f.width))
	}
	return z.packer.mask(mask, key.wide())
}
