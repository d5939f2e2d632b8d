package gui

import (
	"cmp"
	"context"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// installedRefresh is how often the node is asked for its apps, since it announces nothing to us.
const installedRefresh = 4 * time.Second

// installedApps shows the apps that the node runs, and their health. A machine with no node has none of it.
type installedApps struct {
	w       *window
	view    *fyne.Container
	note    *kit.Label
	signIn  *kit.Button
	notice  *fyne.Container
	problem *kit.Alert
	list    *cardList[wire.App]
	asked   bool
	refresh refresher
}

func newInstalledApps(w *window) *installedApps {
	a := &installedApps{w: w, note: kit.NewParagraph("Asking the node…", kit.Body), problem: kit.NewAlert()}
	a.list = newCardList(kit.Grid(8, 220), func(app wire.App) string { return app.ID }, a.newRow)
	a.list.view.Hide()
	a.signIn = kit.NewButton("Sign in to the node", kit.IconLock, kit.Standard, func() {
		w.askNodeSecret(wire.NodePassword, a.reload)
	})
	a.signIn.Hide()
	a.notice = kit.Beside(12, 240, a.note, a.signIn)
	a.view = kit.Section("Installed on this node", a.problem.View, a.notice, a.list.view)
	return a
}

// update asks for the first time as soon as the helper has said that there is a node.
func (a *installedApps) update() {
	kit.SetVisible(a.view, a.w.state.node.Backend)
	if !a.asked {
		a.reload()
	}
}

// reload never opens the password dialog, since the owner may have come for something else.
func (a *installedApps) reload() {
	if !a.w.state.node.Backend {
		return
	}
	a.asked = true
	ask := func(ctx context.Context) ([]wire.App, error) {
		return client.Perform[[]wire.App](ctx, a.w.options.Owner, "app list")
	}
	refresh(&a.refresh, a.reload, ask, a.show)
}

// show drops the list on a failure, because an old "Healthy" would mislead.
func (a *installedApps) show(apps []wire.App, err error) {
	needsSignIn := wire.KindOf(err) == wire.SignIn
	var note string
	switch {
	case needsSignIn:
		note = "The node lists its apps once you give the dashboard's password."
		err = nil
	case err == nil && len(apps) == 0:
		note = "The node has no apps."
	}
	a.problem.SetError(err)
	a.note.SetText(note)
	a.list.show(apps)
	kit.SetVisible(a.signIn, needsSignIn)
	kit.SetVisible(a.notice, note != "")
	kit.SetVisible(a.list.view, len(apps) > 0)
}

func (a *installedApps) newRow(app wire.App) card[wire.App] {
	name := kit.NewName("", kit.Strong)
	health := kit.NewBadge()
	more := kit.NewGlyph(kit.IconMore, 20, kit.Colors.Secondary)
	face := kit.Row(8, kit.Grow(kit.Tagged(8, name, health.View)), more)
	row := kit.NewTile(appTitle(app), kit.Standard, kit.Pad(12, 12, face), nil)
	row.OnTap = func() { a.w.stage.ShowMenu(row, a.actions(app)) }

	show := func(now wire.App) {
		app = now
		name.SetText(appTitle(app))
		badge := words.AppHealth(app)
		health.Set(badge.Text, tones[badge.Tone])
	}
	return card[wire.App]{view: row, show: show}
}

func appTitle(app wire.App) string { return cmp.Or(app.Title, app.ID) }

func (a *installedApps) actions(app wire.App) []kit.Action {
	w := a.w
	drive := func(verb string) func() {
		return func() { w.changeSystem(w.stage.Report, "app "+verb, app.ID) }
	}
	askStop := func() {
		const consequence = "Whatever depends on it stops working until you start it again. Its data is kept."
		w.confirmChange("Stop "+quoted(appTitle(app))+"?", consequence, "Stop", "app stop", app.ID)
	}
	showLog := kit.Action{Name: "Show its log", Icon: kit.IconSearch, Do: func() { w.showLog("app logs", app.ID) }}
	start := kit.Action{Name: "Start it", Icon: kit.IconPlay, Do: drive("start")}
	restart := kit.Action{Name: "Restart it", Icon: kit.IconReopen, Do: drive("restart")}
	stop := kit.Action{Name: "Stop it", Icon: kit.IconPower, Kind: kit.Destructive, Do: askStop}

	switch app.State {
	case "running":
		return []kit.Action{showLog, restart, stop}
	case "stopped":
		return []kit.Action{showLog, start}
	}
	return []kit.Action{showLog, start, restart, stop}
}
