package gui

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// Apps is the screen of the apps that are being built, and of those that the node runs.
const Apps Screen = "apps"

// appsRefresh is how often the list is fetched, since the helper does not announce an agent's edits
// and checks.
const appsRefresh = 1500 * time.Millisecond

// appsPage lists the apps that are being built and the installed ones, or shows one that is being built.
type appsPage struct {
	scrollingPage
	build                                 *kit.Button
	needsSignIn, needsNode, needsChromium *fyne.Container
	overview, stage                       *fyne.Container
	none                                  *fyne.Container
	noneText                              *kit.Label
	list                                  *cardList[wire.AppProject]
	installed                             *installedApps
	detail                                *appDetail // Nil on the list.
	// firstPrompts holds, by folder, the prompt that a new app's agent has not been given yet.
	firstPrompts map[string]string
	refresh      refresher
	stops        []func()
}

func newAppsPage(w *window) page {
	p := &appsPage{
		build:        kit.NewButton("Build an app", kit.IconPlus, kit.Primary, w.askNewApp),
		noneText:     kit.NewParagraph("Loading…", kit.Body),
		list:         newAppList(w),
		installed:    newInstalledApps(w),
		stage:        kit.Column(0),
		firstPrompts: map[string]string{},
	}
	p.needsSignIn = w.newNeed(signInStep, kit.Primary, "Sign in to Codex",
		"The app is made. Its agent, Codex, needs to be signed in first.")
	p.needsNode = w.newNeed("toolchains", kit.Standard, "Set up Node.js",
		"Apps are built and run with Node.js, which is not installed.")
	p.needsChromium = w.newNeed("apps", kit.Standard, "Set up Chromium",
		"Checks and previews need Chromium, which is not installed.")
	p.none = kit.Section("Built here", p.noneText)
	p.overview = kit.Column(12, p.none, p.list.view, p.installed.view, w.contributionTile())

	p.scrollingPage = newScrollingPage(w, "Apps", p.build,
		p.needsSignIn, p.needsNode, p.needsChromium, p.overview, p.stage)
	p.subtitle.SetText("Describe one, and the agent builds it here.")
	p.stage.Hide()
	return p
}

// newNeed makes a hidden card that offers a step of setup which an app needs, and leads back to Apps.
func (w *window) newNeed(step string, kind kit.Kind, action, why string) *fyne.Container {
	setUp := kit.NewButton(action, kit.IconSetup, kind, func() {
		w.offerStep(step, func() { w.show(Apps) })
	})
	card := kit.Card(kit.Beside(16, 240, kit.NewParagraph(why, kit.Control), setUp))
	card.Hide()
	return card
}

func (p *appsPage) enter() {
	p.stops = []func(){every(appsRefresh, p.update), every(installedRefresh, p.installed.reload)}
}

func (p *appsPage) leave() {
	for _, stop := range p.stops {
		stop()
	}
	p.installed.asked = false
	p.needsSignIn.Hide()
}

// openApp shows the app in a folder and returns its view. It returns nil while the screen is locked.
func (w *window) openApp(dir string) *appDetail {
	w.show(Apps)
	p, shown := frontPage[*appsPage](w)
	if !shown {
		return nil
	}
	if p.detail == nil || p.detail.app.Dir != dir {
		p.turnTo(newAppDetail(p, dir))
	}
	return p.detail
}

func (p *appsPage) turnTo(detail *appDetail) {
	p.detail = detail
	p.stage.Objects = nil
	if detail != nil {
		p.stage.Add(detail.view)
	}
	kit.SetVisible(p.subtitle, detail == nil)
	kit.SetVisible(p.build, detail == nil)
	kit.SetVisible(p.overview, detail == nil)
	kit.SetVisible(p.stage, detail != nil)
	p.w.Canvas().Unfocus()
	p.scroller.Refresh()
	p.scroller.ScrollTo(0)
	p.update()
}

// back returns to the list, and reports whether an app was open.
func (p *appsPage) back() bool {
	open := p.detail != nil
	p.turnTo(nil)
	return open
}

func (p *appsPage) update() {
	if !p.showState(false) || p.w.state.err != nil {
		return
	}
	p.installed.update()
	refresh(&p.refresh, p.update, p.w.client.Apps, func(list wire.AppProjects, err error) {
		if err != nil {
			p.trouble.SetError(err)
			return
		}
		// These are offered once there is an app that needs them.
		hasApp := len(list.Apps) > 0
		kit.SetVisible(p.needsNode, hasApp && slices.Contains(list.Missing, "node"))
		kit.SetVisible(p.needsChromium, hasApp && slices.Contains(list.Missing, "chromium"))
		p.fill(list.Apps)
		if p.detail != nil {
			p.detail.follow(list.Apps)
		}
	})
}

func (p *appsPage) fill(list []wire.AppProject) {
	p.list.show(list)
	p.noneText.SetText("No apps yet. Say what you want: the agent builds it to look like Archipelago, " +
		"and you check, preview and install it from here.")
	kit.SetVisible(p.none, len(list) == 0)
	kit.SetVisible(p.list.view, len(list) > 0)
}

func newAppList(w *window) *cardList[wire.AppProject] {
	dir := func(app wire.AppProject) string { return app.Dir }
	return newCardList(kit.Grid(12, 320), dir, func(first wire.AppProject) card[wire.AppProject] {
		c := newAppCard()
		tile := kit.NewTile(first.Name, kit.Tile, kit.Pad(20, 20, c.view), func() { w.openApp(first.Dir) })
		show := func(app wire.AppProject) { c.show(w, app) }
		return card[wire.AppProject]{view: tile, show: show}
	})
}

// appCard shows an app's name, folder and state.
type appCard struct {
	view           fyne.CanvasObject
	name, folder   *kit.Label
	check, preview *kit.Badge
}

func newAppCard() *appCard {
	c := &appCard{
		name:    kit.NewName("Loading…", kit.CardTitle),
		folder:  kit.NewPath("", kit.Code),
		check:   kit.NewBadge(),
		preview: kit.NewBadge(),
	}
	plate := kit.NewPlate(kit.IconApps, kit.Neutral, 56)
	heading := kit.Tagged(8, kit.Tagged(8, c.name, c.check.View), c.preview.View)
	c.view = kit.Row(16, plate.View, kit.Grow(kit.Column(4, heading, c.folder)))
	return c
}

func (c *appCard) show(w *window, app wire.AppProject) {
	c.name.SetText(app.Name)
	c.folder.SetText(w.shortPath(app.Dir))
	state := words.AppCheck(app.Check)
	tones := map[string]kit.Tone{"Passed": kit.Success, "Did not pass": kit.Danger, "Checking": kit.Info}
	c.check.Set(state, tones[state])

	previewing := ""
	if app.Preview != nil && app.Preview.URL != "" {
		previewing = "Previewing"
	}
	c.preview.Set(previewing, kit.Info)
}
