package gui

import (
	"cmp"
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/words"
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
	backup               *kit.Label
}

// interruptedShown is how many interrupted sessions the welcome offers; Sessions has them all.
const interruptedShown = 2

func newHomePage(w *window) page {
	p := &homePage{
		title: kit.NewParagraph("", kit.DialogTitle), workspace: kit.NewPath("", kit.Code), detail: kit.NewParagraph("", kit.Caption),
		setup: kit.NewParagraph("", kit.Caption), agent: kit.NewParagraph("", kit.Caption),
		badge: kit.NewBadge(), space: kit.NewAlert(), counts: kit.NewParagraph("", kit.Caption), node: newNodeCard(), interrupted: newSessionList(w),
		call: kit.NewButton("", kit.IconPlay, kit.Primary, w.terminal.openShell),
		care: newCareCard(w), backup: kit.NewParagraph("", kit.Caption),
	}
	about := kit.Column(4, kit.Tagged(8, p.title, p.badge.View), p.workspace, p.detail)
	p.resume = kit.NewTile("Open the terminal", kit.Tile, kit.Pad(20, 24,
		kit.Beside(16, 300, kit.Row(16, kit.NewPlate(kit.IconTerminal, kit.Warning, 56).View, kit.Grow(about)), p.call)), w.terminal.openShell)
	p.skip = kit.NewToggle("Skip this welcome", "Open straight into your most recent session.", func(on bool) {
		command(func(ctx context.Context) error { return w.client.SetSkipWelcome(ctx, on) }, w.stage.Report)
	})
	p.recovery = kit.Column(12, kit.Pad(2, 0, kit.NewParagraph("Interrupted by a restart", kit.Strong)), p.interrupted.view)

	tiles := kit.Grid(16, 250,
		actionTile("New session", kit.NewParagraph("Pick a folder and a layout", kit.Caption), kit.IconPlus, w.askNewSession),
		actionTile("Start the agent", p.agent, kit.IconSpark, w.startAgent),
		actionTile("Set up this machine", p.setup, kit.IconSetup, func() { w.navigate(Setup) }),
		actionTile("Build an app", kit.NewParagraph("Describe it to the agent", kit.Caption), kit.IconApps, w.askNewApp),
		actionTile("Work on Archipelago", kit.NewParagraph("Change the node's software", kit.Caption), kit.IconRuns, w.askContribution),
		actionTile("Connect a tablet", kit.NewParagraph("Carry on in a browser", kit.Caption), kit.IconTablet, func() { w.navigate(Tablet) }),
		actionTile("All sessions", p.counts, kit.IconSessions, func() { w.navigate(Sessions) }),
		actionTile("Keys and gestures", kit.NewParagraph("And every command", kit.Caption), kit.IconHelp, func() { w.navigate(Help) }))
	last := actionTile("System settings", kit.NewParagraph("Network, apps and updates", kit.Caption), kit.IconSystem, func() { w.navigate(System) })
	var lockButton fyne.CanvasObject
	if w.lock != nil {
		lockButton = kit.NewButton("Lock", kit.IconLock, kit.Standard, w.lock.now)
		if kiosk.DashboardPresent() {
			last = actionTile("Dashboard", kit.NewParagraph("Apps and the node's settings", kit.Caption), kit.IconDashboard, w.lock.askDashboard)
		}
	}
	tiles.Add(last)
	upkeep := kit.Grid(16, 250,
		actionTile("Back up your work", p.backup, kit.IconBackup, func() { w.navigate(Backup) }),
		actionTile("Diagnose", kit.NewParagraph("Have the agent look for a fault", kit.Caption), kit.IconSearch, w.askDiagnosis))
	p.scrollingPage = newScrollingPage(w, "Welcome", lockButton,
		p.care.view, p.space.View, p.resume, tiles, upkeep, kit.Section("This machine", p.node.view, p.skip.View), p.recovery)
	return p
}

func actionTile(name string, detail *kit.Label, icon kit.Icon, open func()) *kit.Button {
	return kit.NewTile(name, kit.Tile, kit.Pad(16, 16, kit.Row(12,
		kit.NewPlate(icon, kit.Neutral, 44).View, kit.Grow(kit.Column(2, kit.NewParagraph(name, kit.Strong), detail)))), open)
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
	interrupted := slices.DeleteFunc(slices.Clone(s.sessions), func(s wire.Session) bool { return s.State != wire.Interrupted })
	p.interrupted.show(interrupted[:min(len(interrupted), interruptedShown)])
	kit.SetVisible(p.recovery, len(interrupted) > 0)
	p.node.show(s.node)
	p.care.update()
	p.backup.SetText(backupAge(s.backup))
	p.space.Set(cmp.Or(s.disk.Message, lowSpace(s.node)), kit.Warning)
	if len(s.disk.Paused) > 0 {
		p.space.Set("", kit.Warning) // The card above it says the same.
	}
	p.skip.Set(s.settings.SkipWelcome)
}
