package e2e

import (
	"errors"
	"fmt"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/demo"
	"archipelago-terminal/internal/display/inspect"
)

// ownersText are parts of the names and paths in these tests. Only such text may end in an ellipsis.
var ownersText = []string{
	"/", "@", ", #", "blog", "notes", "node logs", "recipes", "photo import", "relay upgrade", "backup", "migration",
	"A long name",
}

// fits waits for text, and checks the state that shows it at every size of the design. It is for
// states that need the real services. The tests of gui and dashboards check the rest, far faster.
func (d *desk) fits(state, text string) {
	d.t.Helper()
	d.See(text)
	for _, size := range inspect.DesignSizes {
		d.Resize(size)
		// Fyne finishes a layout over a frame or two.
		d.Wait(func(view inspect.Window) error {
			if faults := view.Faults(ownersText); faults != nil {
				return fmt.Errorf("%s at %v:\n%w", state, size, errors.Join(faults...))
			}
			return nil
		})
		d.Screenshot(fmt.Sprintf("%s-%dx%d", state, size.X, size.Y))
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

func TestTheDemoShowsItsWorkAndTakesALargerTextSize(t *testing.T) {
	d := newDesk(t)
	d.openDemo("--kiosk", "--size", "1440x900", "--screen", "sessions")
	d.Find("Sign in")
	d.Type(demo.Passphrase + "\n")
	d.See("7 live, 3 interrupted, 2 ended")
	d.Tap("Usage")
	d.See("Codex has used 68 %")
	d.Tap("Settings")
	d.Tap("Setup")
	d.See(" of 12 steps done, 1 skipped")

	d.Tap("Runs")
	d.See("Engineering awaits your decision")
	d.Tap("Add the tides of other harbours, with a way to choose one and remember it between visits")
	d.Tap("Answer…")
	d.See("In turn: demo")
	d.Type("this coast\n")
	d.See("Landed on main")

	d.Tap("Home")
	d.See("npm install sharp")
	d.Tap("By aisle")
	d.SeeNo("By aisle")
	d.Tap("Open")
	d.Tap("Allow")
	d.fits("chat", "Each post now has")

	d.Tap("Settings")
	d.chooseTextSize(200)
	d.fits("settings", "Blank the screen")
}

func TestRefreshesMoveNeitherScrollFocusNorSelection(t *testing.T) {
	d := newDesk(t)
	const ticker = "echo pick me; while sleep 0.05; do printf '\\r%s' $((++n)); done"
	for i := range 6 {
		d.create(wire.NewSession{Name: fmt.Sprint("job ", i), Program: []string{"bash", "-c", ticker}})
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
