package kit

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Fyne sizes an object without regard to its width, which wrapped text needs.
// These layouts give children a width and then ask for the height.
type (
	wrapper  interface{ heightFor(width float32) float32 }
	arranger interface {
		// arrange returns the height needed at a width, and the box of each object within height.
		arrange(objects []fyne.CanvasObject, size fyne.Size) (needed float32, boxes []box)
		naturalWidth(objects []fyne.CanvasObject) float32
	}
)

type box struct {
	at   fyne.Position
	size fyne.Size
}

// HeightFor returns the height that an object needs at a width.
func HeightFor(object fyne.CanvasObject, width float32) float32 {
	if c, ok := object.(*fyne.Container); ok {
		if l, ok := c.Layout.(*arranged); ok {
			needed, _ := l.arrange(visible(c.Objects), fyne.NewSize(width, 0))
			return needed
		}
	}
	if w, ok := object.(wrapper); ok {
		return w.heightFor(width)
	}
	return object.MinSize().Height
}

// arranged adapts an arranger to Fyne.
type arranged struct {
	arranger
	width float32
}

func arrange(a arranger, objects ...fyne.CanvasObject) *fyne.Container {
	return &fyne.Container{Layout: &arranged{arranger: a}, Objects: objects}
}

func (a *arranged) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	a.width, objects = size.Width, visible(objects)
	_, boxes := a.arrange(objects, size)
	for i, b := range boxes {
		place(objects[i], b.at, b.size)
	}
}

// MinSize gives the height at the present width, so that Fyne lays out again when that changes.
func (a *arranged) MinSize(objects []fyne.CanvasObject) fyne.Size {
	objects = visible(objects)
	size := fyne.NewSize(a.naturalWidth(objects), 0)
	at := size
	if a.width > 0 {
		at.Width = a.width
	}
	size.Height, _ = a.arrange(objects, at)
	return size
}

func visible(objects []fyne.CanvasObject) []fyne.CanvasObject {
	shown := make([]fyne.CanvasObject, 0, len(objects))
	for _, object := range objects {
		if object.Visible() {
			shown = append(shown, object)
		}
	}
	return shown
}

// place keeps to whole units, where text and hairlines are sharp.
func place(object fyne.CanvasObject, at fyne.Position, size fyne.Size) {
	if at = fyne.NewPos(round(at.X), round(at.Y)); at != object.Position() {
		object.Move(at)
	}
	object.Resize(size)
}

// Place puts an object at x, y with a width and height.
func Place(object fyne.CanvasObject, x, y, width, height float32) {
	place(object, fyne.NewPos(x, y), fyne.NewSize(width, height))
}

func round(v float32) float32 { return float32(math.Round(float64(v))) }

// SetVisible shows or hides an object. No change costs no repaint.
func SetVisible(object fyne.CanvasObject, shown bool) {
	switch {
	case shown == object.Visible():
	case shown:
		object.Show()
		object.Refresh()
	default:
		object.Hide()
	}
}

// Custom makes a container that a function lays out. It asks for no room of its own.
func Custom(layout func(size fyne.Size), objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(customLayout(layout), objects...)
}

type customLayout func(fyne.Size)

func (l customLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (l customLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	if !size.IsZero() {
		l(size)
	}
}

// AtLeast gives an object all of its room, and asks for size whatever the object would like.
func AtLeast(size fyne.Size, object fyne.CanvasObject) *fyne.Container {
	return container.New(fill{size}, object)
}

// fill gives every object the whole size, hidden ones too.
type fill struct{ least fyne.Size }

func (f fill) MinSize([]fyne.CanvasObject) fyne.Size { return f.least }

func (fill) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	for _, object := range objects {
		object.Resize(size)
	}
}
