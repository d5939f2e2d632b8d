package rich

import (
	"slices"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// The room between a table's columns, and above and below each row.
const columnGap, rowMargin = 12, 6

// table lays cells out in columns. A column that needs less than its share leaves the rest to the others.
type table struct {
	cells   [][]fyne.CanvasObject
	rules   []fyne.CanvasObject // One under each row.
	natural []float32           // Each column's widest cell.
}

func newTable(rows [][]wire.Line, actions Actions) fyne.CanvasObject {
	t := new(table)
	view := kit.Custom(func(size fyne.Size) { t.arrange(size.Width, kit.Place) })
	for i, row := range rows {
		var cells []fyne.CanvasObject
		for column, cell := range row {
			text := Prose(cell)
			if i == 0 {
				text = newText([]wire.Line{cell}, kit.Strong)
			}
			if column == len(t.natural) {
				t.natural = append(t.natural, 0)
			}
			t.natural[column] = max(t.natural[column], text.NaturalWidth())
			cells = append(cells, actions.touchable(text))
		}
		rule := kit.Divider()
		t.cells = append(t.cells, cells)
		t.rules = append(t.rules, rule)
		view.Objects = append(append(view.Objects, cells...), rule)
	}
	measureOnly := func(fyne.CanvasObject, float32, float32, float32, float32) {}
	return kit.Tall(func(width float32) float32 { return t.arrange(width, measureOnly) }, view)
}

// widths shares a width out among the columns, the narrowest first.
func (t *table) widths(width float32) []float32 {
	room := width - columnGap*float32(len(t.natural)-1)
	share := room
	for i, natural := range slices.Sorted(slices.Values(t.natural)) {
		share = room / float32(len(t.natural)-i)
		if natural > share {
			break
		}
		room -= natural
	}
	widths := make([]float32, len(t.natural))
	for i, natural := range t.natural {
		widths[i] = float32(int(max(min(natural, share), 1)))
	}
	return widths
}

// arrange gives each cell its place at a width, and returns the table's height.
func (t *table) arrange(width float32, place func(fyne.CanvasObject, float32, float32, float32, float32)) float32 {
	widths := t.widths(width)
	var top float32
	for i, row := range t.cells {
		var left, tallest float32
		for column, cell := range row {
			height := kit.HeightFor(cell, widths[column])
			place(cell, left, top+rowMargin, widths[column], height)
			left += widths[column] + columnGap
			tallest = max(tallest, height)
		}
		top += tallest + 2*rowMargin
		place(t.rules[i], 0, top, left-columnGap, 1)
		top++
	}
	return top
}
