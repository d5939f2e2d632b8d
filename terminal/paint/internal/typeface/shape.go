package typeface

import (
	"bytes"
	"unicode"

	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/harfbuzz"
	"golang.org/x/image/font/sfnt"
)

// layoutTables are all that shaping needs, in the order of their tags.
var layoutTables = []string{"GDEF", "GPOS", "GSUB", "OS/2", "cmap", "head", "hhea", "hmtx", "maxp"}

// shaper places combining marks and joins emoji sequences.
type shaper struct {
	font   *harfbuzz.Font
	buffer *harfbuzz.Buffer
}

// newShaper hands go-text a copy of the font without its glyphs, which it would keep on the heap.
func newShaper(face *Face) (*shaper, error) {
	loader, err := face.tables()
	if err != nil {
		return nil, err
	}
	var kept []ot.Table
	for _, name := range layoutTables {
		tag := ot.MustNewTag(name)
		if content, err := loader.RawTable(tag); err == nil {
			kept = append(kept, ot.Table{Tag: tag, Content: content})
		}
	}
	parsed, err := font.ParseTTF(bytes.NewReader(ot.WriteTTF(kept)))
	if err != nil {
		return nil, err
	}
	return &shaper{font: harfbuzz.NewFont(parsed), buffer: harfbuzz.NewBuffer()}, nil
}

func (s *shaper) shape(glyphs []placedGlyph, text string) (_ []placedGlyph, advance float32) {
	b := s.buffer
	b.Clear()
	b.Flags = harfbuzz.RemoveDefaultIgnorables
	b.AddRunes([]rune(text), 0, -1)
	b.GuessSegmentProperties()
	b.Shape(s.font, nil)
	for i, info := range b.Info {
		at := b.Pos[i]
		glyphs = append(glyphs, placedGlyph{
			index:     sfnt.GlyphIndex(info.Glyph),
			x:         advance + float32(at.XOffset),
			y:         float32(at.YOffset),
			looseMark: at.XAdvance == 0 && at.XOffset == 0,
		})
		advance += float32(at.XAdvance)
	}
	return glyphs, advance
}

// Invisible reports whether r only steers its neighbours, as joiners and variation selectors do.
func Invisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func covers(text string, has func(rune) bool) bool {
	for _, r := range text {
		if !has(r) && !Invisible(r) {
			return false
		}
	}
	return true
}
