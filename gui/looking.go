package gui

import (
	"context"
	"crypto/rand"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/kiosk/display"
)

// lookingCheck is how often the window asks whether the owner is still in front of it.
const lookingCheck = 2 * time.Second

// reportLooking tells the helper what the owner can see, so that their phone does not ring for that.
// If it cannot, the phone rings.
func (w *window) reportLooking() {
	screen := w.options.Display
	if screen == nil {
		opened, err := display.Open()
		if err != nil {
			return
		}
		screen = opened
	}

	told := wire.Looking{Viewer: rand.Text()}
	var toldAt time.Time
	for range time.Tick(lookingCheck) {
		looking := wire.Looking{Viewer: told.Viewer}
		if idle, err := screen.Idle(); err == nil && idle < wire.AwayAfter {
			fyne.DoAndWait(func() { looking.Subject = w.subject() })
		}
		isStale := looking.Subject != "" && time.Since(toldAt) > wire.LookingLease/2
		if (looking != told || isStale) && w.client.Looking(context.Background(), looking) == nil {
			told = looking
			toldAt = time.Now()
		}
	}
}

// subject returns the session or run that is in front, wire.Everything, or "".
func (w *window) subject() string {
	if run, shown := frontPage[*runPage](w); shown {
		return run.id
	}
	switch {
	case w.screen == Home || w.askSheet != nil:
		return wire.Everything
	case w.screen == Terminal:
		return w.terminal.session.ID
	}
	return ""
}
