package gui

import (
	"context"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
)

// view is a dialog, menu or detail that some taps lead to.
type view struct {
	name     string
	from     Screen
	taps     []string
	shows    string
	keyboard bool // The on-screen keyboard is open as well.
}

var views = []view{
	{"new session", Home, []string{"New session"}, "Browse", true},
	{"clone", Home, []string{"New session", "Clone a repository"}, "Put it inside", true},
	{"ssh key", Settings, []string{"SSH key"}, "ssh-ed25519", false},
	{"folders", Home, []string{"New session", "Browse"}, "recipes", false},
	{"session menu", Sessions, []string{"More actions"}, "Record a transcript", false},
	{"end session", Sessions, []string{"More actions", "End session"}, "Something is still running", false},
	{"finished runs", Runs, []string{"1 finished run"}, "Landed on main", false},
	{"new run", Runs, []string{"New run"}, "You review the change before", true},
	{"run options", Runs, []string{"New run", "More options"}, "What may change", false},
	{"scope", Runs, []string{"New run", "More options", "Everything in it"}, "README.md", false},
	{"run", Runs, []string{"Show the next high tide"}, "700 rows", false},
	{"resume run", Runs, []string{heldGoal, "Resume…"}, "In turn: ", false},
	{"app", Apps, []string{"Tide table"}, "Open the agent", false},
	{"contribute", Apps, []string{"Work on Archipelago"}, "Nothing is published", false},
	{"step", Setup, []string{"Show all steps", "Git identity"}, "Python with uv", false},
}

func TestDialogsAndDetailsFit(t *testing.T) {
	guitest.AtEachTextSize(t, func(t *testing.T) {
		for _, v := range views {
			guitest.Run(t, v.name, func(w *guitest.Window) {
				d := newDesk(w)
				d.helper.Fail("End", wire.Errorf(wire.Busy, "It is busy."))
				d.open(v.from)
				d.Tap(v.taps...)
				if v.keyboard {
					d.showKeyboard()
				}
				d.See(v.shows)
				d.Fits()
			})
		}

		guitest.Run(t, "command", func(w *guitest.Window) {
			d := newDesk(w)
			d.open(Help)
			d.Tap("Search keys and commands")
			d.Type("wifi j")
			d.Tap("archy system wifi join")
			d.See("Join the old network")
			d.Fits()
		})
	})
}

func TestTheTerminalsControlsFit(t *testing.T) {
	guitest.AtEachTextSize(t, func(t *testing.T) {
		guitest.Run(t, "keyboard", func(w *guitest.Window) {
			d := newDesk(w)
			// A bubble cannot wait on a PTY, so the attachment is never made.
			d.interceptWith(func(ctx context.Context, method string) error {
				if method == "Attach" {
					<-ctx.Done()
				}
				return ctx.Err()
			})
			d.open(Terminal)
			d.window.terminal.setConnection(connected)
			d.showKeyboard()
			d.Fits()
			for _, keys := range []string{"Symbols", "Accents"} {
				d.Tap(keys)
				d.Fits()
			}
			d.See("€")
		})

		guitest.Run(t, "ended", func(w *guitest.Window) {
			d := newDesk(w)
			d.helper.Fail("Attach", wire.Errorf(wire.Conflict, "It has ended."))
			d.helper.Answer("History", wire.History{Rows: []wire.HistoryRow{{Text: "no room left"}}})
			d.helper.Answer("StyledRows", "")
			d.open(Sessions)
			d.Tap("Last screen")
			d.See("Exited with status 3")
			if text := d.Look().Terminal.Text; !strings.Contains(text, "no room left") {
				d.T.Errorf("the last screen is %q", text)
			}
			d.Fits()
			d.Tap("Search")
			d.See("Close search")
			d.Fits()
		})
	})
}

func TestAKiosksScreensFit(t *testing.T) {
	unlocked := wire.Lock{NodeName: "harbour", Addresses: guitest.Node().Addresses, HasPassphrase: true}
	locked := unlocked
	locked.Locked = true
	unclaimed := locked
	unclaimed.HasPassphrase = false
	unclaimed.ClaimCommand = "sudo archy kiosk passphrase"

	guitest.AtEachTextSize(t, func(t *testing.T) {
		kiosk := func(name string, state wire.Lock, err error, test func(*desk)) {
			guitest.Run(t, name, func(w *guitest.Window) {
				d := newDesk(w)
				d.open(Home)
				d.makeKiosk(state, err)
				test(d)
				d.Fits()
			})
		}
		kiosk("unreachable", locked, errAway, func(d *desk) { d.See("This screen keeps trying") })
		kiosk("unclaimed", unclaimed, nil, func(d *desk) { d.See("Nobody can sign in here yet") })
		kiosk("locked", locked, nil, func(d *desk) {
			d.See("Sign in")
			d.SeeNo("blog")
		})
		kiosk("refused", locked, nil, func(d *desk) {
			d.owner.Fail("Unlock", wire.Errorf(wire.Denied, "That is not the passphrase."))
			d.owner.Answer("State", locked)
			d.Tap("Sign in")
			d.Type("no")
			d.showKeyboard()
			d.Tap("Unlock")
			d.See("That is not the passphrase")
		})
		kiosk("home", unlocked, nil, func(d *desk) { d.See("Lock", "Session “blog”") })
		kiosk("settings", unlocked, nil, func(d *desk) {
			d.Tap("Settings")
			d.See("Blank the screen")
		})
		kiosk("passphrase", unlocked, nil, func(d *desk) {
			d.Tap("Settings", "Change passphrase")
			d.showKeyboard()
		})
	})
}
