package guitest

import (
	"runtime/debug"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"archipelago-terminal/gui/kit"
)

// headlessApp is made once, since each new app parses its fonts again.
var headlessApp = sync.OnceValue(func() fyne.App {
	debug.SetGCPercent(400) // Fyne's text shaping makes so much garbage that collecting it slows the tests.
	app := test.NewApp()
	app.Settings().SetTheme(kit.Theme{})
	return app
})

type queuedApp struct {
	fyne.App
	driver *queuedDriver
}

func (a queuedApp) Driver() fyne.Driver { return a.driver }

// queuedDriver makes the test's goroutine the UI goroutine. Fyne's headless driver alone would
// run each fyne.Do at once, on the goroutine that called it, and so race with the test.
type queuedDriver struct {
	fyne.Driver
	mu    sync.Mutex
	queue []func()
}

func (d *queuedDriver) DoFromGoroutine(do func(), wait bool) {
	done := make(chan struct{})
	d.mu.Lock()
	d.queue = append(d.queue, func() {
		defer close(done)
		do()
	})
	d.mu.Unlock()
	if wait {
		<-done
	}
}

type styledText struct {
	text   string
	size   float32
	style  fyne.TextStyle
	source fyne.Resource
}

type measuredText struct {
	size     fyne.Size
	baseline float32
}

// measuredTexts outlives Fyne's own cache, which each change of text size empties.
// Measuring the same texts again would be most of the tests' work.
var measuredTexts = map[styledText]measuredText{}

func (d *queuedDriver) RenderedTextSize(
	text string, size float32, style fyne.TextStyle, source fyne.Resource,
) (fyne.Size, float32) {
	key := styledText{text, size, style, source}
	measured, known := measuredTexts[key]
	if !known {
		measured.size, measured.baseline = d.Driver.RenderedTextSize(text, size, style, source)
		measuredTexts[key] = measured
	}
	return measured.size, measured.baseline
}

// runQueued reports whether there was anything to run.
func (d *queuedDriver) runQueued() bool {
	d.mu.Lock()
	queue := d.queue
	d.queue = nil
	d.mu.Unlock()

	for _, do := range queue {
		do()
	}
	return len(queue) > 0
}

// minSizes holds each object's least size at the last frame.
type minSizes map[fyne.CanvasObject]fyne.Size

// frame does what the real driver does before it paints, and the headless one leaves out: it
// measures each visible object, and lays out the parent of any whose least size has changed.
// It reports whether the object's own size changed, and whether another frame is needed.
func (known minSizes) frame(object fyne.CanvasObject) (resized, again bool) {
	children, layOut := contents(object)
	stale := false
	for _, child := range children {
		if child.Visible() {
			childResized, childAgain := known.frame(child)
			stale = stale || childResized
			again = again || childAgain
		}
	}
	if stale {
		layOut(object.Size())
		// A chart makes new children at each layout, and would otherwise never come to rest.
		if now, _ := contents(object); !slices.Equal(now, children) {
			again = false
		}
	}

	size := object.MinSize()
	resized = size != known[object]
	known[object] = size
	return resized, again || resized
}

// contents returns an object's children, and the function that places them.
func contents(object fyne.CanvasObject) ([]fyne.CanvasObject, func(fyne.Size)) {
	switch o := object.(type) {
	case *fyne.Container:
		return o.Objects, func(size fyne.Size) {
			if o.Layout != nil {
				o.Layout.Layout(o.Objects, size)
			}
		}
	case fyne.Widget:
		renderer := test.WidgetRenderer(o)
		return renderer.Objects(), renderer.Layout
	}
	return nil, nil
}
