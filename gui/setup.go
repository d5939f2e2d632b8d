package gui

import (
	"context"
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// Setup is the screen of the setup wizard.
const Setup Screen = "setup"

// networkRefresh is how often a machine with no address is looked at again. The helper does not
// announce that a cable was plugged in.
const networkRefresh = 3 * time.Second

// setupPage shows the first path above the folded list of all steps, or one step's form.
type setupPage struct {
	scrollingPage
	overview, stage *fyne.Container
	path            *pathCard
	tally           *kit.Label
	fold            *kit.Button
	list            *cardList[wire.Step]
	open            *stepView // Nil while the overview is shown.
	errand          func()    // Leads back to the screen that asked for the open step.
	stop            func()
}

func newSetupPage(w *window) page {
	p := &setupPage{stage: kit.Stack(), tally: kit.NewParagraph("", kit.Caption), stop: func() {}}
	p.path = newPathCard(p)
	p.list = newCardList(kit.Grid(12, 320), stepID, p.newStepCard)
	p.list.view.Hide()
	p.fold = kit.NewButton("Show all steps", kit.IconDown, kit.Standard, p.toggleList)

	const aboutRest = "Git, the editor, languages and more"
	rest := kit.Column(2, kit.NewParagraph(aboutRest, kit.Strong), p.tally)
	folded := kit.Card(kit.Pad(8, 0, kit.Beside(12, 240, rest, p.fold)))
	p.overview = kit.Column(12, p.path.view, folded, p.list.view)
	p.scrollingPage = newScrollingPage(w, "Setup", nil, p.overview, p.stage)
	p.subtitle.SetText("Three steps to a working agent.")
	return p
}

func stepID(step wire.Step) string { return step.ID }

// enter asks the helper to check the finished steps again. The helper announces any that now fails.
func (p *setupPage) enter() {
	recheck := func(ctx context.Context) ([]wire.Step, error) { return p.w.client.Setup(ctx, true) }
	request(recheck, func([]wire.Step, error) {})
	p.stop = every(networkRefresh, func() {
		if p.mayAsk() && len(p.w.state.node.Addresses) == 0 {
			p.w.reload()
		}
	})
}

func (p *setupPage) leave() {
	p.stop()
	if p.errand != nil {
		// The step was another screen's idea, so the next visit begins on the overview.
		p.errand = nil
		p.turnTo(nil)
	}
}

func (p *setupPage) update() {
	if !p.showState(false) {
		return
	}
	s := &p.w.state
	p.path.show(s.firstPath())
	p.tally.SetText(setupTally(s.steps))
	p.list.show(s.steps)
	if p.open != nil {
		p.open.show(s.step(p.open.id))
	}
	kit.SetVisible(p.heading, p.open == nil) // A step has its own title, and its own way back.
	kit.SetVisible(p.overview, p.open == nil)
	kit.SetVisible(p.stage, p.open != nil)
}

func (p *setupPage) toggleList() {
	unfold := !p.list.view.Visible()
	kit.SetVisible(p.list.view, unfold)
	p.scroller.Refresh()
	if unfold {
		p.fold.SetFace("Hide all steps", kit.IconUp, kit.Standard)
		p.scroller.Raise(p.fold)
	} else {
		p.fold.SetFace("Show all steps", kit.IconDown, kit.Standard)
	}
}

func (p *setupPage) newStepCard(first wire.Step) card[wire.Step] {
	face := newStepFace(first.Title)
	open := func() { p.turnTo(newStepView(p, first.ID, fromList)) }
	tile := kit.NewTile(first.Title, kit.Tile, kit.Pad(16, 12, face.view), open)
	return card[wire.Step]{view: tile, show: face.show}
}

// beginPathStep opens a step of the first path. The first task is given where every later one is.
func (p *setupPage) beginPathStep(id string) {
	if id == taskStep {
		p.w.offerPrompt()
		return
	}
	p.turnTo(newStepView(p, id, fromPath))
}

// turnTo shows a step's form, or for nil the overview.
func (p *setupPage) turnTo(step *stepView) {
	p.open = step
	p.stage.Objects = nil
	if step != nil {
		p.stage.Objects = []fyne.CanvasObject{kit.Measure(860, step.view)}
	}
	p.w.Canvas().Unfocus()
	p.update()
	p.stage.Refresh()
	p.scroller.ScrollTo(0)
	p.w.keyboard.Review()
}

// moveOn follows a step that was finished or skipped. Only the full list leads straight into its next open step.
func (p *setupPage) moveOn() {
	steps := p.w.state.steps
	current := slices.IndexFunc(steps, func(s wire.Step) bool { return s.ID == p.open.id })
	later := steps[current+1:]
	next := slices.IndexFunc(later, wire.Step.Open)
	if p.open.origin == fromList && next >= 0 {
		p.turnTo(newStepView(p, later[next].ID, fromList))
	} else {
		p.back()
	}
}

// back closes the open step, and reports whether there was one.
func (p *setupPage) back() bool {
	inStep := p.open != nil
	errand := p.errand
	p.errand = nil
	p.turnTo(nil)
	if errand != nil {
		errand()
	}
	return inStep
}

// skipStep leaves a step for later, and calls skipped once the helper has recorded that.
func (w *window) skipStep(id string, skipped func()) {
	command(func(ctx context.Context) error { return w.client.SkipStep(ctx, id) }, func(err error) {
		w.stage.Report(err)
		if err == nil {
			skipped()
		}
	})
}

func stepLook(state wire.StepState) (string, kit.Tone, kit.Icon) {
	switch state {
	case wire.StepDone:
		return "Done", kit.Success, kit.IconCheck
	case wire.StepRunning:
		return "Running", kit.Info, kit.IconReopen
	case wire.StepFailed:
		return "Failed", kit.Danger, kit.IconAlert
	case wire.StepSkipped:
		return "Skipped", kit.Neutral, kit.IconSkip
	}
	return "To do", kit.Neutral, kit.IconRight
}

func countSteps(steps []wire.Step, state wire.StepState) int {
	return len(slices.DeleteFunc(slices.Clone(steps), func(s wire.Step) bool { return s.State != state }))
}

func setupTally(steps []wire.Step) string {
	tally := fmt.Sprintf("%d of %d steps done", countSteps(steps, wire.StepDone), len(steps))
	for _, state := range []wire.StepState{wire.StepSkipped, wire.StepFailed} {
		if n := countSteps(steps, state); n > 0 {
			tally += fmt.Sprintf(", %d %s", n, state)
		}
	}
	return tally
}

// offerStep opens one step of setup. If the caller gives a way back, finishing or leaving the step
// takes it.
func (w *window) offerStep(id string, back func()) {
	w.show(Setup)
	if p, shown := frontPage[*setupPage](w); shown {
		p.turnTo(newStepView(p, id, fromElsewhere))
		p.errand = back
	}
}

func (w *window) launchAgent(wanted wire.NewAgent, started, notSignedIn func()) {
	if w.startingAgent {
		return
	}
	w.startingAgent = true
	grid := w.terminal.console.Terminal.GridSize()
	wanted.Cols, wanted.Rows = grid.X, grid.Y
	start := func(ctx context.Context) (wire.Session, error) { return w.client.StartAgent(ctx, wanted) }
	request(start, func(s wire.Session, err error) {
		w.startingAgent = false
		switch {
		case w.locked():
		case err == nil:
			started()
			w.terminal.resume(s.ID)
		case wire.KindOf(err) == wire.NotFound, wire.KindOf(err) == wire.Conflict:
			notSignedIn()
		default:
			w.stage.Report(err)
		}
	})
}
