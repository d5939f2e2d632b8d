package gui

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/dashboards"
	"archipelago-terminal/gui/kit"
)

// runDetail joins one run's dashboard to the helper.
type runDetail struct {
	w          *window
	page       *runsPage
	id         string
	run        wire.Run
	view, body *fyne.Container
	problem    *kit.Alert
	dashboard  *dashboards.Run // Nil until the run is known.
	main, menu *kit.Button
	checkout   *kit.Button // Shown while the owner's checkout is what holds the run.
	refresh    refresher
}

func newRunDetail(p *runsPage, id string) *runDetail {
	w := p.w
	back := func() { p.back() }
	loading := kit.Card(kit.NewParagraph("Loading…", kit.Body))
	d := &runDetail{w: w, page: p, id: id, problem: kit.NewAlert(), body: kit.Column(0, loading)}
	d.main = kit.NewButton("", kit.NoIcon, kit.Primary, nil)
	d.menu = kit.NewButton("Actions", kit.IconMore, kit.Standard, func() { w.stage.ShowMenu(d.menu, d.actions()) })
	d.checkout = kit.NewButton("Open your checkout", kit.IconTerminal, kit.Standard, d.openTerminal)
	allRuns := kit.NewButton("All runs", kit.IconLeft, kit.Quiet, back)
	d.view = kit.Column(12, kit.Row(0, allRuns), d.problem.View, d.body)
	return d
}

func (d *runDetail) update() {
	if d.w.state.err == nil {
		fetch := func(ctx context.Context) (wire.Run, error) { return d.w.client.Run(ctx, d.id) }
		refresh(&d.refresh, d.update, fetch, func(run wire.Run, err error) {
			d.problem.SetError(err)
			kit.SetVisible(d.body, err == nil || d.dashboard != nil)
			if err == nil {
				d.show(run)
			}
		})
	}
}

func (d *runDetail) show(run wire.Run) {
	if run.Revision < d.run.Revision {
		return // An action's answer has overtaken this one.
	}
	d.run = run
	kit.SetVisible(d.checkout, run.Checkout != nil)
	if d.dashboard == nil {
		d.dashboard = dashboards.NewRun(run, d.services(), kit.Grid(8, 0, d.main, d.checkout, d.menu))
		d.body.Objects = []fyne.CanvasObject{d.dashboard.View}
		defer d.body.Refresh()
	}
	d.dashboard.Show(run, d.w.state.node.Home)
	d.main.Become(d.mainAction())
}

// mainAction is the next thing that the owner can do.
func (d *runDetail) mainAction() kit.Action {
	live := slices.IndexFunc(d.run.Attempts, func(a wire.Attempt) bool { return a.Outcome == "" })
	switch {
	case live >= 0:
		return kit.Action{Name: "Watch live", Icon: kit.IconTerminal, Do: func() { d.watch(d.run.Attempts[live]) }}
	case d.run.State == wire.RunHeld && d.asks():
		return kit.Action{Name: "Answer…", Icon: kit.IconPlay, Kind: kit.Primary, Do: d.askResume}
	case d.run.State == wire.RunHeld:
		return kit.Action{Name: "Resume…", Icon: kit.IconPlay, Kind: kit.Primary, Do: d.askResume}
	case d.run.State == wire.RunReview:
		return kit.Action{Name: "See the checkpoint", Icon: kit.IconSearch, Do: func() {
			d.dashboard.Review()
			d.page.scroller.Raise(d.dashboard.Tabs())
		}}
	case d.run.RevertedBy != "":
		return kit.Action{Name: "See its revert", Icon: kit.IconRuns, Do: func() { d.w.openRun(d.run.RevertedBy) }}
	}
	return kit.Action{}
}

func (d *runDetail) openTerminal() {
	wanted := wire.NewSession{Dir: d.run.MendIn()}
	d.w.terminal.open(func(ctx context.Context) (wire.Session, error) { return d.w.client.Create(ctx, wanted) })
}

func (d *runDetail) watch(a wire.Attempt) {
	d.w.terminal.resume(a.Session)
	d.w.terminal.whenOver = func() { d.w.openRun(d.id) }
}

func (d *runDetail) services() dashboards.RunServices {
	c := d.w.client
	return dashboards.RunServices{
		Evidence: func(digest string, got func(string, error)) {
			request(func(ctx context.Context) (string, error) { return c.RunEvidence(ctx, d.id, digest) }, got)
		},
		Graph: func(rescan bool, got func(wire.SourceGraph, error)) {
			fetch := func(ctx context.Context) (wire.SourceGraph, error) { return c.RunGraph(ctx, d.id, rescan, false) }
			request(fetch, got)
		},
		Diagnose: func(got func(wire.RunDiagnosis, error)) {
			request(func(ctx context.Context) (wire.RunDiagnosis, error) { return c.DiagnoseRun(ctx, d.id) }, got)
		},
		Shown: func(digest string) {
			shown := wire.RunAction{Action: wire.RunShown, Decision: wire.Decision{Digest: digest}}
			d.act(shown, func(error) {}) // A failure is ignored, since no decision depends on this.
		},
		Decide: d.decide, Policy: d.askPolicy, Watch: d.watch, Dialog: d.w.stage.ShowDialog,
	}
}

func (d *runDetail) act(action wire.RunAction, done func(error)) {
	send := func(ctx context.Context) (wire.Run, error) { return d.w.client.ActOnRun(ctx, d.id, action) }
	request(send, func(run wire.Run, err error) {
		done(err)
		if err == nil && run.ID != d.id {
			d.w.openRun(run.ID)
		} else if err == nil {
			d.show(run)
			if action.Action == wire.PruneRun {
				d.w.stage.Say("The worktree was removed.", kit.Success)
			}
		}
	})
}
