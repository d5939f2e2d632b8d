package terminal

import (
	"image"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/internal/display/surface"
	"archipelago-terminal/terminal/paint"
)

// The pause after a frame grows with the output that the frame took in: an
// echo is painted at once, and a flood leaves the processor to the parser.
const (
	echoBytes, echoPause   = 256, 0
	busyBytes, busyPause   = 32 << 10, 8 * time.Millisecond
	floodPause             = 45 * time.Millisecond
	synchronizedOutputWait = 200 * time.Millisecond // The longest that a program may hold a frame back.
)

// display paints the terminal on its own goroutine. Frames go straight to an X
// surface; Fyne draws them only under a dialog, or where there can be no surface.
type display struct {
	t       *Terminal
	wake    chan struct{}
	exposed atomic.Bool

	scene     scene
	picture   picture
	heldSince time.Time // When synchronized output first held a frame back.

	surface   *surface.Surface
	noSurface bool
	placed    placement

	frameMu      sync.Mutex // Guards frame, which Fyne reads from the UI goroutine.
	frame        paint.Frame
	rgba         *image.RGBA
	rasterWanted atomic.Bool
	rasterQueued atomic.Bool
}

func newDisplay(t *Terminal) *display { return &display{t: t, wake: make(chan struct{}, 1)} }

// request asks for a frame. Any goroutine may call it.
func (d *display) request() {
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

func (d *display) run() {
	due := time.NewTimer(time.Hour)
	due.Stop()
	for {
		select {
		case <-d.wake:
		case <-due.C:
		case <-d.t.closed:
			d.dropSurface()
			return
		}
		parsed := d.scene.parsed
		again, captured := d.capture(time.Now())
		if again > 0 {
			due.Reset(again)
		}
		if captured {
			d.show()
			time.Sleep(pauseAfter(d.scene.parsed - parsed))
		}
	}
}

func pauseAfter(bytes int) time.Duration {
	switch {
	case bytes <= echoBytes:
		return echoPause
	case bytes <= busyBytes:
		return busyPause
	default:
		return floodPause
	}
}

// capture copies what is to be shown, and says how soon that changes by itself.
func (d *display) capture(now time.Time) (again time.Duration, captured bool) {
	t := d.t
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.look.font == nil {
		return 0, false
	}
	if t.screen.Modes().Synchronized {
		if d.heldSince.IsZero() {
			d.heldSince = now
		}
		if left := synchronizedOutputWait - now.Sub(d.heldSince); left > 0 {
			return left, false
		}
		t.screen.EndSynchronized()
	}
	d.heldSince = time.Time{}
	t.noteCaretLine()
	return d.scene.capture(t, now), true
}

func (d *display) show() {
	place := d.scene.place
	if !place.shown {
		d.placeSurface(place)
		return
	}
	d.frameMu.Lock()
	if size := place.bounds.Size(); size != image.Pt(d.frame.Width, d.frame.Height) {
		d.frame = paint.Frame{Pix: d.allocate(place.window, size), Width: size.X, Height: size.Y}
	}
	changed := d.picture.paint(d.frame, &d.scene)
	d.frameMu.Unlock()

	moved := d.placeSurface(place)
	if d.exposed.Swap(false) || moved {
		changed = []image.Rectangle{{Max: place.bounds.Size()}}
	}
	if len(changed) == 0 {
		return
	}
	direct := d.surface != nil && !place.covered
	if direct {
		d.surface.Present(changed)
	}
	if wasWanted := d.rasterWanted.Swap(!direct); (wasWanted || !direct) && !d.rasterQueued.Swap(true) {
		fyne.Do(d.refreshRaster)
	}
}

// allocate returns a frame's pixels, shared with the X server where that can be.
func (d *display) allocate(window uintptr, size image.Point) []uint32 {
	if d.surface == nil && window != 0 && !d.noSurface {
		// Any failure here or below only costs speed: Fyne then draws the frame.
		d.surface, _ = surface.Open(window, func() {
			d.exposed.Store(true)
			d.request()
		})
	}
	if d.surface != nil {
		if pixels, err := d.surface.Allocate(size); err == nil {
			return pixels
		}
		d.surface.Close()
	}
	d.surface, d.noSurface = nil, true
	return make([]uint32, size.X*size.Y)
}

func (d *display) dropSurface() {
	d.frameMu.Lock()
	defer d.frameMu.Unlock()
	d.frame = paint.Frame{}
	if d.surface != nil {
		d.surface.Close()
	}
}

// placeSurface moves, shows or hides the surface, and reports whether anything changed.
func (d *display) placeSurface(place placement) bool {
	was := d.placed
	d.placed = place
	sameArea := place.bounds == was.bounds && slices.Equal(place.holes, was.holes)
	if sameArea && place.shown == was.shown && place.covered == was.covered {
		return false
	}
	switch {
	case d.surface == nil:
	case place.shown && !place.covered:
		d.surface.Place(place.bounds.Min, place.holes)
	default:
		d.surface.Hide()
	}
	return true
}

func (d *display) refreshRaster() {
	d.rasterQueued.Store(false)
	raster := d.t.raster
	raster.Hidden = !d.rasterWanted.Load()
	if raster.Hidden {
		d.rgba = nil
	}
	raster.Refresh()
	d.t.Refresh()
}

// image gives Fyne the frame in its own pixel format, on the UI goroutine.
func (d *display) image(_, _ int) image.Image {
	d.frameMu.Lock()
	defer d.frameMu.Unlock()
	if bounds := image.Rect(0, 0, d.frame.Width, d.frame.Height); d.rgba == nil || d.rgba.Rect != bounds {
		d.rgba = image.NewRGBA(bounds)
	}
	for i, pixel := range d.frame.Pix {
		*(*[4]byte)(d.rgba.Pix[i*4:]) = [4]byte{byte(pixel >> 16), byte(pixel >> 8), byte(pixel), 0xff}
	}
	return d.rgba
}
