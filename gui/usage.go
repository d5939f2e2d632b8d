package gui

import (
	"context"
	"os"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/agents"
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
	consents  map[string]*kit.Toggle
	span      string
	refresh   refresher
	known     bool
	err       error
	problem   string
	tick      *time.Timer
}

func newUsagePage(w *window) page {
	p := &usagePage{span: "month", consents: map[string]*kit.Toggle{}}
	p.dashboard = dashboards.NewUsage(func(span string) {
		p.span = span
		p.update()
	}, w.askPrice)
	var toggles []fyne.CanvasObject
	for _, q := range wire.Questions {
		p.consents[q.Value] = kit.NewToggle(q.Title, q.Detail, func(on bool) {
			command(func(ctx context.Context) error { return w.client.Consent(ctx, q.Value, on) }, w.stage.Report)
		})
		toggles = append(toggles, p.consents[q.Value].View)
	}
	addAccount := kit.NewButton("Add an account", kit.IconPlus, kit.Standard, w.askAccount)
	fallbacks := kit.Section("Carrying on past a limit", kit.Column(0, toggles...), addAccount)
	askVendor := kit.NewButton("Refresh", kit.IconReopen, kit.Standard, func() {
		command(w.client.RefreshAllowances, w.stage.Report)
	})
	p.scrollingPage = newScrollingPage(w, "Usage", askVendor, p.dashboard.View, fallbacks)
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
	for question, toggle := range p.consents {
		toggle.Set(p.w.state.settings.Consents[question])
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

// askAccount adds a named account, and opens its sign-in.
func (w *window) askAccount() {
	var choices []wire.Option
	for _, agent := range agents.BuiltIn() {
		choices = append(choices, wire.Option{Value: agent.Name, Title: agent.Title})
	}
	fields := []wire.Field{
		{Name: "agent", Label: "Agent", Kind: wire.ChoiceField, Options: choices},
		{Name: "name", Label: "A name, such as work", Kind: wire.TextField},
	}
	var f *form
	answers := newAnswerForm(w, fields, func() { f.submit.Tap() })
	f = w.showForm("Add an account", "Sign in", nil, []fyne.CanvasObject{answers.view}, func(done func(error)) {
		id := answers.values()["agent"] + "/" + strings.ToLower(strings.TrimSpace(answers.values()["name"]))
		request(func(ctx context.Context) (wire.Session, error) {
			if err := w.client.AddAccount(ctx, id); err != nil {
				return wire.Session{}, err
			}
			return w.client.StartAgent(ctx, wire.NewAgent{Account: id, SignIn: true})
		}, func(s wire.Session, err error) {
			done(err)
			if err == nil {
				w.terminal.resume(s.ID)
			}
		})
	})
}
