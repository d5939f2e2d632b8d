package e2e

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/demo"
	"archipelago-terminal/internal/inspect"
	"archipelago-terminal/internal/paths"
	"archipelago-terminal/internal/testrig"
)

const touchTarget = 44

var designSizes = []image.Point{{320, 568}, {390, 844}, {800, 480}, {768, 1024}, {1440, 900}}

// ownersText are parts of the names and paths in these tests. Only such text may end in an ellipsis.
var ownersText = []string{"/", "blog", "notes", "node logs", "recipes", "photo import", "relay upgrade", "A long name", "backup", "migration", "@", ", #"}

// faults lists what is too small, cut off or on top of something else.
func faults(view inspect.Window) (found []error) {
	fault := func(item inspect.Item, format string, args ...any) {
		found = append(found, fmt.Errorf("%s %q at %v %s", item.Kind, item.Name, item.Bounds, fmt.Sprintf(format, args...)))
	}
	for i, item := range view.Items {
		if !item.Front || item.Kind == inspect.Scroller || item.Name == "" {
			continue
		}
		room := item.View
		if item.Scrolls {
			room.Min.Y, room.Max.Y = item.Bounds.Min.Y, item.Bounds.Max.Y
		}
		switch size := item.Bounds.Size(); {
		case item.Kind != inspect.Label && min(size.X, size.Y, item.View.Dy()) < touchTarget:
			fault(item, "is too small to touch, within %v", item.View)
		case !item.Bounds.In(room.Inset(-1)):
			fault(item, "is not within %v", item.View)
		case item.Cut && !slices.ContainsFunc(ownersText, func(part string) bool { return strings.Contains(item.Name, part) }):
			fault(item, "is cut short")
		}
		for j, other := range view.Items[:i] {
			shared := item.Bounds.Intersect(item.View).Intersect(other.Bounds.Intersect(other.View))
			if other.Front && other.Kind != inspect.Scroller && !slices.Contains(item.Within, j) && min(shared.Dx(), shared.Dy()) > 1 {
				fault(item, "overlaps %q", other.Name)
			}
		}
	}
	return found
}

// fits waits for text, and checks the state that shows it at every size of the design.
func (d *desk) fits(state, text string) {
	d.t.Helper()
	d.See(text)
	for _, size := range designSizes {
		d.Resize(size)
		// Fyne finishes a layout over a frame or two.
		found := faults(d.Look())
		for began := time.Now(); found != nil && time.Since(began) < 3*time.Second; found = faults(d.Look()) {
			time.Sleep(50 * time.Millisecond)
		}
		if d.Screenshot(fmt.Sprintf("%s-%dx%d", state, size.X, size.Y)); found != nil {
			d.t.Errorf("%s at %v:\n%v", state, size, errors.Join(found...))
		}
	}
}

// chooseTextSize waits for the choice to apply, since Fyne undoes a resize that comes while its theme changes.
func (d *desk) chooseTextSize(percent int) {
	d.t.Helper()
	name := fmt.Sprint(percent, " %")
	d.Tap(name)
	d.waitForSelected(name, true)
	d.Find(name)
}

func withEachTextSize(t *testing.T, test func(d *desk, percent int)) {
	t.Parallel()
	for _, percent := range []int{100, 200} {
		t.Run(fmt.Sprint(percent), func(t *testing.T) { test(newDesk(t), percent) })
	}
}

func TestDemoScreensFitEverySize(t *testing.T) {
	withEachTextSize(t, func(d *desk, percent int) {
		d.openDemo("--kiosk", "--size", "1440x900", "--screen", "settings")
		d.Find("Sign in")
		d.Type(demo.Passphrase + "\n")
		d.chooseTextSize(percent)
		d.fits("settings", "Blank the screen")
		d.Tap("Change passphrase")
		d.Tap("New passphrase")
		d.fits("passphrase", "Hide keyboard")
		d.Tap("Cancel")
		d.Tap("Help")
		d.fits("help", "Resume from anywhere")
		d.Tap("Search keys and commands")
		d.Spell("wifi j")
		d.Tap("archy system wifi join")
		d.fits("command", "A preview changes no setting")
		d.Key("Escape")
		d.Tap("Usage")
		d.fits("usage", "Codex has used 68 %")
		d.Find("Add an account")
		d.Screenshot("usage-end")
		d.Tap("Apps")
		d.fits("no-apps", "No apps yet")
		d.Tap("Work on Archipelago")
		d.fits("contribute", "Nothing is published")
		d.Tap("Cancel")
		d.Tap("Tablet")
		d.Tap("Turn on")
		d.fits("tablet", "No device yet")
		d.Tap("System")
		d.fits("system", "Sessions may not change")
		d.Tap("Setup")
		d.fits("setup", "3 of 12 steps done, 1 skipped")
		for step, text := range map[string]string{"Toolchains": "Python with uv", "Git identity": "Your name", "Network and access": "Addresses"} {
			d.Tap(step)
			d.fits(step, text)
			d.Tap("All steps")
		}
		d.Tap("Home")
		d.fits("home", "Resume “blog”")
		d.Tap("New session")
		d.fits("new", "Hide keyboard")
		d.Tap("Browse")
		d.fits("folders", "recipes")
		d.Key("Escape", "Escape")

		d.Tap("Sessions")
		d.fits("sessions", "4 live, 3 interrupted, 2 ended")
		d.Tap("More actions")
		d.fits("menu", "Record a transcript")
		d.Tap("End session")
		d.fits("end", "Something is still running")
		d.Tap("Cancel")

		d.Tap("Resume")
		d.Read("optimising images")
		d.fits("terminal", "Hide keyboard")
		d.Tap("Symbols")
		d.fits("symbols", "Accents")
		d.Tap("Accents")
		d.fits("accents", "€")
		d.Tap("Search")
		d.waitForFocus("Search history")
		d.Spell("dist")
		d.fits("search", "5 of 5")
		d.Tap("Close search")
		d.Tap("Hide keyboard")

		d.Tap("Lock")
		d.fits("locked", "Sign in")
		d.Tap("Sign in")
		d.Spell("no\n")
		d.fits("refused", "That is not the passphrase")
	})
}

func TestEmptyAndTroubledStatesFitEverySize(t *testing.T) {
	withEachTextSize(t, func(d *desk, percent int) {
		d.must(d.helper().SetComfort(d.t.Context(), wire.Comfort{TextPercent: percent}))
		d.open("--size", "1440x900")
		d.fits("first-home", "Open a terminal")
		d.Tap("Sessions")
		d.fits("no-sessions", "No sessions yet")
		d.Tap("Terminal")
		d.Read("$")
		d.Type("exit 3\n")
		d.fits("ended", "Exited with status 3")
		d.Tap("Sessions")
		testrig.Eventually(d.t, func() error {
			// The screen that is just opening would start it again.
			if d.home.Archy("helper", "stop"); !d.Look().Shows("was stopped") {
				return errors.New("the window has not noticed")
			}
			return nil
		})
		d.fits("stale", "may be out of date")
		d.Kill()

		// A helper that never answers has not said the text size either.
		if percent == 100 {
			d.must(syscall.Kill(d.helperPID(), syscall.SIGSTOP))
			d.open("--size", "1440x900")
			d.fits("loading", "Loading…")
			d.home.KillAll()
			database := paths.Resolve(d.home.ArchyHome).Database()
			d.must(errors.Join(os.RemoveAll(filepath.Dir(database)), os.MkdirAll(database, 0o700)))
			d.open("--size", "1440x900")
			d.fits("unreachable", "The helper cannot be reached")
		}
	})
}

func TestRefreshesMoveNeitherScrollFocusNorSelection(t *testing.T) {
	d := newDesk(t)
	for i := range 6 {
		d.create(wire.NewSession{Name: fmt.Sprint("job ", i), Program: []string{"bash", "-c", "echo pick me; while sleep 0.05; do printf '\\r%s' $((++n)); done"}})
	}
	refresh := func(name string) {
		d.must(d.helper().Rename(t.Context(), d.sessions()[0].ID, name))
		d.See(name)
	}
	d.open("--screen", "sessions", "--size", "800x480")
	d.See("6 live")
	for range 5 {
		d.arrow("Down")
	}
	held := func() string {
		view := d.Look()
		i := focused(view)
		return fmt.Sprint(pageOffset(view), view.Items[i].Name, view.Items[i].Bounds)
	}
	before := held()
	refresh("first change")
	d.See("% CPU")
	refresh("second change")
	if after := held(); after != before || pageOffset(d.Look()) == 0 {
		t.Errorf("scroll and focus were %s, and are %s", before, after)
	}

	// In a form the selected text stays selected, and so is replaced by what is typed.
	d.Tap("More actions")
	d.Tap("Rename…")
	refresh("third change")
	d.Type("kept\n")
	d.waitForSession("kept", inState(wire.Detached))

	d.Tap("Resume")
	screen := d.Read("pick me")
	d.click(screen.Cell(screen.Locate("pick")), 1, 2)
	refresh("fourth change")
	d.copies("pick")
}
