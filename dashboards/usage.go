// Package dashboards draws the agents' runs, and what they have used.
package dashboards

import (
	"reflect"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// Usage is the usage dashboard. Its controls are made once, so a new report moves neither focus nor the chosen bar.
type Usage struct {
	View *fyne.Container

	ranges                                         *kit.Choice[string]
	accounts, figures, workspaces, sessions, cache *fyne.Container
	counted                                        *fyne.Container
	nothing                                        *kit.Label
	chart                                          *chart
	prices                                         *priceList
	shown                                          wire.Usage
	shownAt                                        time.Time
}

// NewUsage makes an empty dashboard. Tapping a range calls choose, and tapping a model calls editPrice.
func NewUsage(choose func(span string), editPrice func(wire.ModelPrice)) *Usage {
	ranges := []kit.Option[string]{
		{Name: "Day", Value: "day"},
		{Name: "Week", Value: "week"},
		{Name: "Month", Value: "month"},
		{Name: "All", Value: "all"},
	}
	u := &Usage{
		ranges:     kit.NewChoice(choose, ranges...),
		accounts:   kit.Grid(16, 320),
		figures:    kit.Grid(12, 200),
		workspaces: kit.Column(8),
		sessions:   kit.Column(8),
		cache:      kit.Column(8),
		nothing:    kit.NewParagraph("", kit.Body),
		chart:      newChart(),
		prices:     newPriceList(editPrice),
	}
	rankings := kit.Grid(16, 380, kit.Section("By workspace", u.workspaces), kit.Section("By session", u.sessions))
	u.counted = kit.Column(16, u.prices.view, rankings, kit.Section("Input and the cache", u.cache))
	tokens := kit.Section("Tokens", u.ranges.View, u.nothing, u.figures, u.chart.view)
	u.View = kit.Column(16, u.accounts, tokens, u.counted)
	return u
}

// Show draws a report. Paths under home are shortened.
func (u *Usage) Show(usage wire.Usage, home string) {
	now := time.Now()
	if reflect.DeepEqual(usage, u.shown) && now.Sub(u.shownAt) < time.Minute/2 {
		return
	}
	u.shown = usage
	u.shownAt = now
	fill := func(holder *fyne.Container, objects ...fyne.CanvasObject) {
		holder.Objects = objects
		holder.Refresh()
	}
	var cards []fyne.CanvasObject
	for _, account := range usage.Accounts {
		if account.Installed || account.Totals != nil {
			cards = append(cards, allowance(account, now))
		}
	}
	fill(u.accounts, cards...)
	kit.SetVisible(u.accounts, cards != nil)
	u.ranges.Set(usage.Range)
	used := usage.Totals.Total > 0
	for _, part := range []fyne.CanvasObject{u.figures, u.chart.view, u.counted} {
		kit.SetVisible(part, used)
	}
	kit.SetVisible(u.nothing, !used)
	if nothing := words.NoUsage(usage); nothing != "" {
		u.nothing.SetText(nothing)
		return
	}
	cost, caveat := words.Cost(usage)
	fill(u.figures, figure("Total", words.Tokens(usage.Totals.Total), words.Coverage(usage.Coverage)),
		figure("Output", words.Tokens(usage.Totals.Output), "The rest is input"), figure("Cost", cost, caveat))
	u.prices.show(usage)
	series := words.Series(usage, u.chart.series)
	u.chart.show(series, words.Columns(usage, series, now))

	workspaceLabel := func(path string) *kit.Label { return kit.NewPath(words.Path(path, home), kit.Control) }
	sessionLabel := func(name string) *kit.Label { return kit.NewPath(name, kit.Control) }
	fill(u.workspaces, ranking(usage.Workspaces, usage.Totals.Total, workspaceLabel)...)
	fill(u.sessions, ranking(usage.Sessions, usage.Totals.Total, sessionLabel)...)
	fill(u.cache, cacheShare(usage.Totals)...)
}

func figure(caption, value, detail string) fyne.CanvasObject {
	heading := kit.NewLabel(caption, kit.Tag)
	number := kit.NewParagraph(value, kit.DialogTitle)
	note := kit.NewParagraph(detail, kit.Caption)
	return kit.Inset(kit.Column(2, heading, number, note))
}
