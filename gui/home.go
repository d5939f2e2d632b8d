package gui

import (
	"cmp"
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/kiosk"
)

// Home is the welcome panel.
const Home Screen = "home"

// homePage is the welcome panel.
type homePage struct {
	scrollingPage
	resume               *kit.Button
	title, workspace     *kit.Label
	detail               *kit.Label
	badge                *kit.Badge
	call                 *kit.Button
	counts, setup, agent *kit.Label
	interrupted          *cardList[wire.Session]
	recovery             *fyne.Container
	node                 *nodeCard
	skip                 *kit.Toggle
	space                *kit.Alert
	care                 *careCard
	asks                 *askList
	needs                *fyne.Container
	backup               *kit.Label
}

// interruptedShown is how many interrupted sessions the welcome offers; Sessions has them all.
const interruptedShown = 2

func newHomePage(w *window) page {
	p := &homePage{
		title:       kit.NewParagraph("", kit.DialogTitle),
		workspace:   kit.NewPath("", kit.Code),
		detail:      kit.NewParagraph("", kit.Caption),
		setup:       kit.NewParagraph("", kit.Caption),
		agent:       kit.NewParagraph("", kit.Caption),
		badge:       kit.NewBadge(),
		space:       kit.NewAlert(),
		counts:      kit.NewParagraph("", kit.Caption),
		node:        newNodeCard(),
		interrupted: newSessionList(w),
		call:        kit.NewButton("", kit.IconPlay, kit.Primary, w.resumeRecent),
		care:        newCareCard(w),
		backup:      kit.NewParagraph("", kit.Caption),
	}

	p.asks = newAskList(w, kit.Column(12), p.frameAsk)
	needsTitle := kit.Pad(2, 0, kit.NewParagraph("Needs you", kit.CardTitle))
	p.needs = kit.Column(12, needsTitle, p.asks.view, p.care.view)

	plate := kit.NewPlate(kit.IconTerminal, kit.Warning, 56)
	about := kit.Column(4, kit.Tagged(8, p.title, p.badge.View), p.workspace, p.detail)
	face := kit.Beside(16, 300, kit.Row(16, plate.View, kit.Grow(about)), p.call)
	p.resume = kit.NewTile("Open the terminal", kit.Tile, kit.Pad(20, 24, face), w.resumeRecent)

	p.skip = kit.NewToggle("Skip this welcome", "Open straight into your most recent session.", func(on bool) {
		command(func(ctx context.Context) error { return w.client.SetSkipWelcome(ctx, on) }, w.stage.Report)
	})
	thisMachine := kit.Section("This machine", p.node.view, p.skip.View)

	recoveryTitle := kit.NewParagraph("Interrupted by a restart", kit.Strong)
	p.recovery = kit.Column(12, kit.Pad(2, 0, recoveryTitle), p.interrupted.view)

	goTo := func(screen Screen) func() {
		return func() { w.navigate(screen) }
	}
	tiles := kit.Grid(16, 250,
		captionedTile("New session", "Pick a folder and a layout", kit.IconPlus, w.askNewSession),
		actionTile("Start the agent", p.agent, kit.IconSpark, w.startAgent),
		actionTile("Set up this machine", p.setup, kit.IconSetup, goTo(Setup)),
		captionedTile("Build an app", "Describe it to the agent", kit.IconApps, w.askNewApp),
		w.contributionTile(),
		captionedTile("Connect a tablet", "Carry on in a browser", kit.IconTablet, goTo(Tablet)),
		actionTile("All sessions", p.counts, kit.IconSessions, goTo(Sessions)),
		captionedTile("Keys and gestures", "And every command", kit.IconHelp, goTo(Help)))
	last := captionedTile("System settings", "Network, apps and updates", kit.IconSystem, goTo(System))
	var lockButton fyne.CanvasObject
	if w.lock != nil {
		lockButton = kit.NewButton("Lock", kit.IconLock, kit.Standard, w.lock.now)
		if kiosk.DashboardPresent() {
			last = captionedTile("Dashboard", "Apps and the node's settings", kit.IconDashboard, w.lock.askDashboard)
		}
	}
	tiles.Add(last)

	upkeep := kit.Grid(16, 250,
		actionTile("Back up your work", p.backup, kit.IconBackup, goTo(Backup)),
		captionedTile("Diagnose", "Have the agent look for a fault", kit.IconSearch, w.askDiagnosis))
	p.scrollingPage = newScrollingPage(w, "Welcome", lockButton,
		p.needs, p.space.View, p.resume, tiles, upkeep, thisMachine, p.recovery)
	return p
}

// resumeRecent returns to the most recent session, or opens a shell if there is none.
func (w *window) resumeRecent() {
	if recent, found := wire.MostRecent(w.state.sessions); found && recent.Agent != nil {
		w.terminal.enterSession(recent)
	} else {
		w.terminal.openShell()
	}
}

// frameAsk keeps a card short enough for its buttons to be seen with its title.
func (p *homePage) frameAsk(c *askCard) fyne.CanvasObject {
	c.corner.Add(kit.NewButton("Open", kit.NoIcon, kit.Quiet, func() { c.openSource(chatTab) }))
	return kit.Tall(func(width float32) float32 { return c.heightWithin(width, p.root.Size().Height*0.66) }, c.view)
}

func (p *homePage) enter() { p.asks.hold() }

func (w *window) contributionTile() *kit.Button {
	return captionedTile("Work on Archipelago", "Change the node's software", kit.IconRuns, w.askContribution)
}

// captionedTile is an actionTile whose detail never changes.
func captionedTile(name, caption string, icon kit.Icon, open func()) *kit.Button {
	return actionTile(name, kit.NewParagraph(caption, kit.Caption), icon, open)
}

func actionTile(name string, detail *kit.Label, icon kit.Icon, open func()) *kit.Button {
	plate := kit.NewPlate(icon, kit.Neutral, 44)
	text := kit.Column(2, kit.NewParagraph(name, kit.Strong), detail)
	face := kit.Pad(16, 16, kit.Row(12, plate.View, kit.Grow(text)))
	return kit.NewTile(name, kit.Tile, face, open)
}

func (p *homePage) update() {
	if !p.showState(false) {
		return
	}
	s := &p.w.state
	recent, found := wire.MostRecent(s.sessions)
	kit.SetVisible(p.resume, !recent.Paused)
	if recent.Paused {
		p.subtitle.SetText("Your work is paused, and nothing is lost.")
	} else if found {
		p.subtitle.SetText("Your work is still running. Tap it, or just start typing.")
		p.title.SetText("Resume " + quoted(recent.Name))
		p.badge.Set(stateWords(recent))
		p.workspace.SetText(p.w.shortPath(recent.Workspace))
		p.detail.SetText(words.Dotted(words.SessionActivity(recent), "used "+words.Ago(recent.LastUsed(), time.Now())))
		p.call.SetFace("Resume", kit.IconPlay, kit.Primary)
	} else {
		p.subtitle.SetText("Tap below, or just start typing.")
		p.title.SetText("Open a terminal")
		p.badge.Set("", kit.Neutral)
		p.workspace.SetText(p.w.shortPath(s.node.Workspace))
		p.detail.SetText("It keeps running when you close this window.")
		p.call.SetFace("Open", kit.IconPlay, kit.Primary)
	}
	p.setup.SetText(setupTally(s.steps))
	p.agent.SetText(cmp.Or(s.node.Agent, "Not installed yet"))
	p.counts.SetText(tally(s.sessions))
	interrupted := slices.DeleteFunc(slices.Clone(s.sessions), func(session wire.Session) bool {
		return session.State != wire.Interrupted
	})
	p.interrupted.show(interrupted[:min(len(interrupted), interruptedShown)])
	kit.SetVisible(p.recovery, len(interrupted) > 0)
	p.node.show(s.node)
	p.care.update()
	p.asks.show(s.asks)
	kit.SetVisible(p.needs, len(s.asks)+s.careCount() > 0)
	p.backup.SetText(backupAge(s.backup))
	p.space.Set(cmp.Or(s.disk.Message, lowSpace(s.node)), kit.Warning)
	if len(s.disk.Paused) > 0 {
		p.space.Set("", kit.Warning) // The card above it says the same.
	}
	p.skip.Set(s.settings.SkipWelcome)
}
