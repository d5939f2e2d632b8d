package dashboards

import (
	"reflect"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// part is a piece of a dashboard that is rebuilt only when its data changes, so that a refresh
// leaves the rest alone.
type part struct {
	view *fyne.Container
	data any
}

func newPart(gap float32) *part {
	p := &part{view: kit.Column(gap)}
	p.view.Hide()
	return p
}

// show draws data with build. With nothing to draw, the part takes no room.
func (p *part) show(data any, build func() []fyne.CanvasObject) {
	if !reflect.DeepEqual(data, p.data) {
		p.data, p.view.Objects = data, build()
		p.view.Refresh()
		kit.SetVisible(p.view, len(p.view.Objects) > 0)
	}
}

// section is a titled card of some rows, or nothing if there are none.
func section(title string, rows ...fyne.CanvasObject) []fyne.CanvasObject {
	if len(rows) == 0 {
		return nil
	}
	return []fyne.CanvasObject{kit.Section(title, rows...)}
}

func badge(text string, tone kit.Tone) fyne.CanvasObject {
	b := kit.NewBadge()
	b.Set(text, tone)
	return b.View
}

// entry is a heading with a badge, above those of its details that are not empty.
func entry(heading string, state words.Badge, details ...string) *fyne.Container {
	rows := kit.Column(
		2,
		kit.Tagged(8, kit.NewListing(heading, kit.Control), badge(state.Text, badgeTones[state.Tone])),
	)
	for _, detail := range details {
		if detail != "" {
			rows.Add(kit.NewListing(detail, kit.Caption))
		}
	}
	return rows
}
