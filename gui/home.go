package gui

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/kiosk"
)

// Home is the screen of what needs the owner and what is running.
const Home Screen = "home"

// Home shows at most this many sessions of each kind. Sessions has them all.
const runningShown, interruptedShown = 6, 3

type homePage struct {
	scrollingPage
	top       *fyne.Container
	firstDay  *kit.Button
	stepsLeft *kit.Label
	prompt    *promptBox
	space     *kit.Alert

	needs           *fyne.Container
	asks            *askList
	waitingSessions *cardList[wire.Session]
	waitingRuns     *cardList[wire.RunSummary]
	care            *careCard

	running         *fyne.Container
	runningSessions *cardList[wire.Session]
	runningRuns     *cardList[wire.RunSummary]
	allSessions     *kit.Button
	idle            fyne.CanvasObject

	recovery    *fyne.Container
	interrupted *cardList[wire.Session]
	health      *healthCard
}

func newHomePage(w *window) page {
	p := &homePage{
		stepsLeft:       kit.NewParagraph("", kit.Body),
		prompt:          newPromptBox(w),
		space:           kit.NewAlert(),
		waitingSessions: newSessionList(w),
		waitingRuns:     newRunRows(w),
		care:            newCareCard(w),
		runningSessions: newSessionList(w),
		runningRuns:     newRunRows(w),
		allSessions:     kit.NewButton("All sessions", kit.IconRight, kit.Quiet, func() { w.show(Sessions) }),
		interrupted:     newSessionList(w),
		health:          newHealthCard(w),
	}
	p.asks = newAskList(w, kit.Column(12), p.frameAsk)
	p.firstDay = newFirstDayTile(w, p.stepsLeft)
	p.needs = homeGroup("Needs you", p.asks.view, p.waitingSessions.view, p.waitingRuns.view, p.care.view)
	p.running = homeGroup("Running", p.runningSessions.view, p.allSessions, p.runningRuns.view)
	p.recovery = homeGroup("Interrupted by a restart", p.interrupted.view)
	const idle = "Nothing is running. What you start here keeps running while you are away."
	p.idle = kit.Card(kit.NewParagraph(idle, kit.Body))

	p.top = kit.Column(12, p.firstDay, kit.Beside(12, 440, p.prompt.view, newShortcuts(w, p.prompt)))
	p.scrollingPage = newPageUnder(w, p.top,
		p.space.View, p.needs, p.running, p.idle, p.recovery, newEntries(w), p.health.view)
	return p
}

func homeGroup(title string, lists ...fyne.CanvasObject) *fyne.Container {
	group := kit.Column(8, kit.Pad(2, 0, kit.NewParagraph(title, kit.Strong)))
	group.Objects = append(group.Objects, lists...)
	return group
}

func newFirstDayTile(w *window, stepsLeft *kit.Label) *kit.Button {
	const name = "Set up this machine"
	open := func() { w.show(Setup) }
	plate := kit.NewPlate(kit.IconSetup, kit.Neutral, 44)
	about := kit.Row(12, plate.View, kit.Grow(kit.Column(2, kit.NewParagraph(name, kit.CardTitle), stepsLeft)))
	face := kit.Beside(12, 260, about, kit.NewButton("Begin", kit.IconRight, kit.Primary, open))
	return kit.NewTile(name, kit.Tile, kit.Pad(16, 16, face), open)
}

// newShortcuts returns the buttons that never need scrolling to.
func newShortcuts(w *window, prompt *promptBox) fyne.CanvasObject {
	openTerminal := func() { w.terminal.openPrompt(prompt.chosenDir) }
	buttons := kit.Grid(8, 0, kit.NewButton("Terminal", kit.IconTerminal, kit.Standard, openTerminal))
	if w.lock != nil {
		buttons.Add(kit.NewButton("Lock", kit.IconLock, kit.Standard, w.lock.now))
	}
	return kit.Row(8, kit.Grow(buttons), newDemoBadge(w))
}

func newEntries(w *window) fyne.CanvasObject {
	entry := func(name string, icon kit.Icon, open func()) *kit.Button {
		return kit.NewListItem(name, icon, kit.Quiet, kit.Control, open)
	}
	entries := kit.Grid(4, 200,
		entry("New session", kit.IconPlus, w.askNewSession),
		entry("Build an app", kit.IconApps, w.askNewApp),
		entry("Work on Archipelago", kit.IconRuns, w.askContribution),
		entry("Setup", kit.IconSetup, func() { w.show(Setup) }),
		entry("Help", kit.IconHelp, func() { w.show(Help) }))
	if w.lock != nil && kiosk.DashboardPresent() {
		entries.Add(entry("Dashboard", kit.IconDashboard, w.lock.askDashboard))
	} else {
		entries.Add(entry("Connect a tablet", kit.IconTablet, func() { w.show(Tablet) }))
	}
	return kit.Tray(entries)
}

// offerPrompt shows Home, with the keyboard in its prompt box.
func (w *window) offerPrompt() {
	w.show(Home)
	if home, shown := frontPage[*homePage](w); shown {
		w.stage.Focus(home.prompt.field)
		w.keyboard.Invite()
	}
}

// frameAsk keeps a card short enough for its buttons to be seen without scrolling.
func (p *homePage) frameAsk(c *askCard) fyne.CanvasObject {
	const marginsAndTitle = 76
	c.corner.Add(kit.NewButton("Open", kit.NoIcon, kit.Quiet, func() { c.openSource(chatTab) }))
	return kit.Tall(func(width float32) float32 {
		screen := p.root.Size().Height
		below := screen - kit.HeightFor(p.top, width) - marginsAndTitle
		return c.heightWithin(width, min(below, screen*0.66))
	}, c.view)
}

func (p *homePage) enter() { p.asks.hold() }
func (p *homePage) leave() { p.health.expire() }

func (p *homePage) update() {
	known := p.showState(false)
	kit.SetVisible(p.prompt.view, known)
	p.showFirstDay()
	if !known {
		return
	}
	s := &p.w.state
	p.prompt.update(!p.firstDay.Visible())
	p.space.Set(cmp.Or(s.disk.Message, lowSpace(s.node)), kit.Warning)
	if len(s.disk.Paused) > 0 {
		p.space.Set("", kit.Warning) // The card below it says the same.
	}
	p.showNeeds()
	p.showWork()
	p.health.update(p.mayAsk())
}

// showFirstDay leads with Setup until only its last step is left, which is the prompt box itself.
func (p *homePage) showFirstDay() {
	s := &p.w.state
	left := s.firstPathLeft()
	p.stepsLeft.SetText("Still to do: " + strings.Join(left, ", ") + ".")
	kit.SetVisible(p.firstDay, s.loaded && len(left) > 1 && s.needCount() == 0)
}

func (p *homePage) showNeeds() {
	s := &p.w.state
	p.asks.show(s.asks)
	p.waitingSessions.showOrHide(s.waiting())
	p.waitingRuns.showOrHide(s.runsWithoutCards())
	p.care.update()
	kit.SetVisible(p.needs, s.needCount() > 0)
}

func (p *homePage) showWork() {
	s := &p.w.state
	sessions := inSteadyOrder(s.sessions)
	running := those(sessions, func(session wire.Session) bool {
		needsOwner := session.NeedsOwner() || len(s.asksOf(session.ID)) > 0
		return session.State.Live() && !session.IsPreview && !needsOwner
	})
	runs := those(s.runs.Runs, func(r wire.RunSummary) bool { return !r.NeedsYou })
	p.runningSessions.showOrHide(firstWithRecent(running, runningShown))
	kit.SetVisible(p.allSessions, len(running) > runningShown)
	p.runningRuns.showOrHide(runs)
	kit.SetVisible(p.running, len(running)+len(runs) > 0)
	kit.SetVisible(p.idle, len(running)+len(runs)+s.needCount() == 0)

	interrupted := those(sessions, func(session wire.Session) bool { return session.State == wire.Interrupted })
	p.interrupted.show(interrupted[:min(len(interrupted), interruptedShown)])
	kit.SetVisible(p.recovery, len(interrupted) > 0)
}

// firstWithRecent returns the first few sessions. The one last used is always among them.
func firstWithRecent(sessions []wire.Session, count int) []wire.Session {
	first := slices.Clone(sessions[:min(len(sessions), count)])
	recent, found := wire.MostRecent(sessions)
	if found && !slices.ContainsFunc(first, func(s wire.Session) bool { return s.ID == recent.ID }) {
		first[len(first)-1] = recent
	}
	return first
}
