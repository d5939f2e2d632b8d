package gui

import (
	"context"
	"strconv"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// System is the screen of the machine's settings.
const System Screen = "system"

const systemRefresh = 5 * time.Second

// systemPage shows the machine's settings, and changes them through the owner service.
type systemPage struct {
	scrollingPage
	status  wire.System
	known   bool
	err     error
	stop    func()
	facts   []*systemRow // In the order of words.System.
	rows    []*systemRow // Those that can be tapped.
	grant   *kit.Label
	revoke  *kit.Button
	actions map[*kit.Button]string // Each one's operation.
	reasons map[*kit.Label]string
}

func newSystemPage(w *window) page {
	p := &systemPage{
		stop:    func() {},
		actions: map[*kit.Button]string{},
		reasons: map[*kit.Label]string{},
	}
	p.w = w // The sections need it before the page is whole.
	p.scrollingPage = newScrollingPage(w, "System", nil,
		p.machineSection(), p.powerSection(), p.upkeepSection(), p.grantSection())
	p.subtitle.SetText("Settings of the machine itself, and of its node.")
	return p
}

func (p *systemPage) machineSection() fyne.CanvasObject {
	rows := kit.Grid(8, 260)
	for _, fact := range words.System(wire.System{}) {
		row := p.newFactRow(fact.Label)
		p.facts = append(p.facts, row)
		rows.Add(row.view)
	}
	return kit.Section("This machine", p.reason("hostname"), rows)
}

func (p *systemPage) upkeepSection() fyne.CanvasObject {
	const aboutTerminal = "A terminal, with the operator's own password"
	rows := kit.Grid(8, 260,
		p.newRow("Updates", "The node's own software", "update check", p.showUpdate).view,
		p.newRow("Service logs", "The last lines of each", "logs", p.askService).view,
		p.newRow("Add an SSH key", "To log in without a password", "ssh add-key", p.askKey).view,
		p.newRow("System administration", aboutTerminal, "reboot", p.w.administer).view)
	return kit.Section("Upkeep", p.reason("update check"), rows)
}

func (p *systemPage) grantSection() fyne.CanvasObject {
	allow := func(name string, minutes int) *kit.Button {
		return kit.NewButton(name, kit.NoIcon, kit.Standard, func() { p.askAllow(name, strconv.Itoa(minutes)) })
	}
	p.grant = kit.NewParagraph("", kit.Control)
	p.revoke = kit.NewButton("Stop allowing", kit.IconLock, kit.Destructive, func() {
		p.w.changeSystem(p.w.stage.Report, "revoke")
	})
	const about = "While you allow it, any program in a session, an agent included, can change these settings, " +
		"control the node's apps and restart the machine. It can never add an SSH key or shut down."
	buttons := kit.Grid(8, 0, allow("Allow for 15 min", 15), allow("Allow for 1 hour", 60), p.revoke)
	return kit.Section("Changes from sessions", p.grant, kit.NewParagraph(about, kit.Body), buttons)
}

func (p *systemPage) powerSection() fyne.CanvasObject {
	restart := kit.NewButton("Restart", kit.IconReopen, kit.Standard, p.askReboot)
	shutDown := kit.NewButton("Shut down", kit.IconPower, kit.Standard, p.askShutdown)
	p.actions[restart] = "reboot"
	p.actions[shutDown] = "shutdown"
	return kit.Section("Power", p.reason("shutdown"), kit.Grid(8, 0, restart, shutDown))
}

// reason makes a label that says why an operation cannot work on this machine, if it cannot.
func (p *systemPage) reason(operation string) *kit.Label {
	label := kit.NewParagraph("", kit.Body)
	p.reasons[label] = operation
	return label
}

func (p *systemPage) enter() {
	p.reload()
	p.stop = every(systemRefresh, p.reload)
}

func (p *systemPage) leave() { p.stop() }

func (p *systemPage) reload() {
	request(func(ctx context.Context) (wire.System, error) {
		return client.Perform[wire.System](ctx, p.w.options.Owner, "status")
	}, func(status wire.System, err error) {
		p.err = err
		if err == nil {
			p.status = status
			p.known = true
		}
		p.update()
	})
}

// update does not need the helper, so that the machine can be repaired while the helper is down.
func (p *systemPage) update() {
	p.attention.update()
	kit.SetVisible(p.placard.View, !p.known)
	kit.SetVisible(p.body, p.known)
	if !p.known && p.err != nil {
		retry := retryAction(p.reload)
		p.placard.Set(kit.IconAlert, kit.Danger, "The owner service cannot be reached", kit.Sentence(p.err), retry)
		return
	}
	if !p.known {
		p.placard.Set(kit.IconSystem, kit.Neutral, "Loading…", "Looking at this machine.", kit.Action{})
		return
	}
	p.trouble.SetError(p.err)
	for i, fact := range words.System(p.status) {
		p.facts[i].value.SetText(fact.Value)
	}
	for _, row := range p.rows {
		kit.SetVisible(row.arrow, p.obstacle(row.operation) == "")
	}
	p.grant.SetText(words.Grant(p.status))
	kit.SetVisible(p.revoke, p.status.AllowedUntil != nil)
	for button, operation := range p.actions {
		button.SetDisabled(p.obstacle(operation) != "")
	}
	for label, operation := range p.reasons {
		label.SetText(p.obstacle(operation))
		kit.SetVisible(label, label.Text() != "")
	}
}

func (p *systemPage) obstacle(operation string) string {
	command, _ := catalog.Find("system " + operation)
	return command.Obstacle(catalog.Machine{Installed: p.status.Installed, Node: p.status.Node})
}

// changeSystem performs an operation, tells the owner if it worked, and refreshes the screen in front.
func (w *window) changeSystem(done func(error), operation string, args ...string) {
	perform(w, func(result wire.Changed, err error) {
		done(err)
		if err != nil {
			return
		}
		w.stage.Say(result.Message, kit.Success)
		// The helper does not announce a new name or address, or that SSH is on.
		if w.state.loaded && w.state.err == nil {
			w.reload()
		}
		switch p := w.front.(type) {
		case *systemPage:
			p.reload()
		case *appsPage:
			p.installed.reload()
		}
	}, operation, args...)
}
