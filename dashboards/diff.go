package dashboards

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/dashboards/internal/patch"
	"archipelago-terminal/gui/kit"
)

// diff shows a patch in colour. Each line keeps its sign, so colour is not all that tells them apart.
func diff(change string) fyne.CanvasObject {
	lines := patch.Parse(change)
	if len(lines) == 0 {
		return kit.NewParagraph("No file has changed.", kit.Body)
	}
	return paged(0, len(lines), linesAtOnce, func(from, to int) (blocks []fyne.CanvasObject) {
		for rest := lines[from:to]; len(rest) > 0; {
			sign, text := rest[0].Sign, rest[0].Text
			for rest = rest[1:]; len(rest) > 0 && rest[0].Sign == sign && sign != 'f'; rest = rest[1:] {
				text += "\n" + rest[0].Text
			}
			blocks = append(blocks, diffBlock(sign, text))
		}
		return blocks
	})
}

var signTones = map[byte]kit.Tone{'+': kit.Success, '-': kit.Danger, '@': kit.Info}

// diffBlock draws a file's name, or consecutive lines that have the same sign.
func diffBlock(sign byte, text string) fyne.CanvasObject {
	if sign == 'f' {
		background := &canvas.Rectangle{FillColor: kit.Colors.Hover, CornerRadius: kit.Radii.Badge}
		name := kit.Pad(8, 4, kit.NewListing(text, kit.Strong))
		return kit.Pad(0, 4, kit.Stack(background, name))
	}

	color := signTones[sign].Text()
	lines := kit.Pad(8, 0, kit.NewListing(text, kit.Code.In(color)))
	if sign == '+' || sign == '-' {
		return kit.Stack(canvas.NewRectangle(color.Alpha(10)), lines)
	}
	return lines
}
