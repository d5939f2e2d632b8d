package dashboards

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// priceList has a tile for each model. A model keeps its tile between reports, and so keeps the focus.
type priceList struct {
	view, grid *fyne.Container
	note       *kit.Label
	tiles      map[string]*priceTile
	edit       func(wire.ModelPrice)
}

type priceTile struct {
	button       *kit.Button
	cost, detail *kit.Label
	model        wire.ModelPrice
}

func newPriceList(edit func(wire.ModelPrice)) *priceList {
	l := &priceList{
		grid: kit.Grid(8, 280), note: kit.NewParagraph("", kit.Caption),
		tiles: map[string]*priceTile{}, edit: edit,
	}
	l.view = kit.Column(0, kit.Section("Cost by model", l.grid, l.note))
	return l
}

func (l *priceList) show(usage wire.Usage) {
	l.note.SetText(words.PriceTable(usage.PriceTable) + " Choose a model to enter your own.")
	l.grid.Objects = nil
	for _, model := range usage.Prices {
		tile := l.tileOf(model.Model)
		tile.model = model
		cost, detail := words.ModelPrice(model)
		tile.cost.SetText(cost)
		tile.detail.SetText(detail)
		l.grid.Objects = append(l.grid.Objects, tile.button)
	}
	l.grid.Refresh()
}

func (l *priceList) tileOf(name string) *priceTile {
	if tile := l.tiles[name]; tile != nil {
		return tile
	}
	tile := &priceTile{cost: kit.NewLabel("", kit.Strong), detail: kit.NewParagraph("", kit.Caption)}
	heading := kit.Row(8, kit.Grow(kit.NewPath(name, kit.Control)), tile.cost)
	content := kit.Pad(12, 8, kit.Column(2, heading, tile.detail))
	tile.button = kit.NewTile("Price of "+name, kit.Standard, content, func() { l.edit(tile.model) })
	l.tiles[name] = tile
	return tile
}
