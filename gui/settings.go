package gui

import (
	"cmp"
	"context"
	"errors"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/keyboard"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/terminal/glide"
)

// Settings is the place of the window's own settings, and of the screens that are seldom needed.
const Settings Screen = "settings"

var (
	textSizes = []kit.Option[int]{
		{Name: "100 %", Value: 100},
		{Name: "125 %", Value: 125},
		{Name: "150 %", Value: 150},
		{Name: "200 %", Value: 200},
	}
	idleTimes = []kit.Option[int]{
		{Name: "1 min", Value: 1},
		{Name: "5 min", Value: 5},
		{Name: "10 min", Value: 10},
		{Name: "15 min", Value: 15},
		{Name: "1 hour", Value: 60},
		{Name: "Never"},
	}
)

type settingsPage struct {
	scrollingPage
	text, lockAfter, blankAfter *kit.Choice[int]
	layout                      *kit.Choice[string]
	motion, automatic, skip     *kit.Toggle
	passphrase                  *kit.Button
}

func newSettingsPage(w *window) page {
	p := &settingsPage{
		text:   kit.NewChoice(func(percent int) { w.setComfort(wire.Comfort{TextPercent: percent}) }, textSizes...),
		layout: kit.NewChoice(w.chooseLayout, keyboard.Layouts()...),
		motion: kit.NewToggle("Reduce motion", "Nothing coasts after a swipe, and the cursor does not blink.",
			func(on bool) { w.setComfort(wire.Comfort{ReducedMotion: &on}) }),
		automatic: kit.NewToggle("Open by itself",
			"When a field or the terminal is tapped. A physical keyboard sends it away.",
			func(on bool) { w.setComfort(wire.Comfort{TouchKeyboard: &on}) }),
	}
	p.skip = kit.NewToggle("Skip Home", "Open straight into your most recent session.", func(on bool) {
		command(func(ctx context.Context) error { return w.client.SetSkipWelcome(ctx, on) }, w.stage.Report)
	})
	sections := []fyne.CanvasObject{
		kit.Section("Reading", kit.Labelled("Text size", p.text.View),
			kit.NewParagraph("The terminal has a size of its own, in its menu.", kit.Caption), p.motion.View),
		kit.Section("On-screen keyboard", kit.Labelled("Layout", p.layout.View), p.automatic.View),
		kit.Section("Starting", p.skip.View),
	}
	aboutKey := kit.NewParagraph("Sessions can use a key of their own to reach your repositories.", kit.Body)
	showKey := kit.NewButton("SSH key", kit.IconLock, kit.Standard, func() { w.showSSHKey(nil, nil) })
	sections = append(sections, kit.Section("Git", kit.Beside(12, 300, aboutKey, showKey)))
	if w.lock != nil {
		sections = append(sections, p.lockSection(w.lock))
	} else {
		const note = "This window leaves those to your desktop. On a node's own screen they are set here."
		sections = append(sections, kit.Section("Lock and blanking", kit.NewParagraph(note, kit.Body)))
	}
	const files = "Fonts, colours and limits are in ~/.config/archy/config.toml."
	sections = append(sections, kit.Pad(2, 0, kit.NewListing(files, kit.Caption)))
	p.scrollingPage = newScrollingPage(w, "Settings", nil, sections...)
	p.subtitle.Hide()
	p.fixed.Add(newSettingsTiles(w))
	p.fixed.Show()
	return p
}

func newSettingsTiles(w *window) fyne.CanvasObject {
	tiles := kit.Grid(8, 230)
	for _, spec := range screensWithin(Settings) {
		tiles.Add(captionedTile(spec.label, spec.about, spec.icon, func() { w.show(spec.name) }))
	}
	return tiles
}

func (p *settingsPage) lockSection(l *lock) fyne.CanvasObject {
	timer := func(change func(*wire.Timers, int)) *kit.Choice[int] {
		return kit.NewChoice(func(minutes int) {
			change(&l.state.Timers, minutes)
			timers := l.state.Timers
			command(func(ctx context.Context) error { return l.owner.SetTimers(ctx, timers) }, l.w.stage.Report)
		}, idleTimes...)
	}
	p.lockAfter = timer(func(t *wire.Timers, minutes int) { t.LockMinutes = minutes })
	p.blankAfter = timer(func(t *wire.Timers, minutes int) { t.BlankMinutes = minutes })
	p.passphrase = kit.NewButton("", kit.IconLock, kit.Standard, l.askPassphrase)
	about := kit.NewParagraph("A passphrase unlocks this screen even when the node's backend is down.", kit.Body)
	return kit.Section("Lock and blanking",
		kit.Labelled("Lock when idle for", p.lockAfter.View),
		kit.Labelled("Blank the screen when idle for", p.blankAfter.View),
		l.newWaitingToggle().View,
		kit.Beside(12, 300, about, p.passphrase))
}

func (p *settingsPage) update() {
	if !p.showState(false) {
		return
	}
	comfort := p.w.state.settings.Comfort
	p.text.Set(cmp.Or(comfort.TextPercent, 100))
	p.skip.Set(p.w.state.settings.SkipWelcome)
	p.motion.Set(glide.Reduced.Load())
	p.automatic.Set(p.w.keyboard.Automatic)
	if l := p.w.lock; l != nil {
		comfort.KeyboardLayout = l.state.Keyboard
		p.lockAfter.Set(l.state.Timers.LockMinutes)
		p.blankAfter.Set(l.state.Timers.BlankMinutes)
		name := "Set a passphrase"
		if l.state.HasPassphrase {
			name = "Change passphrase"
		}
		p.passphrase.SetFace(name, kit.IconLock, kit.Standard)
	}
	p.layout.Set(cmp.Or(comfort.KeyboardLayout, keyboard.Layouts()[0].Value))
}

func (w *window) setComfort(change wire.Comfort) {
	command(func(ctx context.Context) error { return w.client.SetComfort(ctx, change) }, w.stage.Report)
}

// chooseLayout stores a kiosk's keyboard layout with the owner service, because the lock screen needs
// it and no session can change it there.
func (w *window) chooseLayout(layout string) {
	if w.lock == nil {
		w.setComfort(wire.Comfort{KeyboardLayout: layout})
		return
	}
	command(func(ctx context.Context) error { return w.lock.owner.SetKeyboard(ctx, layout) }, w.stage.Report)
}

func (w *window) applyComfort(comfort wire.Comfort) {
	glide.Reduced.Store(*cmp.Or(comfort.ReducedMotion, new(false)))
	w.keyboard.Automatic = *cmp.Or(comfort.TouchKeyboard, &w.options.Kiosk)
	if w.lock == nil {
		w.keyboard.SetLayout(comfort.KeyboardLayout)
	}
	if kit.SetTextScale(float32(cmp.Or(comfort.TextPercent, 100)) / 100) {
		for _, page := range w.pages {
			page.view().Refresh()
		}
		for _, form := range w.navigation.forms {
			form.Refresh()
		}
		w.stage.View.Refresh()
	}
}

func (l *lock) askPassphrase() {
	first := kit.NewSecretField("New passphrase")
	again := kit.NewSecretField("The same again")
	advice := kit.NewParagraph("At least 8 characters. A few plain words are easiest to type by finger.", kit.Body)
	body := []fyne.CanvasObject{advice, first, again}
	form := l.w.showForm("Passphrase", "Save", first, body, func(done func(error)) {
		passphrase := first.Text
		if passphrase != again.Text {
			done(errors.New("the two differ; type them again"))
			return
		}
		command(func(ctx context.Context) error { return l.owner.SetPassphrase(ctx, passphrase) }, func(err error) {
			done(err)
			if err == nil {
				l.w.stage.Say("The passphrase is saved.", kit.Success)
			}
		})
	})
	first.OnSubmitted = func(string) { l.w.stage.Focus(again) }
	form.submitOnEnter(again)
}
