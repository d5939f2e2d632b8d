// Package qr makes QR codes for the window and the console.
package qr

import (
	"image"
	"image/color"
	"image/draw"
	"strings"

	qrcode "github.com/yeqown/go-qrcode/v2"
)

// Image returns a code at one pixel a module, inside a quiet zone. It fails for text that is too long.
func Image(text string, quiet int) (*image.Gray, error) {
	code, err := qrcode.NewWith(text, qrcode.WithErrorCorrectionLevel(qrcode.ErrorCorrectionLow))
	if err != nil {
		return nil, err
	}
	m := modules{quiet: quiet}
	err = code.Save(&m)
	return m.Gray, err
}

// Blocks returns a code for a terminal, black on white, at two modules a cell.
func Blocks(text string) (string, error) {
	picture, err := Image(text, 2)
	if err != nil {
		return "", err
	}
	var rows []string
	for y := 0; y < picture.Rect.Dy(); y += 2 {
		row := "\x1b[38;5;16;48;5;231m"
		for x := range picture.Rect.Dx() {
			upper, lower := picture.GrayAt(x, y).Y == 0, y+1 < picture.Rect.Dy() && picture.GrayAt(x, y+1).Y == 0
			switch {
			case upper && lower:
				row += "█"
			case upper:
				row += "▀"
			case lower:
				row += "▄"
			default:
				row += " "
			}
		}
		rows = append(rows, row+"\x1b[m")
	}
	return strings.Join(rows, "\n"), nil
}

type modules struct {
	*image.Gray
	quiet int
}

func (m *modules) Write(matrix qrcode.Matrix) error {
	m.Gray = image.NewGray(image.Rect(0, 0, matrix.Width()+2*m.quiet, matrix.Height()+2*m.quiet))
	draw.Draw(m.Gray, m.Rect, image.White, image.Point{}, draw.Src)
	matrix.Iterate(qrcode.IterDirection_ROW, func(x, y int, value qrcode.QRValue) {
		if value.IsSet() {
			m.SetGray(x+m.quiet, y+m.quiet, color.Gray{})
		}
	})
	return nil
}

func (*modules) Close() error { return nil }
