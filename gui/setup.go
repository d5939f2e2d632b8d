package gui

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// Setup is the screen of the setup wizard.
const Setup Screen = "setup"

// setupPage is the wizard: the list of steps, or one step's form.
type setupPage struct {
	scrollingPage
	overview, stage *fyne.Container
	list            *cardList[wire.Step]
	meter           *kit.Meter
	next            *kit.Button
	upNext          *kit.Label
	shown           float32
	open            *stepView // Nil while the list is shown.
	errand          func()    // Leads back to the screen that asked for the open step.
}

func newSetupPage(w *window) page {
	p := &setupPage{
		stage: kit.Stack(), meter: kit.NewMeter(), upNext: kit.NewParagraph("", kit.CardTitle),
	}
	p.list = newCardList(kit.Grid(12, 360), func(step wire.Step) string { return step.ID }, p.newStepCard)
	p.next = kit.NewButton("Continue", kit.IconRight, kit.Primary, nil)
	summary := kit.Card(kit.Column(16, kit.Beside(16, 240, p.upNext, p.next), p.meter.View))
	p.overview = kit.Column(16, summary, p.list.view)
	p.scrollingPage = newScrollingPage(w, "Setup", nil, p.overview, p.stage)
	return p
}

// enter asks the helper to check the finished steps again. The helper announces any that now fails.
func (p *setupPage) enter() {
	recheck := func(ctx context.Context) ([]wire.Step, error) { return p.w.client.Setup(ctx, true) }
	request(recheck, func([]wire.Step, error) {})
}

func (p *setupPage) leave() { p.errand = nil }

func (p *setupPage) update() {
	if !p.showState(false) {
		return
	}
	steps := p.w.state.steps
	p.subtitle.SetText(setupTally(steps) + ". Any step can wait.")
	p.list.show(steps)
	for _, step := range steps {
		if p.open != nil && p.open.id == step.ID {
			p.open.show(step)
		}
	}
	upcoming := slices.IndexFunc(steps, wire.Step.Open)
	if upcoming >= 0 {
		p.upNext.SetText("Next: " + steps[upcoming].Title)
		openFirst := func() { p.openAfter("") }
		p.next.Become(kit.Action{Name: "Continue", Icon: kit.IconRight, Kind: kit.Primary, Do: openFirst})
	} else {
		p.upNext.SetText("You are all set. A new session has everything that you chose.")
		p.next.Become(kit.Action{Name: "New session", Icon: kit.IconPlus, Kind: kit.Primary, Do: p.w.askNewSession})
	}
	if done := float32(countSteps(steps, wire.StepDone)) / float32(len(steps)); done != p.shown {
		p.shown = done
		p.meter.SetProgress(done)
	}
	kit.SetVisible(p.overview, p.open == nil)
	kit.SetVisible(p.stage, p.open != nil)
}

func (p *setupPage) newStepCard(first wire.Step) card[wire.Step] {
	plate := kit.NewPlate(kit.IconRight, kit.Neutral, 44)
	badge := kit.NewBadge()
	detail := kit.NewParagraph("", kit.Caption)
	about := kit.Column(2, kit.Tagged(8, kit.NewParagraph(first.Title, kit.Strong), badge.View), detail)
	content := kit.Pad(16, 12, kit.Row(12, plate.View, kit.Grow(about)))
	tile := kit.NewTile(first.Title, kit.Tile, content, func() { p.openStep(first.ID) })

	show := func(step wire.Step) {
		state, tone, icon := stepLook(step.State)
		plate.Set(icon, tone)
		badge.Set(state, tone)
		detail.SetText(cmp.Or(step.Detail, step.Summary))
	}
	return card[wire.Step]{view: tile, show: show}
}

// openStep shows a step's form, or for "" the list.
func (p *setupPage) openStep(id string) {
	if back := p.errand; back != nil {
		p.errand, id = nil, ""
		defer back()
	}
	p.open = nil
	p.stage.Objects = nil
	if id != "" {
		p.open = newStepView(p, id)
		p.stage.Objects = []fyne.CanvasObject{kit.Measure(860, p.open.view)}
	}
	p.w.Canvas().Unfocus()
	p.update()
	p.stage.Refresh()
	p.scroller.ScrollTo(0)
	p.w.keyboard.Review()
}

// openAfter goes on to the first open step after this one, and at the end to the list.
func (p *setupPage) openAfter(id string) {
	steps := p.w.state.steps
	later := steps[slices.IndexFunc(steps, func(s wire.Step) bool { return s.ID == id })+1:]
	if i := slices.IndexFunc(later, wire.Step.Open); i >= 0 {
		p.openStep(later[i].ID)
	} else {
		p.openStep("")
	}
}

// back returns to the list, unless that is shown already.
func (p *setupPage) back() bool {
	inStep := p.open != nil
	p.openStep("")
	return inStep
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

// startAgent opens a session with the agent, or else the step that it is waiting for.
func (w *window) startAgent() {
	w.launchAgent(wire.NewAgent{}, func() {}, func() { w.offerStep("codex", nil) })
}

// offerStep opens one step of setup. If the caller gives a way back, finishing or leaving the step
// takes it.
func (w *window) offerStep(id string, back func()) {
	w.show(Setup)
	if p, shown := frontPage[*setupPage](w); shown {
		p.openStep(id)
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
