package gui

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/kiosk"
	"archipelago-terminal/kiosk/display"
)

// idleCheck is how often the kiosk asks whether it is time to lock or blank, and sets its clock.
const idleCheck = 2 * time.Second

// lock keeps a kiosk's window in step with the owner service. The window starts locked, and any
// failure locks it again.
type lock struct {
	w     *window
	owner *client.Owner
	page  *lockPage

	state wire.Lock
	known bool
	err   error
	// engaged is the window's own state, which does not wait for the service.
	engaged bool
	// releasing is set until the service has been told that we locked. Until then, a report that the
	// screen is unlocked is out of date, and is ignored.
	releasing bool

	stopCounting  func()      // It is nil unless the locked window counts what waits.
	waitingToggle *kit.Toggle // It is nil until Settings has been shown.
}

func newLock(w *window) *lock {
	l := &lock{w: w, owner: w.options.Owner}
	l.page = newLockPage(l)
	go l.owner.Watch(context.Background(), func(state wire.Lock, err error) { fyne.Do(func() { l.apply(state, err) }) })
	go l.watchIdle()
	return l
}

func (l *lock) apply(state wire.Lock, err error) {
	l.err = err
	if err == nil {
		if state.Keyboard != l.state.Keyboard {
			l.useKeyboard(state.Keyboard)
		}
		l.state = state
		l.known = true
	}
	l.page.update()
	switch {
	case err != nil || state.Locked:
		l.releasing = false
		l.engage()
	case l.releasing:
	case l.engaged:
		l.engaged = false
		l.page.reset()
		l.w.stage.Unseal(l.w.frame)
		l.w.enter()
	default:
		l.w.front.update()
	}
	l.reviewCount()
}

func (l *lock) useKeyboard(layout string) {
	l.w.keyboard.SetLayout(layout)
	if l.w.options.Fullscreen && !l.w.options.Demo {
		command(func(context.Context) error { return display.SetKeyboard(layout) }, l.page.problem.SetError)
	}
}

// engage hides all of the owner's content, and ends the window's attachment. Sessions keep running.
func (l *lock) engage() {
	if !l.engaged {
		l.engaged = true
		l.w.withdraw()
		l.w.keyboard.Reset()
		l.page.reset()
		l.w.stage.Seal(l.page.view)
		l.reviewCount()
	}
}

// now locks at once, and then tells the service.
func (l *lock) now() {
	l.releasing = l.releasing || !l.state.Locked
	l.engage()
	command(l.owner.Lock, l.page.problem.SetError)
}

func (l *lock) watchIdle() {
	for range time.Tick(idleCheck) {
		idle, err := l.w.options.Display.Idle()
		fyne.Do(func() { l.tick(idle, err) })
	}
}

// tick acts on the time since the last touch or key. A display that cannot tell that time is locked.
func (l *lock) tick(idle time.Duration, err error) {
	due := func(minutes int) bool { return minutes > 0 && idle >= time.Duration(minutes)*timerMinute() }
	if !l.engaged && (err != nil || due(l.state.Timers.LockMinutes)) {
		l.now()
	}
	if due(l.state.Timers.BlankMinutes) && !l.w.stage.Blanked() {
		l.blank()
	}
	if l.engaged && !l.w.stage.Blanked() {
		l.page.showTime()
	}
}

func (l *lock) blank() {
	w := l.w
	if p, shown := frontPage[*privatePage](w); shown {
		w.show(p.returnTo)
	}
	w.terminal.console.Terminal.Hide()
	w.stage.Blank(func() {
		kit.SetVisible(w.terminal.console.Terminal, w.screen == Terminal)
		l.page.showTime()
	})
	if w.options.Fullscreen && !w.options.Demo {
		w.options.Display.PowerOff()
	}
}

// askDashboard tells the owner how to come back, and then switches to the dashboard if they agree.
func (l *lock) askDashboard() {
	stage := l.w.stage
	confirm := kit.Action{Name: "Show dashboard", Icon: kit.IconDashboard, Kind: kit.Primary, Do: func() {
		command(kiosk.ShowDashboard, stage.Report)
	}}
	wayBack := kit.NewParagraph(kiosk.WayBack(), kit.Control)
	note := kit.NewParagraph("Your sessions keep running.", kit.Body)
	stage.Ask("Show the dashboard?", confirm, wayBack, note)
}
