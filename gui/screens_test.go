package gui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
)

// everyScreen runs a test on each screen of the table, at each text size. The test brings the
// screen into one state, which must then fit every size.
func everyScreen(t *testing.T, test func(*guitest.Window, Screen)) {
	guitest.AtEachTextSize(t, func(t *testing.T) {
		for _, screen := range Screens() {
			guitest.Run(t, string(screen), func(w *guitest.Window) {
				test(w, screen)
				w.Fits()
			})
		}
	})
}

// expected holds the text that a screen shows in one state, where that is not the usual text.
type expected map[Screen]string

func (e expected) or(usual string, screen Screen) string {
	if text, differs := e[screen]; differs {
		return text
	}
	return usual
}

// Help needs neither service, so it shows this in every state.
const helpText = "Resume from anywhere"

var errAway = wire.Errorf(wire.Unavailable, "The service was stopped.")

func TestEveryScreenWhileLoading(t *testing.T) {
	texts := expected{Terminal: "Connecting", Help: helpText}
	everyScreen(t, func(w *guitest.Window, screen Screen) {
		d := newDesk(w)
		d.interceptWith(func(ctx context.Context, _ string) error {
			<-ctx.Done()
			return ctx.Err()
		})
		d.open(screen)
		d.See(texts.or("Loading…", screen))
	})
}

func TestEveryScreenWhileTheServicesAreUnreachable(t *testing.T) {
	texts := expected{
		Terminal: "The terminal could not open",
		Tablet:   "The owner service cannot be reached",
		System:   "The owner service cannot be reached",
	}
	everyScreen(t, func(w *guitest.Window, screen Screen) {
		d := newDesk(w)
		d.interceptWith(func(context.Context, string) error { return errAway })
		d.open(screen)
		if screen == Help {
			d.See(helpText)
			return
		}
		d.See(texts.or("The helper cannot be reached", screen), errAway.Error(), "Try again")
	})
}

func TestEveryScreenWhenEmpty(t *testing.T) {
	texts := expected{
		Home:     "Nothing is running",
		Sessions: "No sessions yet",
		Runs:     "No runs yet",
		Apps:     "No apps yet",
		Usage:    "use is unknown",
		Tablet:   "Turn on",
		Backup:   "No backup yet",
		Setup:    "0 of 1 steps done",
	}
	everyScreen(t, func(w *guitest.Window, screen Screen) {
		d := newEmptyDesk(w)
		d.open(screen)
		d.See(texts.or(screen.spec().label, screen))
		d.SeeNo("Loading…", "The fake has no answer")
	})
}

// populatedTexts holds, for each screen, words that it shows only once it has its content.
var populatedTexts = expected{
	Home:          "41 tests passed",
	Terminal:      "Open on another screen",
	Sessions:      "2 live, 2 interrupted, 1 ended",
	Runs:          "Design awaits your decision",
	Apps:          "Did not pass",
	Usage:         "Codex has used 68 %",
	Tablet:        "Safari on iPad",
	Notifications: "Send a test",
	Accounts:      "At its limit for",
	Setup:         "1 of 4 steps done, 1 skipped, 1 failed",
	System:        "Sessions may not change",
	Backup:        "Last good backup 3 h ago",
	Settings:      "Text size",
	Help:          helpText,
}

func TestEveryScreenWhenPopulated(t *testing.T) {
	for _, screen := range Screens() {
		if populatedTexts[screen] == "" {
			t.Fatalf("add to populatedTexts some words that the screen %q shows once it has its content", screen)
		}
	}
	everyScreen(t, func(w *guitest.Window, screen Screen) {
		d := newDesk(w)
		d.open(screen)
		d.See(populatedTexts[screen])
		d.SeeNo("Loading…", "The fake has no answer")
	})
}

func TestEveryScreenKeepsItsContentWhenTheHelperGoesAway(t *testing.T) {
	worksWithoutHelper := []Screen{Terminal, Tablet, System, Help}
	everyScreen(t, func(w *guitest.Window, screen Screen) {
		d := newDesk(w)
		d.open(screen)
		d.interceptWith(func(_ context.Context, method string) error {
			if !strings.HasSuffix(method, "Perform") { // That is the owner service's.
				d.T.Errorf("the screen calls %s after the helper has gone; guard its update with mayAsk", method)
			}
			return nil
		})
		d.helper.Away(errAway)
		d.See(populatedTexts[screen])
		if !slices.Contains(worksWithoutHelper, screen) {
			d.See("What you see may be out of date")
		}
	})
}

func TestEveryScreenSaysWhyItsOwnRequestFailed(t *testing.T) {
	sharedState := []string{"List", "Node", "Settings", "Setup", "Runs", "Backup", "Disk", "Asks"}
	refusal := wire.Errorf(wire.Storage, "The disk is full. Free some room, and try again.")
	everyScreen(t, func(w *guitest.Window, screen Screen) {
		d := newDesk(w)
		var refused atomic.Bool
		d.interceptWith(func(_ context.Context, method string) error {
			if slices.Contains(sharedState, method) {
				return nil
			}
			refused.Store(true)
			return refusal
		})
		d.open(screen)
		if refused.Load() {
			d.See(refusal.Error())
		} else {
			d.See(populatedTexts[screen])
		}
	})
}

func TestTheNavigationReachesEveryScreenAndEscapeLeadsBack(t *testing.T) {
	guitest.Run(t, "sidebar", func(w *guitest.Window) {
		d := newDesk(w)
		d.open(Home)
		for _, place := range []Screen{Sessions, Runs, Usage, Apps, Settings} {
			d.Tap(place.spec().label)
			d.wantScreen(place)
			d.Escape()
			d.wantScreen(Home)
		}
		for _, screen := range []Screen{System, Tablet, Notifications, Accounts, Setup, Backup, Help} {
			d.Tap("Settings", screen.spec().label)
			d.wantScreen(screen)
			d.Tap("Back to Settings", screen.spec().label)
			d.Escape()
			d.wantScreen(Settings)
		}
		d.Tap("Home", "Terminal")
		d.Escape()
		d.wantScreen(Terminal)
	})
}

func TestEscapeFirstLeavesADetail(t *testing.T) {
	details := map[Screen]string{Runs: heldGoal, Apps: "Tide table", Setup: "Codex sign-in"}
	for screen, detail := range details {
		guitest.Run(t, string(screen), func(w *guitest.Window) {
			d := newDesk(w)
			d.open(screen)
			d.Tap(detail)
			d.Escape()
			d.wantScreen(screen)
			d.Escape()
			d.wantScreen(cmp.Or(screen.spec().within, Home))
		})
	}
}

func TestTryAgainLoadsTheScreen(t *testing.T) {
	guitest.Run(t, "sessions", func(w *guitest.Window) {
		d := newDesk(w)
		d.helper.Fail("Node", errors.New("the database is damaged"))
		d.open(Sessions)
		d.See("The database is damaged")
		d.helper.Answer("Node", guitest.Node())
		d.Tap("Try again")
		d.See(populatedTexts[Sessions])
	})
}

func (d *desk) wantScreen(want Screen) {
	d.T.Helper()
	if d.window.screen != want {
		d.T.Errorf("the screen is %q, want %q", d.window.screen, want)
	}
}
