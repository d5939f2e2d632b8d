package render

import (
	"image"
	"image/color"
	"math"

	textrender "github.com/go-text/render"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

const (
	keptGlyphs = 4096
	// phases is the number of places within a pixel at which a glyph may start, which keeps spacing even.
	phases = 4
)

// ink is a line of text at a scale. Its places are pixels from the line's top left.
type ink struct {
	scale    float32
	identity uint64
	bounds   image.Rectangle
	glyphs   []placedGlyph
}

type placedGlyph struct {
	*glyph
	at image.Point
}

// glyph is one character's pixels, around the start of its baseline.
type glyph struct {
	*bitmap
	coloured bool // An emoji, which does not take the text's colour.
}

type glyphKey struct {
	face  *font.Face
	id    font.GID
	em    float32 // In pixels.
	phase int
}

// The UI goroutine alone uses it.
var glyphs cache[glyphKey, *glyph]

func (l *line) inkAt(scale float32) *ink {
	if l.ink != nil && l.ink.scale == scale {
		return l.ink
	}
	k := &ink{scale: scale, identity: mix(identify(l.lineKey), identify(scale))}
	baseline := math.Ceil(float64(l.baseline * scale))
	for _, shaped := range l.glyphs {
		x := math.Round(float64(shaped.at.X*scale)*phases) / phases
		at := image.Pt(int(math.Floor(x)), int(math.Round(baseline+float64(shaped.at.Y*scale))))
		key := glyphKey{
			face:  shaped.face,
			id:    shaped.id,
			em:    l.points * scale,
			phase: int((x - math.Floor(x)) * phases),
		}
		g := glyphs.obtain(key, keptGlyphs, newGlyph)
		if !g.bounds.Empty() {
			k.glyphs = append(k.glyphs, placedGlyph{g, at})
			k.bounds = k.bounds.Union(g.bounds.Add(at))
		}
	}
	l.ink = k
	return k
}

func newGlyph(key glyphKey) *glyph {
	extents, _ := key.face.GlyphExtents(key.id) // A glyph that has none is blank.
	scaled := func(length float32) fixed.Int26_6 {
		return fixed.Int26_6(length * key.em / float32(key.face.Upem()) * 64)
	}
	shaped := shaping.Glyph{
		GlyphID:  key.id,
		XOffset:  fixed.I(key.phase) / phases,
		XBearing: scaled(extents.XBearing),
		YBearing: scaled(extents.YBearing),
		Width:    scaled(extents.Width),
		Height:   scaled(extents.Height),
	}
	// The margin is for emoji, whose pictures may reach past their outlines.
	margin := int(key.em/2) + 2
	room := image.Rect(shaped.XBearing.Floor(), -shaped.YBearing.Ceil(),
		(shaped.XBearing + shaped.Width).Ceil(), -(shaped.YBearing + shaped.Height).Floor()).Inset(-margin)

	sheet := image.NewRGBA(image.Rectangle{Max: room.Size()})
	renderer := textrender.Renderer{FontSize: key.em, Color: color.White}
	run := shaping.Output{Face: key.face, Glyphs: []shaping.Glyph{shaped}}
	renderer.DrawShapedRunAt(run, sheet, -room.Min.X, -room.Min.Y)
	sheet.Rect = room

	_, outlined := key.face.GlyphData(key.id).(font.GlyphOutline)
	return &glyph{bitmap: bitmapOf(sheet, inkedPart(sheet)), coloured: !outlined}
}

func inkedPart(sheet *image.RGBA) (part image.Rectangle) {
	for y := sheet.Rect.Min.Y; y < sheet.Rect.Max.Y; y++ {
		for x := sheet.Rect.Min.X; x < sheet.Rect.Max.X; x++ {
			if sheet.RGBAAt(x, y).A > 0 {
				part = part.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return part
}

func (k *ink) paint(frame *bitmap, s *shape, area image.Rectangle) {
	origin := s.bounds.Min.Sub(k.bounds.Min)
	for _, g := range k.glyphs {
		if g.coloured {
			frame.lay(g.bitmap, origin.Add(g.at), area)
		} else {
			frame.stencil(g.bitmap, s.tint, origin.Add(g.at), area)
		}
	}
}
