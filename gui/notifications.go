package gui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// Notifications is the screen that connects the owner's phone.
const Notifications Screen = "notifications"

var longTasks = []kit.Option[int]{{Name: "1 min", Value: 60}, {Name: "5 min", Value: 300}, {Name: "15 min", Value: 900}}

type notificationsPage struct {
	scrollingPage
	status  wire.Notifications
	known   bool
	err     error
	refresh refresher

	off                *kit.Button
	picture            *fyne.Container
	topic, links, last *kit.Label
	details            *kit.Toggle
	long               *kit.Choice[int]
}

func newNotificationsPage(w *window) page {
	p := &notificationsPage{
		picture: kit.Column(0),
		topic:   kit.NewListing("", kit.Code.In(kit.Colors.Title)),
		links:   kit.NewParagraph("", kit.Body),
		last:    kit.NewParagraph("", kit.Caption),
	}
	p.off = kit.NewButton("Turn off", kit.IconPower, kit.Standard, func() {
		turnOff := func() { p.set(wire.NotifyRequest{URL: new("")}, w.stage.Report) }
		consequence := kit.NewParagraph("The topic's address is forgotten.", kit.Body)
		w.stage.Ask(
			"Turn notifications off?",
			kit.Action{Name: "Turn them off", Kind: kit.Destructive, Do: turnOff},
			consequence,
		)
	})
	p.details = kit.NewToggle("Say what it is about",
		"Messages then hold names, commands and programs' messages, which the topic's server can read.",
		func(on bool) { p.set(wire.NotifyRequest{Details: &on}, w.stage.Report) })
	p.long = kit.NewChoice(func(seconds int) {
		p.set(wire.NotifyRequest{LongSeconds: &seconds}, w.stage.Report)
	}, longTasks...)

	steps := kit.Column(12,
		kit.NewParagraph("Install the ntfy app on your phone. On Android, point the camera at the code.", kit.Control),
		kit.Labelled("Or subscribe in the app to", p.topic),
		kit.Grid(8, 0, kit.NewButton("Send a test", kit.IconPlay, kit.Primary, p.test)),
		p.last)
	subscribe := kit.Section("Subscribe", kit.Grid(20, 240, p.picture, kit.Middle(steps)))
	messages := kit.Section(
		"Messages",
		p.links,
		kit.Labelled("Tell me when a task ends after", p.long.View),
		p.details.View,
	)
	p.scrollingPage = newScrollingPage(w, "Notifications", p.off, subscribe, messages)
	p.subtitle.SetText("Your phone rings when something needs you, unless you are looking at it.")
	return p
}

func (p *notificationsPage) update() {
	p.draw()
	if p.mayAsk() {
		refresh(&p.refresh, p.update, p.w.client.Notifications, p.show)
	}
}

func (p *notificationsPage) show(status wire.Notifications, err error) {
	p.err = err
	if err == nil && status.URL != p.status.URL {
		p.picture.RemoveAll()
		if code, err := kit.NewQRCode(words.SubscribeLink(status.URL)); err == nil { // The address is there to type.
			p.picture.Add(code)
		}
	}
	if err == nil {
		p.status = status
		p.known = true
	}
	p.draw()
}

func (p *notificationsPage) draw() {
	kit.SetVisible(p.off, p.status.Enabled)
	if !p.showState(!p.status.Enabled) {
		return
	}
	p.topic.SetText(p.status.URL)
	p.links.SetText(words.NotificationLinks(p.status))
	p.last.SetText(words.LastNotification(p.status, time.Now()))
	p.details.Set(p.status.Details)
	p.long.Set(p.status.LongSeconds)
	switch {
	case !p.known && p.err != nil:
		p.placard.Set(
			kit.IconAlert,
			kit.Danger,
			"Notifications cannot be read",
			kit.Sentence(p.err),
			retryAction(p.update),
		)
	case !p.known:
		p.placard.Set(kit.IconTablet, kit.Neutral, "Loading…", "", kit.Action{})
	case !p.status.Enabled:
		const about = "Messages go through ntfy, a free app whose server you can also run yourself. " +
			"They hold no command, prompt or output unless you ask for that."
		connect := kit.Action{Name: "Connect a phone", Icon: kit.IconPlus, Kind: kit.Primary, Do: p.askTopic}
		p.placard.Set(kit.IconTablet, kit.Neutral, "Notifications are off", about, connect)
	case p.err != nil:
		p.trouble.SetError(p.err)
	case p.status.Problem != "":
		p.trouble.Set(p.status.Problem, kit.Warning)
	}
}

// askTopic offers a name on the public server that nobody could guess, so that nothing need be typed.
func (p *notificationsPage) askTopic() {
	address := kit.NewField("The topic's address")
	address.SetText(words.NewTopic())
	about := kit.NewParagraph("This topic is on ntfy's public server. Whoever knows its name can read it. "+
		"To use your own server, change the address.", kit.Body)
	form := p.w.showForm(
		"Connect a phone",
		"Connect",
		nil,
		[]fyne.CanvasObject{address, about},
		func(done func(error)) {
			if strings.TrimSpace(address.Text) == "" {
				done(wire.Errorf(wire.Invalid, "Give the topic's address."))
				return
			}
			p.set(wire.NotifyRequest{URL: new(address.Text)}, done)
		},
	)
	form.submitOnEnter(address)
}

func (p *notificationsPage) set(change wire.NotifyRequest, done func(error)) {
	request(func(ctx context.Context) (wire.Notifications, error) {
		if change.URL != nil {
			// With the gateway off, messages have no link until a browser signs in.
			change.Gateway = p.w.options.Owner.GatewayAddress(ctx)
		}
		return p.w.client.SetNotifications(ctx, change)
	}, func(_ wire.Notifications, err error) {
		done(err)
		p.update()
	})
}

func (p *notificationsPage) test() {
	command(p.w.client.SendTestNotification, func(err error) {
		if err == nil {
			p.w.stage.Say("Sent. Your phone should show “Notifications work.”", kit.Neutral)
		}
		p.w.stage.Report(err)
	})
}

// announceNotices shows, once, what a session's program has asked to have shown.
func (w *window) announceNotices(before, now []wire.Session) {
	for _, s := range now {
		i := slices.IndexFunc(before, func(old wire.Session) bool { return old.ID == s.ID })
		if i < 0 || s.Notice == nil || (before[i].Notice != nil && before[i].Notice.At.Equal(s.Notice.At)) {
			continue
		}
		// The name comes first, so that a program's words cannot pass for ours.
		message := fmt.Sprintf("%s: %.200s", quoted(s.Name), s.Notice.Text)
		w.stage.Say(message, kit.Neutral)
		w.notify(message)
	}
}
