// Package render draws a Fyne window on the processor, in place of Fyne's OpenGL painter.
//
// Without a GPU, OpenGL runs a shader for every pixel of every object, and Fyne repaints the whole
// window for any change. Here Fyne still lays out and walks its objects, but each frame becomes a
// scene: a list of shapes. Only the tiles in which that differs from the last scene are painted, and
// they reach the screen through shared memory.
package render

import (
	"image"
	"reflect"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"github.com/go-gl/glfw/v3.3/glfw"

	"archipelago-terminal/terminal"
)

// SetContent gives a window its content, and paints that from the first frame on.
// Where memory cannot be shared with the display, the work goes back to Fyne.
func SetContent(window fyne.Window, content fyne.CanvasObject) {
	window.SetContent(container.New(&takeover{window: window}, content))
}

// takeover is a layout that installs our painter. Fyne makes its own when it shows the window, and
// measures the content between that and the first frame.
type takeover struct {
	window fyne.Window
	done   bool
}

func (t *takeover) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

func (t *takeover) MinSize(objects []fyne.CanvasObject) fyne.Size {
	if !t.done {
		t.done = install(t.window)
	}
	return objects[0].MinSize()
}

// install reports false while the window has no painter to replace.
func install(window fyne.Window) bool {
	// These two methods are exported, but the painter's interface is internal and so cannot be named.
	canvas := reflect.ValueOf(window.Canvas())
	original := canvas.MethodByName("Painter").Call(nil)[0]
	if original.IsNil() {
		return false
	}
	setPainter := func(p reflect.Value) { canvas.MethodByName("SetPainter").Call([]reflect.Value{p}) }
	giveBack := func() {
		setPainter(original)
		window.Content().Refresh()
	}
	setPainter(reflect.ValueOf(&painter{
		canvas:    window.Canvas(),
		presenter: startPresenter(terminal.NativeWindow(window), func() { fyne.Do(giveBack) }),
		original:  original.Interface().(interface{ Clear() }),
	}))
	return true
}

// painter implements Fyne's painter. Fyne calls it on the UI goroutine.
type painter struct {
	recorder
	canvas    fyne.Canvas
	presenter *presenter
	original  interface{ Clear() } // It is nil after the first frame.
	size      image.Point
	recording bool
}

func (p *painter) Init()                           {}
func (p *painter) SetFrameBufferScale(float32)     {} // It is always 1 on X.
func (p *painter) SetOutputSize(width, height int) { p.size = image.Pt(width, height) }

// Clear begins a frame.
func (p *painter) Clear() {
	if p.original != nil {
		// Fyne goes on swapping its own buffer, which our surface hides. That must not wait for the monitor.
		glfw.SwapInterval(0)
		p.original.Clear()
		p.original = nil
	}
	p.finish()
	p.begin(p.size, p.canvas.Scale(), theme.Color(theme.ColorNameBackground))
	p.recording = true
	// Fyne does not say when a frame ends, but it runs queued functions only between frames.
	go fyne.Do(p.finish)
}

func (p *painter) finish() {
	if p.recording {
		p.recording = false
		p.presenter.show(p.end())
	}
}

// Capture paints the last frame afresh.
func (p *painter) Capture(fyne.Canvas) image.Image {
	picture := newBitmap(image.Rectangle{Max: p.scene.size})
	p.scene.paint(picture, picture.bounds)
	return picture.image()
}
