package e2e

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"syscall"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/test/testrig"
)

const passphrase = "open sesame"

// openKiosk opens a locked kiosk that has a passphrase, in a window unless told its size.
func (d *desk) openKiosk(args ...string) {
	d.t.Helper()
	d.must(d.home.Owner().SetPassphrase(d.t.Context(), passphrase))
	d.open(append([]string{"--kiosk", "--size", "1280x800"}, args...)...)
	d.Find("Sign in")
}

// seeLocked checks that the window has nothing of the session called "secret", and that this runs on unattached.
func (d *desk) seeLocked(session wire.Session) {
	d.t.Helper()
	d.Find("Sign in")
	if view := d.Look(); view.Terminal != nil || view.Shows("secret") || strings.Contains(view.Title, "secret") {
		d.t.Errorf("the locked window has %+v", view)
	}
	d.waitForColour(image.Rect(0, 0, 1280, 800), marker, false)
	if now := d.waitForSession("secret", inState(wire.Detached)); *now.PID != *session.PID {
		d.t.Errorf("the session was %+v, and is %+v", session, now)
	}
}

func (d *desk) createSecret() wire.Session {
	return d.create(wire.NewSession{Name: "secret", Program: []string{"bash", "-c", recordInput(markerSGR)}})
}

func TestLockHidesEverythingEndsTheAttachmentAndLeavesWorkRunning(t *testing.T) {
	d := newDesk(t)
	session := d.createSecret()
	d.openKiosk("--session", "secret")
	d.seeLocked(session)
	d.Type("not this one\n")
	d.See("That is not the passphrase")
	d.Type(passphrase + "\n")
	d.Read("recording")

	d.Tap("Lock")
	d.seeLocked(session)
	d.Type(passphrase + "\n")
	d.Tap("Resume")
	d.Read("recording")

	// A dialog that is open goes too, and so does the window whose owner service dies.
	d.Tap("More")
	d.Tap("Rename…")
	d.must(syscall.Kill(d.processesWith("owner")[0], syscall.SIGKILL))
	d.seeLocked(session)
	d.waitForFile("input", is(""))
}

func TestAPasserByCannotClaimAnUnclaimedKiosk(t *testing.T) {
	d := newDesk(t)
	d.open("--kiosk", "--size", "800x480")
	d.See("archy owner set-passphrase")
	d.Screenshot("unclaimed")
	d.Type("mine now\n\n")
	for _, item := range d.Look().Items {
		if item.Kind == inspect.Button || item.Kind == inspect.Field {
			t.Errorf("the screen offers %q", item.Name)
		}
	}
	claim := d.home.Command("owner", "set-passphrase")
	claim.Stdin = strings.NewReader(passphrase + "\n")
	d.must(claim.Run())
	d.Tap("Sign in")
	d.Type(passphrase + "\n")
	d.See(idleHome)
}

func TestDashboardPasswordAndCodeUnlockAndThePassphraseServesWhileTheNodeIsDown(t *testing.T) {
	d := newDesk(t)
	node := d.home.NewNode(testrig.NodeState{Password: "zäh", TOTP: "123456"})
	d.open("--kiosk", "--size", "1280x800")
	d.Tap("Sign in")
	d.Tap("Deutsch")
	d.Find("ä")
	d.Spell("zäh\n")
	d.Find("Second factor")
	d.Spell("123456\n")
	d.Tap("Settings")
	d.Tap("Set a passphrase")
	d.Type(passphrase + "\n" + passphrase + "\n")
	d.See("The passphrase is saved")
	node.ChangePassword("a new one")
	d.Find("Sign in")
	d.SeeNo("The passphrase is saved")

	node.Change(func(state *testrig.NodeState) { state.Down = true })
	d.Kill()
	d.open("--kiosk", "--size", "1280x800")
	d.Tap("Sign in")
	d.Find("ä")
	if d.Look().Offers("Use the passphrase") {
		d.Tap("Use the passphrase")
	}
	d.Find("Passphrase")
	d.Type(passphrase + "\n")
	d.See(idleHome)
}

// The window's tests hold the timers to the minute. This one has the X server's own count of idle time.
func TestIdleKioskLocksAndBlanksAndTheWakingTouchDoesNothingElse(t *testing.T) {
	d := newDesk(t)
	d.home.Setenv(inspect.MinuteVariable, "4s")
	session := d.createSecret()
	owner := d.home.Owner()
	d.must(owner.SetPassphrase(t.Context(), passphrase))
	_, err := owner.Unlock(t.Context(), wire.Passphrase, passphrase)
	d.must(err)
	d.must(owner.SetTimers(t.Context(), wire.Timers{}))
	d.open("--kiosk", "--size", "1280x800", "--session", "secret")
	signIn := d.Find("Sign in")
	d.Type(passphrase + "\n")
	d.Read("recording")

	d.must(owner.SetTimers(t.Context(), wire.Timers{LockMinutes: 1, BlankMinutes: 1}))
	d.waitForSession("secret", inState(wire.Detached))
	d.waitForColour(image.Rect(0, 0, 1280, 1), color.RGBA{}, true)
	d.SeeNo("Sign in")

	// With no timer, the screen stays awake for as long as the checks take.
	d.must(owner.SetTimers(t.Context(), wire.Timers{}))
	d.Touch(signIn)
	d.seeLocked(session)
}

func TestKioskFillsABareDisplayAndFollowsItsShape(t *testing.T) {
	d := newDesk(t)
	d.must(d.home.Owner().SetPassphrase(t.Context(), passphrase))
	d.open("--kiosk")
	fills := func(size image.Point) {
		d.Wait(func(view inspect.Window) error {
			if view.Size != size {
				return fmt.Errorf("the window is %v on a screen of %v", view.Size, size)
			}
			return nil
		})
	}
	fills(image.Pt(1440, 1024))
	d.Run("xrandr", "--newmode", "portrait", 50, 600, 600, 600, 600, 1024, 1024, 1024, 1024)
	d.Run("xrandr", "--addmode", "screen", "portrait")
	d.Run("xrandr", "--output", "screen", "--mode", "portrait")
	fills(image.Pt(600, 1024))

	// The layout that is chosen on screen is also the physical keyboard's.
	d.Tap("Sign in")
	d.Tap("Français")
	testrig.Eventually(t, func() error {
		if settings := d.Run("setxkbmap", "-query"); !strings.Contains(settings, " fr\n") {
			return fmt.Errorf("the keyboard is %s", settings)
		}
		return nil
	})
}

func TestKioskOutlivesAndAwaitsAMonitorThatIsOff(t *testing.T) {
	d := newDesk(t)
	d.must(d.home.Owner().SetPassphrase(t.Context(), passphrase))
	d.open("--kiosk")
	d.Run("xrandr", "--fb", "1440x1024", "--output", "screen", "--off")
	d.Look()
	d.Run("xrandr", "--output", "screen", "--mode", "1440x1024")
	d.Tap("Sign in")
	d.Find("Français")
	d.Kill()
	d.Run("xrandr", "--fb", "1440x1024", "--output", "screen", "--off")

	switchOn := d.display.Command("sh", "-c", "sleep 2; xrandr --output screen --mode 1440x1024")
	testrig.Start(t, switchOn, syscall.SIGKILL)
	d.open("--kiosk")
	d.Find("Sign in")
	if monitors := d.Run("xrandr", "--listactivemonitors"); !strings.Contains(monitors, "Monitors: 1") {
		t.Errorf("the window opened with %s", monitors)
	}
}
