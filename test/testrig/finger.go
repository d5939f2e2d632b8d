package testrig

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"unicode"

	"archipelago-terminal/internal/display/inspect"
)

// Find waits for the first usable control of that name to come to rest, swiping to it if need be,
// and returns its middle.
func (w *Window) Find(name string) image.Point {
	w.t.Helper()
	var last image.Rectangle
	w.Wait(func(view inspect.Window) error {
		item := view.Control(name)
		if item == nil {
			return fmt.Errorf("there is no control %q", name)
		}
		moving := item.Bounds != last
		last = item.Bounds
		if moving {
			return fmt.Errorf("%q is still moving", name)
		}
		if from, down, hidden := item.Reach(); hidden {
			w.Pan(from, down)
			return fmt.Errorf("%q is out of view", name)
		}
		return nil
	})
	return inspect.Middle(last)
}

// Pan drags a finger down by some pixels, and rests it before lifting, so that nothing is flung.
func (w *Window) Pan(from image.Point, down int) {
	w.t.Helper()
	w.Run("xdotool", "mousemove", from.X, from.Y, "mousedown", 1, "mousemove", from.X, from.Y+down/2,
		"mousemove", from.X, from.Y+down, "sleep", 0.15, "mouseup", 1)
}

// Tap touches the control of that name, and returns once the window has taken the touch.
func (w *Window) Tap(name string) {
	w.t.Helper()
	Eventually(w.t, func() error {
		w.Find(name)
		return w.TouchWhere(func(view inspect.Window) (image.Point, error) {
			item := view.Control(name)
			if item == nil {
				return image.Point{}, fmt.Errorf("the control %q has gone", name)
			}
			if _, _, hidden := item.Reach(); hidden {
				return image.Point{}, fmt.Errorf("%q has moved out of view", name)
			}
			return inspect.Middle(item.Bounds), nil
		})
	})
}

// TouchWhere touches the point that aim chooses, unless that returns an error. The window stands still
// from the view that aim gets until the touch, so nothing can move under the finger.
func (w *Window) TouchWhere(aim func(inspect.Window) (image.Point, error)) error {
	w.t.Helper()
	conn, view, err := describeAt(w.socket + inspect.PauseSuffix)
	if err != nil {
		return err
	}
	defer conn.Close()
	at, err := aim(view)
	switch {
	case err != nil:
		return err
	case view.Coasting:
		return errors.New("a list is still coasting")
	case at.In(view.Toast):
		return errors.New("a message is in the way")
	}

	w.Touch(at)
	// Neither failure matters: the touch may have closed the window.
	_ = conn.CloseWrite()
	_, _ = io.Copy(io.Discard, conn)
	return nil
}

// Spell types text by touching the on-screen keyboard's keys, turning its pages as needed.
func (w *Window) Spell(text string) {
	w.t.Helper()
	for _, r := range text {
		name := cmp.Or(map[rune]string{' ': "Space", '\n': "Enter"}[r], string(r))
		if unicode.IsUpper(r) {
			w.Tap("Shift")
		}
		for turns := 0; !w.Look().Offers(name); turns++ {
			if turns > 3 {
				w.t.Fatalf("no page of the keyboard has %q", name)
			}
			pages, view := []string{"Symbols", "Accents", "Letters"}, w.Look()
			page := pages[max(slices.IndexFunc(pages, view.Offers), 0)]
			w.Tap(page)
			w.SeeNo(page)
		}
		w.Tap(name)
	}
}
