package kit

import (
	"cmp"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Fyne sizes an object without regard to its width, which wrapped text needs.
// These layouts give children a width and then ask for the height.
type (
	wrapper interface {
		naturalWidth() float32
		heightFor(width float32) float32
	}
	arranger interface {
		// arrange returns the height needed at a width, and the box of each object within height.
		arrange(objects []fyne.CanvasObject, size fyne.Size) (needed float32, boxes []box)
		naturalWidth(objects []fyne.CanvasObject) float32
	}
)

// Flowing is a widget of another package whose height depends on its width.
type Flowing interface {
	// NaturalWidth is the width at which nothing wraps.
	NaturalWidth() float32
	HeightFor(width float32) float32
}

type box struct {
	at   fyne.Position
	size fyne.Size
}

// HeightFor returns the height that an object needs at a width.
func HeightFor(object fyne.CanvasObject, width float32) float32 {
	if a, children := arrangementOf(object); a != nil {
		return a.heightFor(children, width)
	}
	if w, ok := object.(wrapper); ok {
		return w.heightFor(width)
	}
	if f, ok := object.(Flowing); ok {
		return f.HeightFor(width)
	}
	return object.MinSize().Height
}

// widthOf returns the width that an object would like. Unlike MinSize, it works out no heights.
func widthOf(object fyne.CanvasObject) float32 {
	if a, children := arrangementOf(object); a != nil {
		return a.widthOf(children)
	}
	if w, ok := object.(wrapper); ok {
		return w.naturalWidth()
	}
	if f, ok := object.(Flowing); ok {
		return f.NaturalWidth()
	}
	return object.MinSize().Width
}

func arrangementOf(object fyne.CanvasObject) (*arranged, []fyne.CanvasObject) {
	if c, ok := object.(*fyne.Container); ok {
		a, _ := c.Layout.(*arranged)
		return a, c.Objects
	}
	return nil, nil
}

// Fyne measures every object before every frame, and each measurement asks an object's children more
// than once. Nothing changes meanwhile, so answers are cached until the outermost measurement ends.
var measure struct{ depth, serial int }

func beginMeasure() {
	measure.depth++
	if measure.depth == 1 {
		measure.serial++
	}
}

func endMeasure() { measure.depth-- }

func (a *arranged) widthOf(objects []fyne.CanvasObject) float32 {
	beginMeasure()
	defer endMeasure()
	if a.measured != measure.serial {
		a.measured, a.natural = measure.serial, a.naturalWidth(visible(objects))
	}
	return a.natural
}

func (a *arranged) heightFor(objects []fyne.CanvasObject, width float32) float32 {
	beginMeasure()
	defer endMeasure()
	needed, _ := a.arrange(visible(objects), fyne.NewSize(width, 0))
	return needed
}

// arranged adapts an arranger to Fyne.
type arranged struct {
	arranger
	width    float32
	natural  float32
	measured int // The measure that found natural.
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
	beginMeasure()
	defer endMeasure()
	natural := a.widthOf(objects)
	return fyne.NewSize(natural, a.heightFor(objects, cmp.Or(a.width, natural)))
}

func visible(objects []fyne.CanvasObject) []fyne.CanvasObject {
	hidden := func(object fyne.CanvasObject) bool { return !object.Visible() }
	if !slices.ContainsFunc(objects, hidden) {
		return objects
	}
	return slices.DeleteFunc(slices.Clone(objects), hidden)
}

// place rounds the position to whole units, so that text and hairlines stay sharp.
func place(object fyne.CanvasObject, at fyne.Position, size fyne.Size) {
	at = fyne.NewPos(round(at.X), round(at.Y))
	if at != object.Position() {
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
		stage.requestFrame() // Fyne ignores the refresh of an object that it has never drawn.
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

// AtLeast has a minimum size of size, whatever the object's own is, and gives the object all of its
// room.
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

// Under gives body all the room below a bar.
func Under(bar, body fyne.CanvasObject) *fyne.Container {
	return Custom(func(size fyne.Size) {
		height := HeightFor(bar, size.Width)
		Place(bar, 0, 0, size.Width, height)
		Place(body, 0, height, size.Width, size.Height-height)
	}, bar, body)
}
