package render

import (
	"bytes"
	"io"
	"log"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
)

// faces holds the bundled fonts that have been parsed, by name.
var faces = map[string]*font.Face{}

func faceOf(resource fyne.Resource) *font.Face {
	face, parsed := faces[resource.Name()]
	if parsed {
		return face
	}
	face, err := font.ParseTTF(bytes.NewReader(resource.Content()))
	if err != nil {
		panic("the bundled font " + resource.Name() + ": " + err.Error())
	}
	faces[resource.Name()] = face
	return face
}

// systemFonts reads the machine's fonts, which is slow the first time. Few texts need them.
var systemFonts = sync.OnceValue(func() *fontscan.FontMap {
	fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	_ = fonts.UseSystemFonts("") // Without them, a character that we lack is drawn as a box.
	fonts.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}})
	return fonts
})

// family is a font, and those that stand in for the characters it lacks.
type family struct{ first *font.Face }

// ResolveFace implements shaping.Fontmap.
func (f family) ResolveFace(r rune) *font.Face {
	if covers(f.first, r) {
		return f.first
	}
	for _, bundled := range []fyne.Resource{theme.DefaultTextFont(), theme.DefaultEmojiFont()} {
		if face := faceOf(bundled); covers(face, r) {
			return face
		}
	}
	if face := systemFonts().ResolveFace(r); face != nil && covers(face, r) {
		return face
	}
	return f.first
}

func covers(face *font.Face, r rune) bool {
	_, found := face.NominalGlyph(r)
	return found
}

func isMonospace(face *font.Face) bool {
	narrow, _ := face.NominalGlyph('i')
	wide, _ := face.NominalGlyph('m')
	return face.HorizontalAdvance(narrow) == face.HorizontalAdvance(wide)
}
