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
	facts   *fyne.Container
	values  []*kit.Label
	grant   *kit.Label
	revoke  *kit.Button
	actions map[*kit.Button]string // Each one's operation.
	reasons map[*kit.Label]string
}

func newSystemPage(w *window) page {
	p := &systemPage{
		facts: kit.Grid(12, 140), grant: kit.NewParagraph("", kit.Control), stop: func() {},
		actions: map[*kit.Button]string{}, reasons: map[*kit.Label]string{},
	}
	for _, fact := range words.System(wire.System{}) {
		p.values = append(p.values, kit.NewListing("", kit.Strong))
		p.facts.Add(kit.Inset(kit.Column(2, kit.NewLabel(fact.Label, kit.Tag), p.values[len(p.values)-1])))
	}
	p.revoke = kit.NewButton("Stop allowing", kit.IconLock, kit.Destructive, func() { p.change("revoke") })
	allow := func(name string, minutes int) *kit.Button {
		return kit.NewButton(name, kit.NoIcon, kit.Standard, func() { p.askAllow(name, strconv.Itoa(minutes)) })
	}

	machineActions := kit.Grid(8, 140,
		p.action("Name", "hostname", p.askHostname),
		p.action("Time zone", "timezone", p.askTimezone),
		p.action("Wi-Fi", "wifi list", p.showWiFi),
		p.action("DNS", "dns", p.askDNS),
		p.action("SSH", "ssh on", p.askSSH),
		p.action("Add an SSH key", "ssh add-key", p.askKey),
		p.action("Service logs", "logs", p.askService),
		p.action("Restart", "reboot", p.askReboot))
	thisMachine := kit.Section("This machine", p.facts, p.reason("hostname"), machineActions)

	nodeActions := kit.Grid(8, 190,
		p.action("Apps and their logs", "app list", p.showApps),
		p.action("Updates", "update check", p.showUpdate))
	node := kit.Section("The node", p.reason("app list"), nodeActions)

	const aboutGrant = "While you allow it, any program in a session, an agent included, " +
		"can do all of the above except add an SSH key."
	grantActions := kit.Grid(8, 0, allow("Allow for 15 min", 15), allow("Allow for 1 hour", 60), p.revoke)
	grant := kit.Section("Changes from sessions", p.grant, kit.NewParagraph(aboutGrant, kit.Body), grantActions)

	const aboutTerminal = "This terminal asks for the operator's own password, and runs outside the sessions' account."
	administer := p.action("System administration", "reboot", w.administer)
	other := kit.Section("Anything else", kit.NewParagraph(aboutTerminal, kit.Body), p.reason("reboot"), administer)

	p.scrollingPage = newScrollingPage(w, "System", nil, thisMachine, node, grant, other)
	p.subtitle.SetText("Settings of the machine itself, and of its node.")
	return p
}

func (p *systemPage) action(name, operation string, do func()) *kit.Button {
	button := kit.NewButton(name, kit.NoIcon, kit.Standard, do)
	p.actions[button] = operation
	return button
}

// reason makes a label that says why an operation cannot work on this machine, if it cannot.
func (p *systemPage) reason(operation string) *kit.Label {
	label := kit.NewParagraph("", kit.Body.In(kit.Colors.AccentText))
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
	} else if !p.known {
		p.placard.Set(kit.IconSystem, kit.Neutral, "Loading…", "Looking at this machine.", kit.Action{})
		return
	}
	p.trouble.SetError(p.err)
	for i, fact := range words.System(p.status) {
		p.values[i].SetText(fact.Value)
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

// change performs an operation, and says how it went.
func (p *systemPage) change(operation string, args ...string) {
	p.changeThen(p.w.stage.Report, operation, args...)
}

func (p *systemPage) changeThen(done func(error), operation string, args ...string) {
	perform(p.w, func(result wire.Changed, err error) {
		done(err)
		if err == nil {
			p.w.stage.Say(result.Message, kit.Success)
			p.reload()
		}
	}, operation, args...)
}
