package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/internal/display/qr"
)

// NewQRCode draws text for a phone's camera. It fails for text that is too long for a code.
func NewQRCode(text string) (fyne.CanvasObject, error) {
	modules, err := qr.Image(text, 4)
	if err != nil {
		return nil, err
	}
	picture := canvas.NewImageFromImage(modules)
	picture.ScaleMode = canvas.ImageScalePixels
	side := modules.Rect.Dx()
	picture.SetMinSize(fyne.NewSquareSize(float32(side * max(220/side, 1))))
	return Centre(picture), nil
}
