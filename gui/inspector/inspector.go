// Package inspector reads what a window shows. Only tests, and the build that they drive, use it.
package inspector

import (
	"image"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/terminal"
)

// Describe lists the visible controls and text. It must run on the UI goroutine.
func Describe(window fyne.Window, stage *kit.Stage) inspect.Window {
	canvas := window.Canvas()
	all := kit.Locate(stage.View)
	whole := bounds(canvas, all[0])
	view := inspect.Window{Title: window.Title(), Size: whole.Size(), Scale: canvas.Scale()}
	view.Coasting = kit.Coasting()

	index := map[*kit.Located]int{}
	for _, located := range all {
		focusable, _ := located.Object.(fyne.Focusable)
		focused := focusable != nil && focusable == canvas.Focused()
		if widget, isTerminal := located.Object.(*terminal.Terminal); isTerminal {
			view.Terminal = &inspect.Terminal{
				Text:    widget.Text(),
				Grid:    widget.GridSize(),
				Bounds:  bounds(canvas, located),
				Cells:   widget.CellArea(),
				Focused: focused,
			}
			continue
		}
		if located.Object == stage.Toast && stage.ToastTakesTaps() {
			view.Toast = bounds(canvas, located)
		}
		item, listed := itemOf(located.Object)
		if !listed {
			continue
		}
		item.Bounds = bounds(canvas, located)
		item.View = whole
		item.Focused = focused

		for _, ancestor := range located.Ancestors {
			if ancestor.Object == stage.Front() || ancestor.Object == stage.Keyboard.View() {
				item.Front = true
			}
			if ancestor.Object == stage.Tip && item.Kind == inspect.Button {
				item.Front = true
			}
			if i, listed := index[ancestor]; listed {
				item.Within = append(item.Within, i)
			}
			if _, scrolls := ancestor.Object.(*kit.Scroller); scrolls {
				item.View = item.View.Intersect(bounds(canvas, ancestor))
				item.Nested = item.Scrolls
				item.Scrolls = true
			}
		}
		index[located] = len(view.Items)
		view.Items = append(view.Items, item)
	}
	return view
}

// itemOf describes an object apart from its place. Containers and decoration are not listed.
func itemOf(object fyne.CanvasObject) (item inspect.Item, listed bool) {
	switch o := object.(type) {
	case *kit.Button:
		item = inspect.Item{Kind: inspect.Button, Name: o.Name(), Disabled: o.IsDisabled(), Selected: o.IsSelected()}
		item.Character = o.IsCharacter()
		return item, true
	case *kit.Field:
		return inspect.Item{Kind: inspect.Field, Name: o.PlaceHolder, Value: o.Text}, true
	case *kit.Label:
		return inspect.Item{Kind: inspect.Label, Name: o.Text(), Cut: !o.Fits()}, true
	case *rich.Text:
		return inspect.Item{Kind: inspect.Label, Name: o.String()}, true
	case *kit.Scroller:
		return inspect.Item{Kind: inspect.Scroller, Offset: o.Offset()}, true
	}
	return inspect.Item{}, false
}

func bounds(canvas fyne.Canvas, located *kit.Located) image.Rectangle {
	return image.Rectangle{
		Min: image.Pt(canvas.PixelCoordinateForPosition(located.At)),
		Max: image.Pt(canvas.PixelCoordinateForPosition(located.End())),
	}
}
