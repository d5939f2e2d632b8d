// Package picture decodes images that nobody has vouched for: PNG, JPEG, GIF and WebP.
package picture

import (
	"bytes"
	"image"
	"image/color"
	_ "image/gif" // It registers its format.
	"image/jpeg"
	"image/png"
	"net/http"
	"slices"
	"sync"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // It registers its format.

	"archipelago-terminal/api/wire"
)

const (
	// MaxBytes bounds an image's file.
	MaxBytes = 40 << 20
	// maxPixels is above a phone's 50 megapixels. A file of a few kilobytes can claim billions.
	maxPixels = 52_000_000
	maxSide   = 40_000
	// previewPixels is what a preview is shrunk to. With previewSide it fits any GPU's texture.
	previewPixels = 2560 * 1600
	previewSide   = 8192
)

var formats = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// previewing lets one full-size image be in memory at a time.
var previewing sync.Mutex

// Is reports whether a file that starts with these bytes is an image that Decode knows.
func Is(head []byte) bool {
	return slices.Contains(formats, http.DetectContentType(head))
}

// Decode returns an image's pixels. It reads the size first, and refuses one that is too large.
func Decode(data []byte) (image.Image, error) {
	if len(data) > MaxBytes {
		return nil, wire.Errorf(wire.Limit, "The image is over %d MB, which is too large to show.", MaxBytes>>20)
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, errDamaged(err)
	}
	if tooLarge(size) {
		return nil, wire.Errorf(wire.Limit, "The image is %d by %d pixels, which is too large to show.",
			size.Width, size.Height)
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, errDamaged(err)
	}
	if decoded.Bounds().Empty() {
		return nil, wire.Errorf(wire.Invalid, "The image has no pixels.")
	}
	return decoded, nil
}

func errDamaged(err error) error {
	return wire.Errorf(wire.Invalid, "The image is damaged, or of a kind that cannot be shown (%v).", err)
}

func tooLarge(size image.Config) bool {
	limit := maxPixels
	// Sixteen bits a channel take twice the memory.
	if size.ColorModel == color.RGBA64Model || size.ColorModel == color.NRGBA64Model {
		limit /= 2
	}
	return max(size.Width, size.Height) > maxSide || size.Width*size.Height > limit
}

// Preview returns an image ready for a screen: upright, shrunk if it is large, and encoded afresh as
// PNG or JPEG. The size is the upright original's.
func Preview(data []byte) (encoded []byte, size image.Point, err error) {
	previewing.Lock()
	defer previewing.Unlock()
	original, err := Decode(data)
	if err != nil {
		return nil, image.Point{}, err
	}
	turn := orientationOf(data)
	shown := turn.apply(shrink(original))

	var output bytes.Buffer
	if _, isPhoto := original.(*image.YCbCr); isPhoto {
		err = jpeg.Encode(&output, shown, &jpeg.Options{Quality: 90})
	} else {
		encoder := png.Encoder{CompressionLevel: png.BestSpeed}
		err = encoder.Encode(&output, shown)
	}
	return output.Bytes(), turn.size(original.Bounds().Size()), err
}

// shrink halves an image until it is small enough. Halving averages every pixel, and needs no large buffer.
func shrink(source image.Image) image.Image {
	for {
		size := source.Bounds().Size()
		if size.X*size.Y <= previewPixels && max(size.X, size.Y) <= previewSide {
			return source
		}
		half := image.NewRGBA(image.Rect(0, 0, max(size.X/2, 1), max(size.Y/2, 1)))
		draw.ApproxBiLinear.Scale(half, half.Rect, source, source.Bounds(), draw.Src, nil)
		source = half
	}
}
