package gui

import (
	"context"
	"os"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/dashboards"
	"archipelago-terminal/gui/kit"
)

// Usage is the screen of the agents' usage and limits.
const Usage Screen = "usage"

// usageRefresh keeps ages and countdowns true while nothing else changes.
const usageRefresh = 30 * time.Second

type usagePage struct {
	scrollingPage
	dashboard *dashboards.Usage
	span      string
	refresh   refresher
	known     bool
	err       error
	problem   string
	tick      *time.Timer
}

func newUsagePage(w *window) page {
	p := &usagePage{span: "month"}
	p.dashboard = dashboards.NewUsage(func(span string) {
		p.span = span
		p.update()
	}, w.askPrice)
	accounts := captionedTile("Accounts", "Add one, and choose what happens at a limit", kit.IconSpark, func() {
		w.show(Accounts)
	})
	askVendor := kit.NewButton("Refresh", kit.IconReopen, kit.Standard, func() {
		command(w.client.RefreshAllowances, w.stage.Report)
	})
	p.scrollingPage = newScrollingPage(w, "Usage", askVendor, p.dashboard.View, accounts)
	p.tick = time.AfterFunc(usageRefresh, func() { fyne.Do(p.update) })
	return p
}

func (p *usagePage) update() {
	if p.w.front != p {
		return
	}
	p.draw()
	if !p.mayAsk() {
		return
	}
	p.tick.Reset(usageRefresh)
	wanted := wire.UsageRequest{Range: p.span, Zone: os.Getenv("TZ")}
	fetch := func(ctx context.Context) (wire.Usage, error) { return p.w.client.Usage(ctx, wanted) }
	refresh(&p.refresh, p.update, fetch, func(usage wire.Usage, err error) {
		p.err = err
		if err == nil {
			p.known = true
			p.problem = usage.Problem
			p.subtitle.SetText(usage.Verdict)
			p.dashboard.Show(usage, p.w.state.node.Home)
		}
		p.draw()
	})
}

func (p *usagePage) draw() {
	if !p.showState(!p.known) {
		return
	}
	switch {
	case !p.known && p.err != nil:
		p.placard.Set(kit.IconAlert, kit.Danger, "Usage cannot be read", kit.Sentence(p.err), retryAction(p.update))
	case !p.known:
		p.placard.Set(kit.IconUsage, kit.Neutral, "Loading…", "Reading the agents' logs.", kit.Action{})
	case p.err != nil:
		p.trouble.SetError(p.err)
	case p.problem != "":
		p.trouble.Set(p.problem, kit.Warning)
	}
}
