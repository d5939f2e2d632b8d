package kit

import (
	"slices"

	"fyne.io/fyne/v2"
)

// parent is a widget that holds other objects.
type parent interface{ children() []fyne.CanvasObject }

// Located is a visible object and its place in the window.
type Located struct {
	Object fyne.CanvasObject
	At     fyne.Position
	// Ancestors are the objects that hold it, outermost first.
	Ancestors []*Located
}

// Locate returns every visible object from root down, in painting order.
func Locate(root fyne.CanvasObject) (found []*Located) {
	var walk func(object fyne.CanvasObject, origin fyne.Position, ancestors []*Located)
	walk = func(object fyne.CanvasObject, origin fyne.Position, ancestors []*Located) {
		if !object.Visible() {
			return
		}
		here := &Located{object, origin.Add(object.Position()), ancestors}
		found = append(found, here)
		var children []fyne.CanvasObject
		switch o := object.(type) {
		case *fyne.Container:
			children = o.Objects
		case parent:
			children = o.children()
		}
		ancestors = append(slices.Clip(ancestors), here)
		for _, child := range children {
			walk(child, here.At, ancestors)
		}
	}
	walk(root, fyne.Position{}, nil)
	return found
}

// End is the object's bottom right corner.
func (l *Located) End() fyne.Position { return l.At.Add(l.Object.Size()) }

// Find returns where an object is, or nil if it is not visible from root down.
func Find(root fyne.CanvasObject, object any) *Located {
	for _, l := range Locate(root) {
		if l.Object == object {
			return l
		}
	}
	return nil
}
