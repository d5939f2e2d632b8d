package e2e

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/test/testrig"
)

// idleHome is on Home while nothing runs.
const idleHome = "Nothing is running"

// desk is one owner's machine: a home, a display, and the window that is open on it.
type desk struct {
	*testrig.Window
	t       *testing.T
	home    *testrig.Home
	display *testrig.Display
	client  *client.Client
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	t.Parallel()
	home := testrig.NewHome(t)
	d := &desk{t: t, home: home, display: testrig.NewDisplay(t, 1440, 1024)}
	// Mesa discards whatever it is given, so any pixel that a test sees is from our own painter.
	home.Setenv("GALLIUM_NOOP", "1")
	return d
}

// helper returns a client, made late so that a test can first change the home's environment.
func (d *desk) helper() *client.Client {
	if d.client == nil {
		d.client = d.home.Client()
	}
	return d.client
}

func (d *desk) open(args ...string) {
	d.t.Helper()
	d.Window = testrig.OpenWindow(d.t, d.display, d.home, args...)
}

// openDemo ends as a closed terminal would end it, and checks that the demo's home goes too.
func (d *desk) openDemo(args ...string) {
	d.t.Helper()
	d.home.Setenv("TMPDIR", d.home.Dir)
	d.open(append([]string{"--demo"}, args...)...)
	d.t.Cleanup(func() {
		if d.t.Failed() {
			return // The rig describes the window first.
		}
		d.must(d.Process.Process.Signal(syscall.SIGHUP))
		err := d.Process.Wait()
		if left, _ := filepath.Glob(d.path("archy-demo-*")); err != nil || len(left) > 0 {
			d.t.Errorf("the demo ended with %v, and left %q", err, left)
		}
	})
}

// openSession starts a shell in a session and shows it.
func (d *desk) openSession(name string) wire.Session {
	d.t.Helper()
	session := d.create(wire.NewSession{Name: name})
	d.open("--session", name)
	d.Read("$")
	return session
}

// openBare runs a script in the terminal alone.
func (d *desk) openBare(script string) {
	d.t.Helper()
	d.open("--size", "900x600", "-e", "bash", "-c", script)
}

// recordInput is a script that copies raw input to the file "input", after printing a prelude.
func recordInput(prelude string) string {
	return fmt.Sprintf(`stty raw -echo; printf '%srecording'; exec cat > ~/input`, prelude)
}

func (d *desk) create(request wire.NewSession) wire.Session {
	d.t.Helper()
	session, err := d.helper().Create(d.t.Context(), request)
	d.must(err)
	return session
}

func (d *desk) sessions() []wire.Session {
	d.t.Helper()
	sessions, err := d.helper().Sessions(d.t.Context())
	d.must(err)
	return sessions
}

// waitForSession waits until the helper's record of a session is as wanted.
func (d *desk) waitForSession(name string, wanted func(wire.Session) bool) (s wire.Session) {
	d.t.Helper()
	testrig.Eventually(d.t, func() (err error) {
		s, err = d.helper().Session(d.t.Context(), name)
		if err == nil && !wanted(s) {
			return fmt.Errorf("the session is %+v", s)
		}
		return err
	})
	return s
}

func inState(state wire.State) func(wire.Session) bool {
	return func(s wire.Session) bool { return s.State == state }
}

func (d *desk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) path(name string) string { return filepath.Join(d.home.Dir, name) }

// waitForFile waits until a file in the home satisfies check, and returns it.
func (d *desk) waitForFile(name string, check func(string) bool) (text string) {
	d.t.Helper()
	testrig.Eventually(d.t, func() error {
		data, err := os.ReadFile(d.path(name))
		text = string(data)
		if err == nil && !check(text) {
			return fmt.Errorf("%s holds %d bytes: %.400q", name, len(text), text)
		}
		return err
	})
	return text
}

func is(want string) func(string) bool { return func(got string) bool { return got == want } }

func endsWith(suffix string) func(string) bool {
	return func(got string) bool { return strings.HasSuffix(got, suffix) }
}

func (d *desk) waitForFocus(name string) {
	d.t.Helper()
	d.Wait(func(view inspect.Window) error {
		if got := view.Focus(); got != name {
			return fmt.Errorf("the keyboard is on %q, want %q", got, name)
		}
		return nil
	})
}

// waitForColour waits until a colour is, or is not, somewhere in a part of the screen.
func (d *desk) waitForColour(area image.Rectangle, want color.RGBA, present bool) {
	d.t.Helper()
	testrig.Eventually(d.t, func() error {
		if found := holdsColour(d.Pixels(area), want); found != present {
			return fmt.Errorf("%v in %v: %v, want %v", want, area, found, present)
		}
		return nil
	})
}

func holdsColour(picture *image.RGBA, want color.RGBA) bool {
	for i := 0; i < len(picture.Pix); i += 4 {
		if [3]byte(picture.Pix[i:]) == [3]byte{want.R, want.G, want.B} {
			return true
		}
	}
	return false
}

// marker is a colour that only a test's own output has.
var marker = color.RGBA{R: 1, G: 2, B: 250}

const markerSGR = `\033[48;2;1;2;250m`

func pixelAt(at image.Point) image.Rectangle {
	return image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))}
}

func containing(part string) func(string) bool {
	return func(got string) bool { return strings.Contains(got, part) }
}

// runScript starts a session on a Bash script.
func (d *desk) runScript(name, script string) wire.Session {
	d.t.Helper()
	return d.create(wire.NewSession{Name: name, Program: []string{"bash", "-c", script}})
}

// click presses a mouse button at a point some times. The presses go together, since the window
// times them as it takes them.
func (d *desk) click(at image.Point, button, times int) {
	d.t.Helper()
	d.Hover(at)
	d.Run("xdotool", "click", "--repeat", times, "--delay", 1, button)
}

// drag drags the mouse with its left button.
func (d *desk) drag(from, to image.Point) {
	d.t.Helper()
	d.Hover(from)
	d.Touch(from, from.Add(to).Div(2), to)
}

func (d *desk) changePanes(action string) {
	d.t.Helper()
	d.Tap("Panes")
	d.Tap(action)
}

func (d *desk) copies(want string) {
	d.t.Helper()
	d.Key("ctrl+shift+c")
	d.WaitForClipboard(want)
}

// withEachTmux runs a test on the system's tmux and on a newer one.
func withEachTmux(t *testing.T, test func(*desk)) {
	t.Parallel()
	t.Run("system tmux", func(t *testing.T) { test(newDesk(t)) })
	t.Run("newer tmux", func(t *testing.T) {
		d := newDesk(t)
		d.home.Setenv("PATH", filepath.Dir(testrig.NewerTmux(t))+":"+os.Getenv("PATH"))
		test(d)
	})
}

// withEveryTmux runs a test of keys or gestures on Debian 13's tmux too.
func withEveryTmux(t *testing.T, test func(*desk)) {
	testrig.OnEveryTmux(t, func(t *testing.T, tmux string) {
		d := newDesk(t)
		d.home.PrependPath(filepath.Dir(tmux))
		test(d)
	})
}

// slowTmux has one of tmux's commands start late.
func (d *desk) slowTmux(command string, seconds float64) {
	const script = "#!/bin/sh\ncase $* in *%s*) sleep %g; esac\nexec %q \"$@\""
	d.home.Write("slow/tmux", fmt.Sprintf(script, command, seconds, testrig.Need(d.t, "tmux")))
	d.home.PrependPath(d.path("slow"))
}

func (d *desk) waitForSelected(name string, want bool) {
	d.t.Helper()
	d.Wait(func(view inspect.Window) error {
		if control := view.Control(name); control == nil || control.Selected != want {
			return fmt.Errorf("%q is %+v, want it selected: %v", name, control, want)
		}
		return nil
	})
}

func (d *desk) waitForGrid(wanted func(image.Point) bool) image.Point {
	d.t.Helper()
	return d.Wait(func(view inspect.Window) error {
		if view.Terminal == nil || !wanted(view.Terminal.Grid) {
			return fmt.Errorf("the terminal is %+v", view.Terminal)
		}
		return nil
	}).Terminal.Grid
}
