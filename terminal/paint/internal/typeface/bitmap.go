package typeface

import (
	"bufio"
	"encoding/binary"
	"errors"
	"image"
	"image/png"
	"io"

	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
)

var errNoBitmap = errors.New("the font has no colour bitmap for this glyph")

// bitmaps locates the PNG images of a CBDT colour font, such as Noto Color Emoji.
type bitmaps struct {
	start  int64 // Of the CBDT table in the file.
	ranges []tables.BitmapSubtable
}

// Picture returns the colour image of one grapheme at the font's largest size.
// Of a sequence that the font cannot join, it returns the first part.
func (f *Face) Picture(text string) (image.Image, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var err error
	if f.bitmaps == nil {
		f.bitmaps, err = newBitmaps(f)
		if err != nil {
			return nil, err
		}
	}
	glyphs, _, err := f.layOut(nil, text)
	if err != nil {
		return nil, err
	}
	if len(glyphs) == 0 {
		return nil, errNoBitmap
	}
	return f.bitmaps.decode(f.file, tables.GlyphID(glyphs[0].index))
}

func newBitmaps(face *Face) (*bitmaps, error) {
	loader, err := face.tables()
	if err != nil {
		return nil, err
	}
	raw, err := loader.RawTable(ot.MustNewTag("CBLC"))
	if err != nil {
		return nil, err
	}
	locations, _, err := tables.ParseCBLC(raw)
	if err != nil {
		return nil, err
	}
	b := &bitmaps{}
	var largest uint8
	for i, size := range locations.BitmapSizes {
		if size.PpemY > largest {
			largest, b.ranges = size.PpemY, locations.IndexSubTables[i]
		}
	}
	b.start, err = tableOffset(face.file, "CBDT")
	return b, err
}

// tableOffset reads the directory of a single font, since go-text offers only whole tables.
func tableOffset(file io.ReaderAt, tag string) (int64, error) {
	var header [12]byte
	if _, err := file.ReadAt(header[:], 0); err != nil {
		return 0, err
	}
	var entry [16]byte
	for i := range int(binary.BigEndian.Uint16(header[4:])) {
		if _, err := file.ReadAt(entry[:], int64(len(header)+i*len(entry))); err != nil {
			return 0, err
		}
		if string(entry[:4]) == tag {
			return int64(binary.BigEndian.Uint32(entry[8:])), nil
		}
	}
	return 0, errNoBitmap
}

func (b *bitmaps) decode(file io.ReaderAt, glyph tables.GlyphID) (image.Image, error) {
	const (
		pngFormat = 17
		pngHeader = 9 // Small metrics and a length.
	)
	for _, r := range b.ranges {
		index, ok := r.IndexData.(tables.IndexData1)
		if !ok || r.ImageFormat != pngFormat || glyph < r.FirstGlyph || glyph > r.LastGlyph {
			continue
		}
		from := int64(index.SbitOffsets[glyph-r.FirstGlyph]) + pngHeader
		to := int64(index.SbitOffsets[glyph-r.FirstGlyph+1])
		if to > from {
			picture := io.NewSectionReader(file, b.start+int64(r.ImageDataOffset)+from, to-from)
			return png.Decode(bufio.NewReader(picture))
		}
	}
	return nil, errNoBitmap
}
