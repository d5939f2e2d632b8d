package gui

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/dashboards"
	"archipelago-terminal/gui/kit"
)

// oneRun is the screen of a single run.
const oneRun Screen = "run"

// A run's own tabs. It has a changesTab too.
const (
	summaryTab tab = "Summary"
	detailsTab tab = "Details"
)

// filesSummarised is how many files a run's summary names.
const filesSummarised = 6

// runPage shows one run: a header with its tabs, the tab in front, and the decision pinned below.
type runPage struct {
	w       *window
	id      string
	run     wire.Run // Its ID is "" until the helper has answered.
	err     error
	refresh refresher

	root     *fyne.Container
	header   *runHeader
	tab      tab
	decision *decisionBar

	problem  *kit.Alert
	placard  *kit.Placard
	summary  *kit.Scroller
	overview *dashboards.RunOverview
	files    *fyne.Container
	filesOf  string // What files shows.

	diff *diffView

	detailsBody *fyne.Container
	detailsView *kit.Scroller
	details     *dashboards.RunDetails // It is nil until its tab is first shown.
}

// openRun shows a run, on its summary.
func (w *window) openRun(id string) {
	if !w.locked() && !w.showsRun(id) {
		w.visit(oneRun, newRunPage(w, id))
	}
}

func (w *window) showsRun(id string) bool {
	p, shown := frontPage[*runPage](w)
	return shown && p.id == id
}

func newRunPage(w *window, id string) *runPage {
	p := &runPage{
		w:           w,
		id:          id,
		tab:         summaryTab,
		problem:     kit.NewAlert().Quoting(),
		placard:     kit.NewPlacard(),
		files:       kit.Stack(),
		detailsBody: kit.Column(0),
	}
	p.header = newRunHeader(p)
	p.decision = newDecisionBar(p)
	p.overview = dashboards.NewRunOverview(p.services(), p.files, p.decision.update)
	content := kit.Column(16, p.problem.View, p.placard.View, p.overview.View)
	p.summary = kit.NewScroller(kit.Gutter(kit.Measure(pageWidth, content)))
	p.detailsView = kit.NewScroller(kit.Gutter(kit.Measure(pageWidth, p.detailsBody)))
	p.diff = newDiffView(w, wire.Subject{Run: id}, diffHost{changed: p.draw, offers: p.offers})
	p.root = kit.Custom(p.layout, p.header.view, p.summary, p.diff.root, p.detailsView, p.decision.view)
	p.diff.draw()
	return p
}

func (p *runPage) layout(size fyne.Size) {
	top := p.header.height(size.Width)
	bottom := size.Height
	if p.decision.view.Visible() {
		bottom -= kit.HeightFor(p.decision.view, size.Width)
	}
	kit.Place(p.header.view, 0, 0, size.Width, top)
	for _, body := range []fyne.CanvasObject{p.summary, p.diff.root, p.detailsView} {
		kit.Place(body, 0, top, size.Width, bottom-top)
	}
	kit.Place(p.decision.view, 0, bottom, size.Width, size.Height-bottom)
}

func (p *runPage) view() fyne.CanvasObject { return p.root }
func (p *runPage) enter()                  {}
func (p *runPage) leave()                  { p.diff.editor.finish() }

// back closes the editor of a comment, or else returns to the list.
func (p *runPage) back() bool {
	if !p.diff.back() {
		p.w.show(Runs)
	}
	return true
}

func (p *runPage) known() bool { return p.run.ID != "" }

func (p *runPage) update() {
	if p.w.state.err != nil {
		p.diff.draw()
		return
	}
	p.header.update()
	fetch := func(ctx context.Context) (wire.Run, error) { return p.w.client.Run(ctx, p.id) }
	refresh(&p.refresh, p.update, fetch, func(run wire.Run, err error) {
		p.err = err
		if err == nil {
			p.show(run)
		} else {
			p.draw()
		}
	})
}

func (p *runPage) show(run wire.Run) {
	if run.Revision < p.run.Revision {
		return // An action's answer has overtaken this one.
	}
	moved := !p.known() || run.Revision != p.run.Revision
	p.run = run
	p.overview.Show(run)
	if p.details != nil {
		p.details.Show(run)
	}

	// The owner is shown exactly what their decision names.
	p.diff.wanted.Checkpoint = ""
	if c, awaited := awaitedCheckpoint(run); awaited {
		p.diff.wanted.Checkpoint = c.Digest
	}
	if moved {
		p.diff.load()
	}
	p.diff.draw()
}

// draw shows all but the content of the tabs.
func (p *runPage) draw() {
	trouble := p.err
	if p.w.state.err != nil {
		trouble = p.w.state.err
	}
	p.problem.SetError(nil)
	switch {
	case p.known() && trouble != nil:
		p.problem.Set(kit.Sentence(trouble)+" What you see may be out of date.", kit.Danger)
	case trouble != nil:
		p.placard.Set(
			kit.IconAlert,
			kit.Danger,
			"The run cannot be shown",
			kit.Sentence(trouble),
			retryAction(p.w.reload),
		)
	case !p.known():
		p.placard.Set(kit.IconRuns, kit.Neutral, "Loading…", "Looking at the run.", kit.Action{})
	}
	kit.SetVisible(p.placard.View, !p.known())
	kit.SetVisible(p.overview.View, p.known())

	kit.SetVisible(p.summary, p.tab == summaryTab)
	kit.SetVisible(p.diff.root, p.tab == changesTab)
	kit.SetVisible(p.detailsView, p.tab == detailsTab)
	p.showFiles()
	p.header.update()
	p.decision.update()
}

func (p *runPage) showTab(name tab) {
	p.diff.editor.finish()
	p.tab = name
	if name == detailsTab && p.details == nil {
		p.details = dashboards.NewRunDetails(p.run, p.services())
		p.detailsBody.Add(p.details.View)
	}
	if name == changesTab && p.run.State == wire.RunWorking {
		p.diff.load() // An agent's writes are no event of the run.
	}
	p.diff.draw()
}

// showFiles lists the first of the changed files on the summary. Each leads to its diff.
func (p *runPage) showFiles() {
	change := p.diff.change
	note := kit.Sentence(p.diff.err)
	shows := fmt.Sprint(p.diff.loaded, change.ID, note)
	if shows == p.filesOf {
		return
	}
	p.filesOf = shows

	rows := kit.Column(0)
	switch {
	case wire.KindOf(p.diff.err) == wire.NotFound: // It has no worktree yet, or none any more.
		rows.Add(kit.Pad(8, 0, kit.NewListing(note, kit.Caption)))
	case p.diff.err != nil:
		rows.Add(kit.Pad(8, 0, p.diff.failure(note)))
	case !p.diff.loaded:
		rows.Add(kit.Pad(8, 0, kit.NewParagraph("Loading…", kit.Caption)))
	default:
		rows.Add(kit.Pad(8, 2, kit.NewListing(change.Summary, kit.Tag)))
	}
	for _, file := range change.Files[:min(len(change.Files), filesSummarised)] {
		rows.Add(changedFileButton(file, true, func() {
			p.showTab(changesTab)
			p.diff.showFile(file.Path)
		}))
	}
	if len(change.Files) > filesSummarised {
		all := "All " + words.Count(len(change.Files), "file")
		rows.Add(kit.NewButton(all, kit.IconRight, kit.Quiet, func() { p.showTab(changesTab) }))
	}
	p.files.Objects = []fyne.CanvasObject{kit.Tray(kit.Pad(8, 12, rows))}
	p.files.Refresh()
}

func (p *runPage) offers() diffOffers {
	if _, awaited := awaitedCheckpoint(p.run); awaited {
		return diffOffers{}
	}
	return diffOffers{noComments: "You can comment while the run waits for your review."}
}

func (p *runPage) openTerminal() {
	wanted := wire.NewSession{Dir: p.run.MendIn()}
	p.w.terminal.open(func(ctx context.Context) (wire.Session, error) { return p.w.client.Create(ctx, wanted) })
}

func (p *runPage) watch(a wire.Attempt) { p.w.watchAttempt(p.run, a) }

func (p *runPage) services() dashboards.RunServices {
	c := p.w.client
	return dashboards.RunServices{
		Evidence: func(digest string, got func(string, error)) {
			request(func(ctx context.Context) (string, error) { return c.RunEvidence(ctx, p.id, digest) }, got)
		},
		Graph: func(rescan bool, got func(wire.SourceGraph, error)) {
			fetch := func(ctx context.Context) (wire.SourceGraph, error) { return c.RunGraph(ctx, p.id, rescan, false) }
			request(fetch, got)
		},
		Diagnose: func(got func(wire.RunDiagnosis, error)) {
			request(func(ctx context.Context) (wire.RunDiagnosis, error) { return c.DiagnoseRun(ctx, p.id) }, got)
		},
		Policy: p.askPolicy,
		Watch:  p.watch,
		Dialog: p.w.stage.ShowDialog,
	}
}

func (p *runPage) act(action wire.RunAction, done func(error)) {
	send := func(ctx context.Context) (wire.Run, error) { return p.w.client.ActOnRun(ctx, p.id, action) }
	request(send, func(run wire.Run, err error) {
		done(err)
		if err != nil {
			return
		}
		if run.ID != p.id {
			p.w.openRun(run.ID)
			return
		}
		p.show(run)
		if action.Action == wire.PruneRun {
			p.w.stage.Say("The worktree was removed.", kit.Success)
		}
	})
}
