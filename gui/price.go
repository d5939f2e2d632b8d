package gui

import (
	"cmp"
	"context"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// askPrice lets the owner enter a model's price, change it, or remove the one that they entered.
func (w *window) askPrice(model wire.ModelPrice) {
	var f *form
	var entries []*kit.Field
	var cells []fyne.CanvasObject
	parts := cmp.Or(model.Price, &wire.Price{}).Parts()
	for _, part := range parts {
		entry := kit.NewField(part.Label)
		entry.SetText(part.Text())
		entries = append(entries, entry)
		cells = append(cells, kit.Labelled(part.Label, entry))
	}
	body := []fyne.CanvasObject{
		kit.NewParagraph("In US dollars for a million tokens. It applies to all of this model's use.", kit.Body),
		kit.Grid(12, 120, cells[:2]...),
		kit.NewParagraph("The rest are optional. Left blank, they cost the same as input, "+
			"and an hour in the cache costs twice that.", kit.Caption),
		kit.Grid(12, 200, cells[2:]...),
	}
	if model.Source == wire.PriceEntered {
		body = append(body, kit.NewButton("Remove this price", kit.NoIcon, kit.Standard, func() {
			f.layer.Close()
			command(func(ctx context.Context) error { return w.client.RemovePrice(ctx, model.Model) }, w.stage.Report)
		}))
	}
	f = w.showForm("Price of "+model.Model, "Save", entries[0], body, func(done func(error)) {
		typed := map[string]string{}
		for i, part := range parts {
			typed[part.Name] = entries[i].Text
		}
		price, err := wire.ParsePrice(typed)
		if err != nil {
			done(err)
			return
		}
		command(func(ctx context.Context) error { return w.client.SetPrice(ctx, model.Model, price) }, done)
	})
	f.submitOnEnter(entries...)
	entries[0].OnSubmitted = func(string) { w.stage.Focus(entries[1]) }
}
