package gui

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/internal/platform/machine"
)

// newKiosk opens a kiosk that has a passphrase, on a machine in daily use.
func newKiosk(w *guitest.Window, state wire.Lock) *desk {
	d := newDesk(w)
	d.owner.Answer("Lock", "")
	d.open(Home)
	state.HasPassphrase = true
	d.makeKiosk(state, nil)
	return d
}

// changeLock does what a signal from the owner service does.
func (d *desk) changeLock(change func(*wire.Lock)) {
	state := d.window.lock.state
	change(&state)
	d.window.lock.apply(state, nil)
	d.Settle()
}

func TestTheLocksClockKeepsTimeAndGivesWayToTheForm(t *testing.T) {
	guitest.Run(t, "clock", func(w *guitest.Window) {
		d := newKiosk(w, wire.Lock{Locked: true})
		d.See(machine.Now().Format("15:04"))

		time.Sleep(25*time.Hour + time.Minute)
		d.window.lock.tick(0, nil)
		now := machine.Now()
		d.See(now.Format("15:04"), now.Format("Monday 2 January"))

		// The virtual node's tests leave this much out when they compare pictures of the lock.
		const clockRows = 120
		if end := kit.Find(d.Stage.View, d.window.lock.page.date).End(); end.Y > clockRows {
			d.T.Errorf("the clock ends at %v", end)
		}
		d.Tap("Sign in")
		d.SeeNo(now.Format("15:04"))
	})
}

func TestALockCountsWhatWaitsOnlyIfTheOwnerChoseThat(t *testing.T) {
	guitest.AtEachTextSize(t, func(t *testing.T) {
		guitest.Run(t, "count", func(w *guitest.Window) {
			d := newKiosk(w, wire.Lock{NodeName: "harbour", Addresses: guitest.Node().Addresses})
			count := fmt.Sprintf("%d things need you", d.window.state.needCount())
			d.interceptWith(func(_ context.Context, method string) error {
				if method == "List" {
					d.T.Error("the locked window asks for the sessions")
				}
				return nil
			})
			d.changeLock(func(l *wire.Lock) { l.Locked = true })
			d.SeeNo("need")
			d.intercept.Store(nil)

			d.changeLock(func(l *wire.Lock) { l.ShowWaiting = true })
			d.See(count)
			d.SeeNo("blog", "notes", heldGoal)
			d.Fits()

			d.helper.Away(errAway)
			d.See("Cannot tell what waits")
			d.changeLock(func(l *wire.Lock) { l.ShowWaiting = false })
			d.SeeNo("need", "waits")
		})
	})
}

func TestTheSwitchForTheCountFollowsTheOwnerService(t *testing.T) {
	guitest.Run(t, "switch", func(w *guitest.Window) {
		d := newKiosk(w, wire.Lock{})
		var chosen any
		d.owner.Handle("SetShowWaiting", func(args ...any) (any, error) {
			chosen = args[0]
			return "", nil
		})
		toggle := d.window.lock.newWaitingToggle()
		toggle.View.Tap()
		d.Settle()
		if chosen != true || toggle.View.IsSelected() {
			d.T.Errorf("the service was sent %v, and the switch must wait for its answer", chosen)
		}
		d.changeLock(func(l *wire.Lock) { l.ShowWaiting = true })
		if !toggle.View.IsSelected() {
			d.T.Error("the switch is still off")
		}
	})
}

func TestAnIdleKioskLocksAndBlanksOnTheMinute(t *testing.T) {
	timers := wire.Timers{LockMinutes: 10, BlankMinutes: 15}
	cases := []struct {
		name            string
		timers          wire.Timers
		idle            time.Duration
		err             error
		locked, blanked bool
	}{
		{name: "in use", timers: timers, idle: 10*time.Minute - time.Second},
		{name: "locks", timers: timers, idle: 10 * time.Minute, locked: true},
		{name: "blanks", timers: timers, idle: 15 * time.Minute, locked: true, blanked: true},
		{name: "never", idle: 24 * time.Hour},
		{name: "unknown", err: errors.New("the display has gone"), locked: true},
	}
	for _, c := range cases {
		guitest.Run(t, c.name, func(w *guitest.Window) {
			d := newKiosk(w, wire.Lock{Timers: c.timers})
			d.window.lock.tick(c.idle, c.err)
			d.Settle()
			if d.window.locked() != c.locked || d.Stage.Blanked() != c.blanked {
				d.T.Errorf("locked is %v and blanked is %v", d.window.locked(), d.Stage.Blanked())
			}
		})
	}
}
