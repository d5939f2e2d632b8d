package picture

import (
	"bytes"
	"encoding/binary"
	"image"
)

// orientation is how a camera's pixels must be moved to stand upright: first the swap, then the flips.
type orientation struct{ swap, flipX, flipY bool }

// exifOrientations is indexed by the value of Exif's Orientation tag.
var exifOrientations = [...]orientation{
	2: {flipX: true},
	3: {flipX: true, flipY: true},
	4: {flipY: true},
	5: {swap: true},
	6: {swap: true, flipX: true},
	7: {swap: true, flipX: true, flipY: true},
	8: {swap: true, flipY: true},
}

// orientationOf reads a JPEG's Exif data, since a phone stores an upright photo on its side.
func orientationOf(data []byte) orientation {
	const orientationTag, entrySize = 0x0112, 12
	tiff := exifSegment(data)
	if len(tiff) < 8 {
		return orientation{}
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(int(order.Uint32(tiff[4:])), len(tiff)):]
	if len(directory) < 2 {
		return orientation{}
	}
	entries := directory[2:]
	entries = entries[:min(int(order.Uint16(directory))*entrySize, len(entries))]
	for ; len(entries) >= entrySize; entries = entries[entrySize:] {
		value := int(order.Uint16(entries[8:]))
		if order.Uint16(entries) == orientationTag && value < len(exifOrientations) {
			return exifOrientations[value]
		}
	}
	return orientation{}
}

// exifSegment returns the TIFF structure in a JPEG's header, or nil.
func exifSegment(data []byte) []byte {
	const exifMarker, scanMarker = 0xe1, 0xda
	rest, isJPEG := bytes.CutPrefix(data, []byte{0xff, 0xd8})
	for isJPEG && len(rest) >= 4 && rest[0] == 0xff && rest[1] != scanMarker {
		end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if end < 4 || end > len(rest) {
			return nil
		}
		tiff, isExif := bytes.CutPrefix(rest[4:end], []byte("Exif\x00\x00"))
		if rest[1] == exifMarker && isExif {
			return tiff
		}
		rest = rest[end:]
	}
	return nil
}

func (o orientation) size(stored image.Point) image.Point {
	if o.swap {
		return image.Pt(stored.Y, stored.X)
	}
	return stored
}

func (o orientation) apply(stored image.Image) image.Image {
	if o == (orientation{}) {
		return stored
	}
	size := o.size(stored.Bounds().Size())
	upright := image.NewRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			from := image.Pt(x, y)
			if o.flipX {
				from.X = size.X - 1 - x
			}
			if o.flipY {
				from.Y = size.Y - 1 - y
			}
			from = o.size(from).Add(stored.Bounds().Min)
			upright.Set(x, y, stored.At(from.X, from.Y))
		}
	}
	return upright
}
