// Package guitest tests screens on Fyne's headless driver, with no X server, and has sample data
// for them. Each test runs in a synctest bubble: nothing is polled, and the clock is a fake one.
// The tests cannot run in parallel, because Fyne has one current app.
package guitest

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/inspector"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/internal/display/inspect"
)

// maxFrames is far more than any screen needs to come to rest.
const maxFrames = 50

// standInNames take the place of the node's and the session's name until those are known.
// Like the names, they may end in an ellipsis.
var standInNames = []string{"Archipelago", "Terminal"}

// textPercent is the text size that the tests are running at.
var textPercent = 100

// AtEachTextSize runs tests at the usual text size and at the largest.
func AtEachTextSize(t *testing.T, tests func(t *testing.T)) {
	for _, percent := range []int{100, 200} {
		textPercent = percent
		t.Run(fmt.Sprint("text", percent), tests)
	}
	textPercent = 100
}

// Window is an empty window, and the means to look at it and act on it.
type Window struct {
	fyne.Window
	Stage *kit.Stage
	T     *testing.T

	driver   *queuedDriver
	minSizes minSizes
}

// Run runs a subtest in a new window of the largest design size.
func Run(t *testing.T, name string, test func(*Window)) {
	t.Run(name, func(t *testing.T) {
		app := headlessApp()
		driver := &queuedDriver{Driver: app.Driver()}
		fyne.SetCurrentApp(kit.Still(queuedApp{app, driver}))
		kit.SetTextScale(float32(textPercent) / 100)

		synctest.Test(t, func(t *testing.T) {
			native := app.NewWindow(name)
			w := &Window{Window: native, Stage: kit.NewStage(native), T: t, driver: driver, minSizes: minSizes{}}
			t.Cleanup(w.close)
			w.SetPadded(false)
			w.SetContent(w.Stage.View)
			w.resize(inspect.DesignSizes[len(inspect.DesignSizes)-1])
			test(w)
		})
	})
}

// close lets unanswered requests time out, since a bubble must end with no goroutine left.
func (w *Window) close() {
	time.Sleep(time.Hour)
	for w.driver.runQueued() {
		synctest.Wait()
	}
	w.Close()
}

func (w *Window) resize(size image.Point) {
	w.Resize(fyne.NewSize(float32(size.X), float32(size.Y)))
}

// Settle returns when every answer that can arrive has been shown, and the layout is at rest.
func (w *Window) Settle() {
	w.T.Helper()
	for range maxFrames {
		synctest.Wait()
		ran := w.driver.runQueued()
		_, again := w.minSizes.frame(w.Stage.View)
		synctest.Wait()
		if !ran && !again && !w.driver.runQueued() {
			return
		}
	}
	w.T.Fatalf("the window still changes after %d frames", maxFrames)
}

// Look describes the window once it has settled.
func (w *Window) Look() inspect.Window {
	w.T.Helper()
	w.Settle()
	return inspector.Describe(w.Window, w.Stage)
}

// See fails the test unless each text is part of a label or a control's name.
func (w *Window) See(texts ...string) {
	w.T.Helper()
	view := w.Look()
	for _, text := range texts {
		if !view.Shows(text) {
			w.T.Errorf("%q is not shown among %q", text, view.Names())
		}
	}
}

// SeeNo is the opposite of See.
func (w *Window) SeeNo(texts ...string) {
	w.T.Helper()
	view := w.Look()
	for _, text := range texts {
		if view.Shows(text) {
			w.T.Errorf("%q is shown among %q", text, view.Names())
		}
	}
}

// Tap uses each named control in turn: it presses a button, and gives a field the keyboard.
// Of several with one name it takes the first, and it reaches none that a dialog covers.
func (w *Window) Tap(names ...string) {
	w.T.Helper()
	for _, name := range names {
		w.Settle()
		if !w.tap(name) {
			w.T.Fatalf("there is no control %q among %q", name, w.Look().Names())
		}
	}
	w.Settle()
}

func (w *Window) tap(name string) (found bool) {
	stage := w.Stage
	reachable := slices.Concat(kit.Locate(stage.Tip), kit.Locate(stage.Front()), kit.Locate(stage.Keyboard.View()))
	for _, located := range reachable {
		switch control := located.Object.(type) {
		case *kit.Button:
			if control.Name() == name && !control.IsDisabled() {
				control.Tap()
				return true
			}
		case *kit.Field:
			if control.PlaceHolder == name {
				w.Stage.Focus(control)
				return true
			}
		}
	}
	return false
}

// Type sends text to the control that has the keyboard.
func (w *Window) Type(text string) {
	w.T.Helper()
	for _, r := range text {
		w.Stage.Focused().TypedRune(r)
	}
	w.Settle()
}

// Escape presses that key, as if no control had the keyboard.
func (w *Window) Escape() {
	w.T.Helper()
	w.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: fyne.KeyEscape})
	w.Settle()
}

// Fits fails the test if, at any design size, something is too small to touch, cut off, or on top
// of something else. If ARCHY_SCREENSHOTS names a folder, it gets a picture of each size.
func (w *Window) Fits() {
	w.T.Helper()
	for _, size := range inspect.DesignSizes {
		w.resize(size)
		view := w.Look()
		for i, item := range view.Items {
			view.Items[i].Cut = item.Cut && !slices.Contains(standInNames, item.Name)
		}
		if faults := view.Faults(ownersText); faults != nil {
			w.T.Errorf("at %v:\n%v", size, errors.Join(faults...))
		}
		if dir := os.Getenv("ARCHY_SCREENSHOTS"); dir != "" {
			name := fmt.Sprintf("%s-%dx%d.png", strings.ReplaceAll(w.T.Name(), "/", "-"), size.X, size.Y)
			w.screenshot(filepath.Join(dir, name))
		}
	}
}

func (w *Window) screenshot(path string) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, w.Canvas().Capture()); err != nil {
		w.T.Fatal(err)
	}
	if err := os.WriteFile(path, picture.Bytes(), 0o600); err != nil {
		w.T.Fatal(err)
	}
}
