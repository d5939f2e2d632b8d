package gui

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// Tablet is the screen that pairs a browser.
const Tablet Screen = "tablet"

const tabletRefresh = 1500 * time.Millisecond

// tabletPage turns the browser gateway on, and pairs devices with it. A code is good only while it is shown.
type tabletPage struct {
	scrollingPage
	status                     wire.Gateway
	known                      bool
	err                        error
	code                       string
	picture, devices, tile     *fyne.Container
	address, typed, trust, sum *kit.Label
	off                        *kit.Button
	refresh                    refresher
	stop                       func()
}

func newTabletPage(w *window) page {
	p := &tabletPage{
		picture: kit.Column(0),
		devices: kit.Column(8),
		address: kit.NewListing("", kit.Code.In(kit.Colors.Title)),
		typed:   kit.NewListing("", kit.LargeCode),
		trust:   kit.NewListing("", kit.Body),
		sum:     kit.NewListing("", kit.Code),
		stop:    func() {},
	}
	p.off = kit.NewButton("Turn off", kit.IconPower, kit.Standard, func() {
		confirm := kit.Action{Name: "Turn it off", Kind: kit.Destructive, Do: func() { p.order("disable") }}
		consequence := kit.NewParagraph("Every device is signed out. Sessions keep running.", kit.Body)
		w.stage.Ask("Turn tablet access off?", confirm, consequence)
	})

	steps := kit.Column(12,
		kit.NewParagraph("Point the tablet's camera at the code. It must be on this machine's network.", kit.Control),
		kit.Labelled("Or open", p.address),
		kit.Labelled("and type", p.typed),
		kit.NewParagraph("The code works once, and only while it is on this screen.", kit.Caption))
	connect := kit.Section("Connect a tablet", kit.Grid(20, 240, p.picture, kit.Middle(steps)))

	fingerprint := kit.Inset(kit.Labelled("SHA-256 fingerprint", p.sum))
	certificate := kit.Section("Trusting the certificate", p.trust, fingerprint)
	devices := kit.Section("Signed in", p.devices)

	aboutTile := kit.NewParagraph("A tile among the dashboard's apps can lead here too.", kit.Body)
	addTile := kit.NewButton("Add the tile…", kit.IconDashboard, kit.Standard, func() {
		w.askNode(Tablet, "web", "tile")
	})
	p.tile = kit.Section("From the dashboard", aboutTile, kit.Grid(8, 0, addTile))

	p.scrollingPage = newScrollingPage(w, "Tablet", p.off, connect, certificate, devices, p.tile)
	subtitle := "The same sessions, in a browser."
	if w.options.Demo {
		subtitle += " A demo's address works only on this computer."
	}
	p.subtitle.SetText(subtitle)
	return p
}

func (p *tabletPage) enter() {
	p.reload()
	p.stop = every(tabletRefresh, p.reload)
}

func (p *tabletPage) leave() {
	p.stop()
	p.withdrawCode(p.code)
	p.code = ""
	p.known = false
}

func (p *tabletPage) ask(ctx context.Context, verb string, subject ...string) (wire.Gateway, error) {
	return client.Perform[wire.Gateway](ctx, p.w.options.Owner, "web "+verb, subject...)
}

// withdrawCode cancels a pairing code. A failure is ignored, since the code may have been used.
func (p *tabletPage) withdrawCode(code string) {
	if code != "" {
		unpair := func(ctx context.Context) (wire.Gateway, error) { return p.ask(ctx, "unpair", code) }
		request(unpair, func(wire.Gateway, error) {})
	}
}

func (p *tabletPage) order(verb string, subject ...string) {
	send := func(ctx context.Context) (wire.Gateway, error) { return p.ask(ctx, verb, subject...) }
	request(send, func(_ wire.Gateway, err error) {
		p.w.stage.Report(err)
		p.reload()
	})
}

func (p *tabletPage) reload() {
	code := p.code
	if p.w.screen != Tablet {
		return
	}
	refresh(&p.refresh, p.reload, func(ctx context.Context) (wire.Gateway, error) {
		status, err := p.ask(ctx, "pair", code)
		if wire.KindOf(err) == wire.Conflict {
			return p.ask(ctx, "status")
		}
		return status, err
	}, func(status wire.Gateway, err error) {
		if p.w.screen != Tablet && status.Pairing != nil {
			p.withdrawCode(status.Pairing.Code)
			return
		}
		p.err = err
		if err == nil {
			p.show(status)
		}
		p.update()
	})
}

func (p *tabletPage) show(status wire.Gateway) {
	if status.Pairing != nil && status.Pairing.Code != p.code {
		p.code = status.Pairing.Code
		p.picture.Objects = nil
		if picture, err := kit.NewQRCode(status.Pairing.URL); err == nil {
			p.picture.Add(picture)
		}
		p.address.SetText(strings.TrimSuffix(status.URLs[0], "/"))
		p.typed.SetText(p.code)
		p.sum.SetText(status.Fingerprint)
	}
	if status.Generated {
		p.trust.SetText("This machine made its own certificate, so the browser warns you the first time. " +
			"Open the warning's details, and go on only if the fingerprint is this one. " +
			"If the page then cannot connect, install the certificate from " + p.address.Text() + "/certificate.crt")
	} else {
		p.trust.SetText("The gateway uses your own certificate. " +
			"If the browser warns you all the same, go on only if the fingerprint is this one.")
	}
	if p.known && len(status.Devices) > len(p.status.Devices) {
		p.w.stage.Say(status.Devices[len(status.Devices)-1].Name+" has signed in.", kit.Success)
	}
	if !p.known || !reflect.DeepEqual(status.Devices, p.status.Devices) {
		p.listDevices(status.Devices)
	}
	p.status = status
	p.known = true
}

func (p *tabletPage) listDevices(devices []wire.Device) {
	p.devices.Objects = nil
	for _, d := range devices {
		origin := fmt.Sprintf("From %s, %s", d.Address, words.Ago(d.SignedInAt, time.Now()))
		about := kit.Column(2, kit.NewParagraph(d.Name, kit.Strong), kit.NewListing(origin, kit.Caption))
		signOut := kit.NewButton("Sign out", kit.NoIcon, kit.Destructive, func() { p.order("revoke", d.ID) })
		p.devices.Add(kit.Inset(kit.Beside(12, 160, about, signOut)))
	}
	if len(devices) == 0 {
		p.devices.Add(kit.NewParagraph("No device yet.", kit.Body))
	}
}

func (p *tabletPage) update() {
	on := p.known && p.err == nil && p.status.Running
	p.attention.update()
	switch {
	case p.err != nil:
		retry := retryAction(p.reload)
		p.placard.Set(kit.IconAlert, kit.Danger, "The owner service cannot be reached", kit.Sentence(p.err), retry)
	case !p.known:
		p.placard.Set(kit.IconTablet, kit.Neutral, "Loading…", "Looking at this machine.", kit.Action{})
	default:
		const invitation = "Carry on from a tablet or phone on your network. " +
			"This is off until you turn it on, and each device must sign in."
		turnOn := kit.Action{Name: "Turn on", Icon: kit.IconPower, Kind: kit.Primary, Do: func() { p.order("enable") }}
		p.placard.Set(kit.IconTablet, kit.Neutral, "Connect a tablet", invitation, turnOn)
	}
	p.trouble.Quoting().Set(p.status.Problem, kit.Danger)
	kit.SetVisible(p.placard.View, !on)
	kit.SetVisible(p.body, on)
	kit.SetVisible(p.off, on || p.status.Enabled)
	kit.SetVisible(p.tile, p.w.state.node.Backend)
}
