package dashboards

import (
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/dashboards/internal/patch"
	"archipelago-terminal/gui/kit"
)

const linesAtOnce = 120

// paged shows the first of many items, and more at each tap, since every one costs time in each frame.
func paged(gap float32, count, atOnce int, build func(from, to int) []fyne.CanvasObject) fyne.CanvasObject {
	items := kit.Column(gap)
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

// listing shows plain text.
func listing(text string) fyne.CanvasObject {
	lines := patch.Lines(text)
	return paged(0, len(lines), linesAtOnce, func(from, to int) []fyne.CanvasObject {
		return []fyne.CanvasObject{kit.NewListing(strings.Join(lines[from:to], "\n"), kit.Code)}
	})
}
