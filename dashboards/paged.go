package dashboards

import (
	"slices"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
)

const linesAtOnce = 120

// longestLine is where a line is cut, so that a minified file does not stall the window.
const longestLine = 600

// paged shows the first of many items, and more at each tap, since every one costs time in each frame.
func paged(count, atOnce int, build func(from, to int) []fyne.CanvasObject) fyne.CanvasObject {
	items := kit.Column(0)
	shown := 0
	more := kit.NewButton("Show more", kit.IconDown, kit.Standard, nil)
	more.OnTap = func() {
		next := min(shown+atOnce, count)
		items.Objects = append(items.Objects, build(shown, next)...)
		shown = next
		items.Refresh()
		kit.SetVisible(more, shown < count)
	}
	more.OnTap()
	return kit.Column(12, items, more)
}

// listing shows lines of code or output.
func listing(lines []wire.Line) fyne.CanvasObject {
	return paged(len(lines), linesAtOnce, func(from, to int) []fyne.CanvasObject {
		page := slices.Clone(lines[from:to])
		for i, line := range page {
			if text := line.String(); utf8.RuneCountInString(text) > longestLine {
				page[i] = wire.Line{
					{Text: brief(text, longestLine)},
					{Text: " (the line goes on)", Tone: wire.CommentTone},
				}
			}
		}
		return []fyne.CanvasObject{rich.Code(page...)}
	})
}
