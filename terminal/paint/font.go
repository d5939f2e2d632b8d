package paint

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"

	"archipelago-terminal/assets/fonts"
	"archipelago-terminal/terminal/paint/internal/outline"
	"archipelago-terminal/terminal/paint/internal/typeface"
)

// The default and the limits of FontOptions.Pixels.
const (
	defaultPixels = 13
	minPixels     = 4
	maxPixels     = 400
)

const lineHeight = 1.35 // In ems.

// FontOptions chooses a font.
type FontOptions struct {
	// Family is an installed family's name, or a font file's path (anything with a slash).
	// Empty means the embedded JetBrains Mono.
	Family string
	// Pixels is the em size in device pixels, from 4 to 400. Zero means 13.
	Pixels float64
}

// style indexes a family's four faces.
type style uint8

const (
	bold style = 1 << iota
	italic
	styles = 4
)

type family [styles]typeface.Styled

// Font is a family at one size. It never changes, so painters may share it.
type Font struct {
	faces         family
	zones         [styles][]outline.Zone
	em            float32
	width, height int
	baseline      int // The first row below the letters.
	xHeight       int
	capHeight     int
}

// NewFont always returns a usable font. If it is not the one asked for, the error says why.
func NewFont(options FontOptions) (*Font, error) {
	var sizeErr, familyErr error
	pixels := options.Pixels
	if pixels == 0 {
		pixels = defaultPixels
	} else if !(pixels >= minPixels && pixels <= maxPixels) {
		const badSize = "cannot use a font size of %g pixels: choose one from %d to %d"
		sizeErr = fmt.Errorf(badSize, pixels, minPixels, maxPixels)
		pixels = defaultPixels
	}
	if name := strings.TrimSpace(options.Family); name != "" {
		faces, err := openFamily(name)
		if err == nil {
			return newFont(faces, float32(pixels)), sizeErr
		}
		familyErr = fmt.Errorf("cannot use the font %q: %w; give a family that `fc-list :mono family` prints, "+
			"or the full path of a monospaced .ttf or .otf file", name, err)
	}
	return newFont(embedded(), float32(pixels)), errors.Join(sizeErr, familyErr)
}

// CellSize returns the size of one cell in pixels.
func (f *Font) CellSize() (w, h int) { return f.width, f.height }

var embedded = sync.OnceValue(func() (faces family) {
	for s, data := range [styles][]byte{fonts.Mono, fonts.MonoBold, fonts.MonoItalic, fonts.MonoBoldItalic} {
		face, err := typeface.Parse(data)
		if err != nil {
			panic("paint: the embedded font is damaged: " + err.Error())
		}
		faces[s] = typeface.Styled{Face: face, Bold: style(s)&bold != 0, Italic: style(s)&italic != 0}
	}
	return faces
})

func openFamily(name string) (faces family, err error) {
	for s := range style(styles) {
		switch {
		case !strings.Contains(name, "/"):
			faces[s], err = typeface.Find(name, s&bold != 0, s&italic != 0)
		case s == 0:
			faces[s].Face, err = typeface.Open(name, 0)
		default:
			faces[s] = faces[0] // The rasteriser thickens and slants it.
		}
		if err != nil {
			return faces, err
		}
	}
	wide, narrow := measure(faces[0].Face, "M"), measure(faces[0].Face, "i")
	switch {
	case !faces[0].Covers("Mix0") || wide.top <= 0:
		return faces, errors.New("it has no Latin letters")
	case wide.advance != narrow.advance || wide.advance < 0.25 || wide.advance > 1.5:
		return faces, errors.New("it is not monospaced")
	}
	return faces, nil
}

// extent is the size of a letter in ems.
type extent struct{ advance, top, bottom float32 }

func measure(face *typeface.Face, letter string) extent {
	path, advance, _ := face.Outline(nil, letter) // An unreadable letter measures zero.
	low, high := path.Bounds()
	return extent{advance, high.Y, low.Y}
}

func newFont(faces family, em float32) *Font {
	f := &Font{faces: faces, em: em}
	f.width = max(1, nearest(measure(faces[0].Face, "M").advance*em))
	f.height = nearest(lineHeight * em)
	// Small letters read better a little tall than a little short.
	f.xHeight = nearest(measure(faces[0].Face, "x").top*em + 0.15)
	f.capHeight = max(f.xHeight+1, nearest(measure(faces[0].Face, "H").top*em+0.1))
	f.baseline = min(f.height, (f.height+f.capHeight+1)/2)
	for s, face := range faces {
		capital := measure(face.Face, "H").top * em
		ascender, descender := measure(face.Face, "d").top*em, measure(face.Face, "p").bottom*em
		f.zones[s] = []outline.Zone{
			{},
			{Y: measure(face.Face, "x").top * em, Snapped: float32(f.xHeight), Top: true},
			{Y: capital, Snapped: float32(f.capHeight), Top: true},
			{Y: ascender, Snapped: float32(f.capHeight + nearest(ascender-capital)), Top: true},
			{Y: descender, Snapped: float32(nearest(descender - 0.2))},
		}
	}
	return f
}

func nearest(v float32) int { return int(math.Round(float64(v))) }
