// Package typeface finds font files and reads glyphs from them.
//
// Installed fonts are read piece by piece and never loaded or mapped whole: a CJK collection
// alone would be half of the terminal's memory.
package typeface

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"unicode/utf8"

	ot "github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"archipelago-terminal/terminal/paint/internal/outline"
)

// Face is one font of a file. It is safe for concurrent use.
type Face struct {
	file  ot.Resource
	index int
	font  *sfnt.Font

	mu      sync.Mutex // Covers the fields below.
	buffer  sfnt.Buffer
	shaper  *shaper
	bitmaps *bitmaps
}

// Parse returns the font in data, which must not change afterwards.
func Parse(data []byte) (*Face, error) {
	parsed, err := sfnt.Parse(data)
	if err != nil {
		return nil, err
	}
	return &Face{file: bytes.NewReader(data), font: parsed}, nil
}

// Open returns font number index of a TrueType or OpenType file or collection.
// The file stays open until the face is collected.
func Open(path string, index int) (*Face, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	face := &Face{file: file, index: index}
	reader := &withoutKerning{ReaderAt: &blockCache{file: file}}
	collection, err := sfnt.ParseCollectionReaderAt(reader)
	if err == nil {
		face.font, err = collection.Font(index)
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s is not a TrueType or OpenType font (%w)", path, err)
	}
	reader.parsed = true
	return face, nil
}

// withoutKerning renames the GPOS table while sfnt reads the font's directory. sfnt would parse
// it for kerning, which a terminal has no use for, and refuses valid fonts over it.
type withoutKerning struct {
	io.ReaderAt
	parsed bool
}

// ReadAt implements io.ReaderAt.
func (r *withoutKerning) ReadAt(p []byte, offset int64) (int, error) {
	const entrySize = 16
	n, err := r.ReaderAt.ReadAt(p, offset)
	if !r.parsed && n%entrySize == 0 {
		for entry := range slices.Chunk(p[:n], entrySize) {
			if string(entry[:4]) == "GPOS" {
				copy(entry, "GPOR") // The tags must stay sorted.
			}
		}
	}
	return n, err
}

// Covers reports whether the face has every visible code point of text.
func (f *Face) Covers(text string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return covers(text, func(r rune) bool { return f.glyphIndex(r) != 0 })
}

func (f *Face) glyphIndex(r rune) sfnt.GlyphIndex {
	index, _ := f.font.GlyphIndex(&f.buffer, r) // A damaged table means no glyph.
	return index
}

// Outline appends the contours of one grapheme to path, and returns its advance; both are in ems.
func (f *Face) Outline(path outline.Path, text string) (_ outline.Path, advance float32, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var one [1]placedGlyph
	glyphs, advance, err := f.layOut(one[:0], text)
	if err != nil {
		return path, 0, err
	}
	em := float32(f.font.UnitsPerEm())
	start := len(path)
	for _, glyph := range glyphs {
		before := len(path)
		segments, err := f.font.LoadGlyph(&f.buffer, glyph.index, f.unscaled(), nil)
		if err != nil {
			return path, 0, err
		}
		for _, from := range segments {
			to := outline.Segment{Op: outline.Op(from.Op)} // The two number their kinds alike.
			for i, p := range from.Args {
				to.Args[i] = outline.Point{X: (glyph.x + float32(p.X)) / em, Y: (glyph.y - float32(p.Y)) / em}
			}
			path = append(path, to)
		}
		if glyph.looseMark && before > start {
			attach(path[before:], path[start:before], advance/em)
		}
	}
	return path, advance / em, nil
}

// attach centres a mark that the font has no anchor for. Monospaced fonts draw such marks in
// a cell of their own, which would put them over the next character.
func attach(mark, base outline.Path, advance float32) {
	const aboveLetters, gap = 0.45, 0.06
	low, high := mark.Bounds()
	middle := (low.X + high.X) / 2
	if middle < advance {
		return
	}
	var lift float32
	if _, top := base.Bounds(); low.Y > aboveLetters {
		lift = max(0, top.Y+gap-low.Y)
	}
	mark.Map(func(p outline.Point) outline.Point { return outline.Point{X: p.X - middle + advance/2, Y: p.Y + lift} })
}

// unscaled is the size at which sfnt's fixed-point results count font units.
func (f *Face) unscaled() fixed.Int26_6 { return fixed.Int26_6(f.font.UnitsPerEm()) }

// placedGlyph is a glyph and its position in font units.
type placedGlyph struct {
	index     sfnt.GlyphIndex
	x, y      float32
	looseMark bool // It takes no room, and the font gave it no position.
}

// layOut appends the glyphs of one grapheme. Only clusters pay for a shaper.
func (f *Face) layOut(glyphs []placedGlyph, text string) (_ []placedGlyph, advance float32, err error) {
	if r, size := utf8.DecodeRuneInString(text); size == len(text) {
		index := f.glyphIndex(r)
		advance, err := f.font.GlyphAdvance(&f.buffer, index, f.unscaled(), font.HintingNone)
		return append(glyphs, placedGlyph{index: index}), float32(advance), err
	}
	if f.shaper == nil {
		f.shaper, err = newShaper(f)
		if err != nil {
			return nil, 0, err
		}
	}
	glyphs, advance = f.shaper.shape(glyphs, text)
	return glyphs, advance, nil
}

// tables gives access to the face's raw tables.
func (f *Face) tables() (*ot.Loader, error) {
	loaders, err := ot.NewLoaders(f.file)
	if err != nil {
		return nil, err
	}
	if f.index >= len(loaders) {
		return nil, sfnt.ErrNotFound
	}
	return loaders[f.index], nil
}
