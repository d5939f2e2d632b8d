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
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"github.com/go-gl/glfw/v3.3/glfw"

	"archipelago-terminal/terminal"
)

// SetContent gives a window its content, and paints that from the first frame on.
// Where memory cannot be shared with the display, the work goes back to Fyne.
//
// showAtOnce paints a rectangle's new colours into the last frame, since Fyne's next may be 16 ms away.
func SetContent(window fyne.Window, content fyne.CanvasObject) (showAtOnce func(*canvas.Rectangle)) {
	t := &takeover{window: window}
	window.SetContent(container.New(t, content))
	return func(rectangle *canvas.Rectangle) {
		if t.painter != nil {
			t.painter.showAtOnce(rectangle)
		}
	}
}

// takeover is a layout that installs our painter. Fyne makes its own when it shows the window, and
// measures the content between that and the first frame.
type takeover struct {
	window  fyne.Window
	painter *painter // It is nil until it is installed.
}

func (t *takeover) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

func (t *takeover) MinSize(objects []fyne.CanvasObject) fyne.Size {
	if t.painter == nil {
		t.painter = install(t.window)
	}
	return objects[0].MinSize()
}

// install returns nil while the window has no painter to replace.
func install(window fyne.Window) *painter {
	// These two methods are exported, but the painter's interface is internal and so cannot be named.
	holder := reflect.ValueOf(window.Canvas())
	original := holder.MethodByName("Painter").Call(nil)[0]
	if original.IsNil() {
		return nil
	}
	setPainter := func(p reflect.Value) { holder.MethodByName("SetPainter").Call([]reflect.Value{p}) }
	giveBack := func() {
		setPainter(original)
		window.Content().Refresh()
	}
	ours := &painter{
		canvas:    window.Canvas(),
		presenter: startPresenter(terminal.NativeWindow(window), func() { fyne.Do(giveBack) }),
		original:  original.Interface().(interface{ Clear() }),
	}
	setPainter(reflect.ValueOf(ours))
	return ours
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

func (p *painter) showAtOnce(rectangle *canvas.Rectangle) {
	p.finish()
	if changed := p.recoloured(rectangle); changed != nil {
		p.presenter.show(changed)
	}
}

// Capture paints the last frame afresh.
func (p *painter) Capture(fyne.Canvas) image.Image {
	picture := newBitmap(image.Rectangle{Max: p.scene.size})
	p.scene.paint(picture, picture.bounds)
	return picture.image()
}
