package kit

import (
	"image"
	"image/color"
	"image/draw"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	qrcode "github.com/yeqown/go-qrcode/v2"
)

// NewQRCode draws text for a phone's camera. It fails for text that is too long for a code.
func NewQRCode(text string) (fyne.CanvasObject, error) {
	code, err := qrcode.NewWith(text, qrcode.WithErrorCorrectionLevel(qrcode.ErrorCorrectionLow))
	if err != nil {
		return nil, err
	}
	var modules qrModules
	if err := code.Save(&modules); err != nil {
		return nil, err
	}
	picture := canvas.NewImageFromImage(modules.Gray)
	picture.ScaleMode = canvas.ImageScalePixels
	side := modules.Rect.Dx()
	picture.SetMinSize(fyne.NewSquareSize(float32(side * max(220/side, 1))))
	return Centre(picture), nil
}

// qrModules is a code at one pixel a module, inside its quiet zone.
type qrModules struct{ *image.Gray }

func (q *qrModules) Write(matrix qrcode.Matrix) error {
	const quiet = 4
	q.Gray = image.NewGray(image.Rect(0, 0, matrix.Width()+2*quiet, matrix.Height()+2*quiet))
	draw.Draw(q.Gray, q.Rect, image.White, image.Point{}, draw.Src)
	matrix.Iterate(qrcode.IterDirection_ROW, func(x, y int, value qrcode.QRValue) {
		if value.IsSet() {
			q.SetGray(x+quiet, y+quiet, color.Gray{})
		}
	})
	return nil
}

func (q *qrModules) Close() error { return nil }
