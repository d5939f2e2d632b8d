package gui

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// Apps is the screen of the apps that are being built.
const Apps Screen = "apps"

// appsRefresh is how often the list is fetched, since the helper does not announce an agent's edits
// and checks.
const appsRefresh = 1500 * time.Millisecond

// appsPage is the list of apps that are being built, or one of them.
type appsPage struct {
	scrollingPage
	needs           map[string]*fyne.Container
	overview, stage *fyne.Container
	none            *kit.Placard
	list            *cardList[wire.AppProject]
	detail          *appDetail // Nil on the list.
	// firstPrompts holds, by folder, the prompt that a new app's agent has not been given yet.
	firstPrompts map[string]string
	refresh      refresher
	stop         func()
}

func newAppsPage(w *window) page {
	p := &appsPage{
		list:         newAppList(w),
		stage:        kit.Column(0),
		none:         kit.NewPlacard(),
		firstPrompts: map[string]string{},
		stop:         func() {},
	}
	need := func(why, action, step string) *fyne.Container {
		plate := kit.NewPlate(kit.IconAlert, kit.Warning, 44)
		reason := kit.Row(12, plate.View, kit.Grow(kit.NewParagraph(why, kit.Control)))
		setUp := kit.NewButton(action, kit.IconSetup, kit.Primary, func() {
			w.offerStep(step, func() { w.show(Apps) })
		})
		card := kit.Card(kit.Beside(16, 240, reason, setUp))
		card.Hide()
		return card
	}
	p.needs = map[string]*fyne.Container{
		"node": need("Apps are built and run with Node.js, which is not installed.",
			"Set up Node.js", "toolchains"),
		"chromium": need("Checks and previews need Chromium, which is not installed.", "Set up Chromium", "apps"),
		"codex": need("The app is made. Its agent, Codex, needs to be signed in first.",
			"Sign in to Codex", "codex"),
	}
	p.none.Set(kit.IconApps, kit.Neutral, "Loading…", "Looking for your apps.", kit.Action{})
	p.overview = kit.Column(12, p.none.View, p.list.view, w.contributionTile())

	build := kit.NewButton("Build an app", kit.IconPlus, kit.Primary, w.askNewApp)
	p.scrollingPage = newScrollingPage(w, "Apps", build,
		p.needs["codex"], p.needs["node"], p.needs["chromium"], p.overview, p.stage)
	p.subtitle.SetText("Describe one, and the agent builds it here.")
	p.stage.Hide()
	return p
}

func (p *appsPage) enter() { p.stop = every(appsRefresh, p.update) }

func (p *appsPage) leave() {
	p.stop()
	p.needs["codex"].Hide()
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
	refresh(&p.refresh, p.update, p.w.client.Apps, func(list wire.AppProjects, err error) {
		if err != nil {
			p.trouble.SetError(err)
			return
		}
		for _, name := range []string{"node", "chromium"} {
			kit.SetVisible(p.needs[name], slices.Contains(list.Missing, name))
		}
		p.fill(list.Apps)
		if p.detail != nil {
			p.detail.follow(list.Apps)
		}
	})
}

func (p *appsPage) fill(list []wire.AppProject) {
	p.list.show(list)
	const invitation = "Say what you want. " +
		"The agent builds it to look like Archipelago, and you check, preview and install it from here."
	describe := kit.Action{Name: "Describe an app", Icon: kit.IconSpark, Kind: kit.Primary, Do: p.w.askNewApp}
	p.none.Set(kit.IconApps, kit.Neutral, "No apps yet", invitation, describe)
	kit.SetVisible(p.none.View, len(list) == 0)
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
	plate := kit.NewPlate(kit.IconApps, kit.Warning, 56)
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
