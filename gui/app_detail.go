package gui

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/dashboards"
	"archipelago-terminal/gui/kit"
)

// appDetail is one app, with everything that can be done to it.
type appDetail struct {
	w             *window
	page          *appsPage
	app           wire.AppProject
	view          *fyne.Container
	card          *appCard
	about         *kit.Label
	gitOffer      *gitOffer
	problem       *kit.Alert
	results       *dashboards.AppCheck
	checking, end *kit.Button
}

func newAppDetail(p *appsPage, dir string) *appDetail {
	w := p.w
	d := &appDetail{
		w:        w,
		page:     p,
		app:      wire.AppProject{Dir: dir},
		card:     newAppCard(),
		about:    kit.NewListing("", kit.Body),
		gitOffer: newGitOffer(w, func() { w.show(Apps) }),
		problem:  kit.NewAlert(),
	}
	d.results = dashboards.NewAppCheck(func(name string, got func(string, error)) {
		request(func(ctx context.Context) (string, error) { return w.client.AppScreenshot(ctx, dir, name) }, got)
	})
	d.checking = kit.NewButton("Check", kit.IconCheck, kit.Standard, d.check)
	d.end = kit.NewButton("Stop the preview", kit.IconPower, kit.Quiet, func() {
		request(func(ctx context.Context) (wire.AppProject, error) { return w.client.StopPreview(ctx, dir) }, d.show)
	})
	d.end.Hide()

	openAgent := kit.NewButton("Open the agent", kit.IconSpark, kit.Primary, d.openAgent)
	showPreview := kit.NewButton("Preview", kit.IconPlay, kit.Standard, func() { w.preview(dir) })
	install := kit.NewButton("Install…", kit.IconToEnd, kit.Standard, func() { w.askInstall(dir) })
	actions := kit.Grid(8, 150, openAgent, d.checking, showPreview, install)

	allApps := kit.NewButton("All apps", kit.IconLeft, kit.Quiet, func() { p.back() })
	heading := kit.Beside(12, 280, d.card.view, d.end)
	summary := kit.Card(kit.Column(16, heading, d.about, actions, d.gitOffer.view))
	d.view = kit.Column(12, kit.Row(0, allApps), d.problem.View, summary, d.results.View)
	return d
}

// follow finds the app in a fresh list. If it is not there, follow requests it alone, and the reply
// says what is wrong.
func (d *appDetail) follow(list []wire.AppProject) {
	dir := d.app.Dir
	if i := slices.IndexFunc(list, func(app wire.AppProject) bool { return app.Dir == dir }); i >= 0 {
		d.show(list[i], nil)
	} else {
		request(func(ctx context.Context) (wire.AppProject, error) { return d.w.client.App(ctx, dir) }, d.show)
	}
}

func (d *appDetail) show(app wire.AppProject, err error) {
	d.problem.SetError(err)
	if err != nil {
		return
	}
	d.app = app
	d.card.show(d.w, app)
	d.gitOffer.update()
	d.about.SetText(app.Description)
	d.checking.SetDisabled(app.Check != nil && app.Check.Running)
	kit.SetVisible(d.end, app.Preview != nil && app.Preview.URL != "")
	d.results.Show(app.Check)
}

func (d *appDetail) check() {
	if d == nil {
		return
	}
	dir := d.app.Dir
	command(func(ctx context.Context) error { return d.w.client.CheckApp(ctx, dir) }, func(err error) {
		d.w.stage.Report(err)
		d.page.update()
	})
}

// openAgent goes to the agent that is at work on the app, or else starts one.
func (d *appDetail) openAgent() {
	w, dir := d.w, d.app.Dir
	for _, s := range w.state.live() {
		if s.Workspace == dir && s.Agent != nil && s.Agent.Running {
			w.terminal.resume(s.ID)
			return
		}
	}
	wanted := wire.NewAgent{Dir: dir, Prompt: d.page.firstPrompts[dir]}
	started := func() { delete(d.page.firstPrompts, dir) }
	w.launchAgent(wanted, started, func() {
		d.page.needsSignIn.Show()
		d.page.scroller.Refresh()
	})
}
