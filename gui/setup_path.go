package gui

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// The ids of the steps on the first path.
const (
	networkStep = "network"
	signInStep  = "codex"
	taskStep    = "task"
)

// step returns a step of setup. One that the helper does not list is pending.
func (s *state) step(id string) wire.Step {
	i := slices.IndexFunc(s.steps, func(step wire.Step) bool { return step.ID == id })
	if i < 0 {
		return wire.Step{ID: id, State: wire.StepPending}
	}
	return s.steps[i]
}

// firstPath returns the three steps that lead to a working agent. A step whose result is already
// there counts as done, whether or not it was ever run.
func (s *state) firstPath() []wire.Step {
	network := s.step(networkStep)
	network.Title = "Network"
	network.Summary = "This machine has no network. Plug in a cable, or join Wi-Fi."
	if len(s.node.Addresses) > 0 {
		network.State = wire.StepDone
		network.Detail = "This machine has the address " + s.node.Addresses[0] + "."
	}

	signIn := s.step(signInStep)
	signIn.Title = "Codex sign-in"
	signIn.Summary = "Connect the coding agent to your account, with your phone or a key."

	task := s.step(taskStep)
	task.Title = "First task"
	task.Summary = "Say on Home what the agent should do."
	if task.State != wire.StepDone && s.hasHadAgent() {
		task.State = wire.StepDone
		task.Detail = "An agent has had its first session."
	}

	// An owner who works with another agent, or signed in from a terminal, needs no sign-in here.
	if task.State == wire.StepDone && signIn.State == wire.StepPending && !signIn.Lapsed {
		signIn.State = wire.StepDone
		signIn.Detail = "An agent already works here."
	}
	return []wire.Step{network, signIn, task}
}

func (s *state) hasHadAgent() bool {
	return slices.ContainsFunc(s.sessions, func(session wire.Session) bool { return session.Agent != nil })
}

// firstPathLeft returns the titles of the first path's steps that are neither done nor declined, in order.
func (s *state) firstPathLeft() []string {
	var titles []string
	for _, step := range s.firstPath() {
		if step.Open() {
			titles = append(titles, step.Title)
		}
	}
	return titles
}

// pathCard shows the first path. Only the next step has buttons, but every row can be tapped.
type pathCard struct {
	page     *setupPage
	view     *fyne.Container
	rows     *cardList[wire.Step]
	next     string // The id of the first open step, or "".
	finished *fyne.Container
}

func newPathCard(page *setupPage) *pathCard {
	c := &pathCard{page: page}
	c.rows = newCardList(kit.Column(4), stepID, c.newRow)

	ready := kit.NewParagraph("You are ready. The other steps can wait until you need them.", kit.Control)
	goHome := kit.NewButton("Go to Home", kit.NoIcon, kit.Primary, func() { page.w.show(Home) })
	c.finished = kit.Pad(8, 4, kit.Beside(12, 240, ready, goHome))
	c.view = kit.Card(kit.Column(8, c.rows.view, c.finished))
	return c
}

func (c *pathCard) show(path []wire.Step) {
	c.next = ""
	if i := slices.IndexFunc(path, wire.Step.Open); i >= 0 {
		c.next = path[i].ID
	}
	c.rows.show(path)
	kit.SetVisible(c.finished, c.next == "")
}

func (c *pathCard) newRow(first wire.Step) card[wire.Step] {
	w := c.page.w
	begin := func() { c.page.beginPathStep(first.ID) }
	face := newStepFace(first.Title)
	tile := kit.NewTile(first.Title, kit.Quiet, kit.Pad(8, 4, face.view), begin)

	verbs := map[string]string{networkStep: "Connect", signInStep: "Sign in", taskStep: "Give a task"}
	act := kit.NewButton(verbs[first.ID], kit.NoIcon, kit.Primary, begin)
	skip := kit.NewButton("Skip", kit.NoIcon, kit.Standard, func() { w.skipStep(first.ID, func() {}) })
	buttons := kit.Pad(8, 4, kit.Grid(8, 0, skip, act))

	show := func(step wire.Step) {
		face.show(step)
		kit.SetVisible(buttons, step.ID == c.next)
		kit.SetVisible(skip, step.State != wire.StepRunning)
	}
	return card[wire.Step]{view: kit.Beside(4, 280, tile, buttons), show: show}
}

// stepFace is a step's title, state and detail, for a row or a card.
type stepFace struct {
	view   *fyne.Container
	plate  *kit.Plate
	badge  *kit.Badge
	detail *kit.Label
}

func newStepFace(title string) *stepFace {
	f := &stepFace{
		plate:  kit.NewPlate(kit.IconRight, kit.Neutral, 44),
		badge:  kit.NewBadge(),
		detail: kit.NewParagraph("", kit.Caption),
	}
	heading := kit.Tagged(8, kit.NewParagraph(title, kit.Strong), f.badge.View)
	f.view = kit.Row(12, f.plate.View, kit.Grow(kit.Column(2, heading, f.detail)))
	return f
}

func (f *stepFace) show(step wire.Step) {
	state, tone, icon := stepLook(step.State)
	f.plate.Set(icon, tone)
	f.badge.Set(state, tone)
	f.detail.SetText(cmp.Or(step.Detail, step.Summary))
}
