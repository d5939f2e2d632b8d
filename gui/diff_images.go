package gui

import (
	"bytes"
	"context"
	"fmt"
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"golang.org/x/image/draw"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/internal/display/picture"
)

const (
	// imageRoom is the height in which an image is drawn.
	imageRoom = 220
	// thumbnailSide bounds the pixels that are kept of an image, since a change may have many.
	thumbnailSide = 640
)

// imageSide is an image before or after a change.
type imageSide struct {
	caption string
	pixels  image.Image // It is nil if the image cannot be shown, and the caption then says why.
}

// fetchImageSides returns the sides on which the file exists.
func fetchImageSides(ctx context.Context, c *client.Client, wanted wire.ImageRequest) ([]imageSide, error) {
	var sides []imageSide
	for _, name := range []string{"Before", "After"} {
		wanted.Before = name == "Before"
		data, err := c.ChangedImage(ctx, wanted)
		if err != nil {
			return nil, err
		}
		if len(data) == 0 {
			continue
		}
		pixels, size, err := thumbnail(data)
		about := fmt.Sprintf("%d × %d", size.X, size.Y)
		if err != nil {
			about = kit.Sentence(err)
		}
		sides = append(sides, imageSide{caption: name + ": " + about, pixels: pixels})
	}
	return sides, nil
}

// thumbnail returns an image's pixels, shrunk if there are many, and its full size.
func thumbnail(data []byte) (image.Image, image.Point, error) {
	upright, size, err := picture.Preview(data)
	if err != nil {
		return nil, size, err
	}
	pixels, _, err := image.Decode(bytes.NewReader(upright))
	if err != nil {
		return nil, size, err
	}
	longest := max(size.X, size.Y)
	if longest <= thumbnailSide {
		return pixels, size, nil
	}
	shrunk := size.Mul(thumbnailSide).Div(longest)
	small := image.NewRGBA(image.Rect(0, 0, max(shrunk.X, 1), max(shrunk.Y, 1)))
	draw.BiLinear.Scale(small, small.Rect, pixels, pixels.Bounds(), draw.Src, nil)
	return small, size, nil
}

func (side imageSide) view() fyne.CanvasObject {
	caption := kit.NewListing(side.caption, kit.Caption)
	if side.pixels == nil {
		return kit.Column(0, caption)
	}
	drawn := canvas.NewImageFromImage(side.pixels)
	// Grey shows up both the dark and the light parts of an image that is partly clear.
	ground := canvas.NewRectangle(kit.Colors.Faint)
	pixels := side.pixels.Bounds().Size()
	fit := func(width float32) fyne.Size {
		const mostEnlarged = 2
		scale := min(width/float32(pixels.X), imageRoom/float32(pixels.Y), mostEnlarged)
		return fyne.NewSize(max(float32(pixels.X)*scale, 1), max(float32(pixels.Y)*scale, 1))
	}
	frame := kit.Custom(func(room fyne.Size) {
		ground.Resize(fit(room.Width))
		drawn.Resize(fit(room.Width))
	}, ground, drawn)
	return kit.Column(4, caption, kit.Tall(func(width float32) float32 { return fit(width).Height }, frame))
}
