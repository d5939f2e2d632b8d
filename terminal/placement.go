package terminal

import (
	"image"
	"image/color"
	"reflect"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver"
)

// The margin around the cells, in units.
const marginX, marginY = 10, 8

// resizeDelay spares programs a redraw for every pixel of a dragged window edge.
const resizeDelay = 40 * time.Millisecond

// placement is where the terminal is in its window, in pixels.
type placement struct {
	window  uintptr // The X window; 0 where there is none.
	bounds  image.Rectangle
	margin  image.Point
	scale   float32
	holes   []image.Rectangle // Where floating controls show through.
	shown   bool
	covered bool // A dialog or menu is up, so Fyne has to draw the terminal beneath it.
}

// Float names controls that are laid over the terminal, which leaves room for those that are visible.
func (t *Terminal) Float(controls ...fyne.CanvasObject) {
	t.floating = append(t.floating, controls...)
}

// SetCovered says whether a dialog or menu lies over the terminal.
func (t *Terminal) SetCovered(covered bool) { t.covered = covered }

// Hide implements fyne.CanvasObject. The terminal draws past Fyne, so hiding
// only one of its parents is not enough.
func (t *Terminal) Hide() {
	t.BaseWidget.Hide()
	t.change(func() { t.place.shown = false })
}

// CreateRenderer implements fyne.Widget.
func (t *Terminal) CreateRenderer() fyne.WidgetRenderer {
	probe := &frameProbe{Rectangle: canvas.Rectangle{FillColor: color.Transparent}}
	probe.beforeFrame = func() {
		// Fyne can place only what it has measured, and it comes to the probe before the terminal and its controls.
		t.follow(probe)
		if slices.ContainsFunc(t.floating, unplaced) {
			fyne.Do(func() { t.follow(probe) })
		}
	}
	return &renderer{t: t, objects: []fyne.CanvasObject{probe, t.raster}}
}

func unplaced(object fyne.CanvasObject) bool {
	return object.Visible() && fyne.CurrentApp().Driver().CanvasForObject(object) == nil
}

// frameProbe gives the notice of a coming frame that Fyne lacks: it measures
// every visible object once before it paints.
type frameProbe struct {
	canvas.Rectangle
	beforeFrame func()
}

func (p *frameProbe) MinSize() fyne.Size {
	p.beforeFrame()
	return fyne.Size{}
}

type renderer struct {
	t       *Terminal
	objects []fyne.CanvasObject
}

func (r *renderer) Layout(size fyne.Size)        { r.t.raster.Resize(size) }
func (r *renderer) MinSize() fyne.Size           { return fyne.NewSize(120, 48) }
func (r *renderer) Objects() []fyne.CanvasObject { return r.objects }
func (r *renderer) Refresh()                     { canvas.Refresh(r.t) }
func (r *renderer) Destroy()                     {}

// follow brings the painter's idea of place, scale and font up to date with the window.
func (t *Terminal) follow(corner fyne.CanvasObject) {
	c := t.window.Canvas()
	place := placement{
		window:  NativeWindow(t.window),
		bounds:  t.pixelBounds(corner, t.Size()),
		margin:  image.Pt(c.PixelCoordinateForPosition(fyne.NewPos(marginX, marginY))),
		scale:   c.Scale(),
		shown:   t.Visible(),
		covered: t.covered || c.Overlays().Top() != nil,
	}
	if place.bounds.Empty() {
		return
	}
	for _, control := range t.floating {
		if control.Visible() && !unplaced(control) {
			place.holes = append(place.holes, t.pixelBounds(control, control.Size()).Sub(place.bounds.Min))
		}
	}
	font := t.fontFor(c.Scale())
	// A dimmed screen is painted whole whenever the painter wakes. Where Fyne draws it, as under a
	// dialog, that asks for another frame, which would wake the painter again without end.
	if t.dimmed && font == t.look.font && reflect.DeepEqual(place, t.place) {
		return
	}
	first := t.look.font == nil
	regrid := font != t.look.font || place.bounds.Size() != t.place.bounds.Size()
	t.change(func() { t.place, t.look.font = place, font })

	switch {
	case first:
		t.start()
	case regrid:
		t.resizing.Reset(resizeDelay)
	}
}

func (t *Terminal) start() {
	t.fitGrid()
	t.resizing = time.AfterFunc(resizeDelay, t.fitGrid)
	call(t.events.Ready)
}

// fitGrid gives the screen model, and the program, as many cells as there is room for.
func (t *Terminal) fitGrid() {
	t.change(func() {
		cell := t.cellSize()
		room := t.place.bounds.Size().Sub(t.place.margin.Mul(2))
		grid := image.Pt(max(room.X/cell.X, 2), max(room.Y/cell.Y, 1))
		t.screen.SetCellSize(cell.X, cell.Y)
		if grid != image.Pt(t.screen.Size()) {
			t.screen.Resize(grid.X, grid.Y)
			t.resizeConnection()
			t.inOrder(t.reviewAfterResize)
		}
	})
}

// cellSize is in pixels. The caller holds t.mu, or is the UI goroutine.
func (t *Terminal) cellSize() image.Point {
	if t.look.font == nil {
		return image.Pt(1, 1)
	}
	return image.Pt(t.look.font.CellSize())
}

func (t *Terminal) pixelBounds(corner fyne.CanvasObject, size fyne.Size) image.Rectangle {
	c := t.window.Canvas()
	at := fyne.CurrentApp().Driver().AbsolutePositionForObject(corner)
	return image.Rectangle{
		Min: image.Pt(c.PixelCoordinateForPosition(at)),
		Max: image.Pt(c.PixelCoordinateForPosition(at.Add(size))),
	}
}

// NativeWindow returns a window's id on the X server, or 0.
func NativeWindow(window fyne.Window) (handle uintptr) {
	if native, ok := window.(driver.NativeWindow); ok {
		native.RunNative(func(context any) {
			if x, ok := context.(driver.X11WindowContext); ok {
				handle = x.WindowHandle
			}
		})
	}
	return handle
}

// CellArea returns the pixels of the window that the cells cover.
func (t *Terminal) CellArea() image.Rectangle {
	cell, grid := t.cellSize(), t.GridSize()
	return image.Rect(0, 0, cell.X*grid.X, cell.Y*grid.Y).Add(t.place.bounds.Min).Add(t.place.margin)
}
