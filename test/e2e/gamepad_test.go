package e2e

import (
	"image"
	"slices"
	"testing"

	"archipelago-terminal/internal/display/inspect"
)

func focused(view inspect.Window) int {
	return slices.IndexFunc(view.Items, func(item inspect.Item) bool { return item.Focused })
}

// arrow presses a key, and returns once the window has taken it.
func (d *desk) arrow(key string) {
	d.Key(key)
	d.Look()
}

// steer moves the focus to a control with the arrow keys alone, as a person would: along whichever axis is further off.
func (d *desk) steer(name string) {
	d.t.Helper()
	d.Find(name)
	var visited []image.Rectangle
	for range 40 {
		view := d.Look()
		if view.Focus() == name {
			return
		}
		key := "Down"
		if i := focused(view); i >= 0 {
			from, to := view.Items[i].Bounds, view.Control(name).Bounds
			sideways := to.Min.Y < from.Max.Y && from.Min.Y < to.Max.Y || slices.Contains(visited, from)
			visited = append(visited, from)
			switch {
			case sideways && to.Min.X > from.Min.X:
				key = "Right"
			case sideways && to.Min.X < from.Min.X:
				key = "Left"
			case to.Min.Y < from.Min.Y:
				key = "Up"
			}
		}
		d.arrow(key)
	}
	d.t.Fatalf("the arrows do not lead to %q, but to %q", name, d.Look().Focus())
}

func (d *desk) choose(names ...string) {
	d.t.Helper()
	for _, name := range names {
		d.steer(name)
		d.Key("Return")
	}
}

func TestArrowsEnterAndEscapeAloneSignInAndReachTheControls(t *testing.T) {
	d := newDesk(t)
	d.openKiosk()
	d.must(d.home.Owner().SetPassphrase(t.Context(), "assassas"))
	d.choose("Sign in", "a", "s", "s", "a", "s", "s", "a", "s")
	d.Screenshot("ring")
	d.choose("Enter", "New session", "Browse", "Parent folder")
	d.Key("Escape")
	d.waitForFocus("Browse")
	d.Key("Escape")
	d.choose("Settings", "Deutsch", "5 min")
	d.waitForSelected("Deutsch", true)
	d.waitForSelected("5 min", true)
	d.Key("Escape")
	d.choose("Lock")
	d.Find("Sign in")
}
