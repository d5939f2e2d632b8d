//go:build inspect

package gui

import (
	"encoding/json"
	"image"
	"net"
	"os"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/internal/inspect"
	"archipelago-terminal/terminal"
)

// serveInspection lets a test read the window. It gives away the screen's
// contents, which is why no released program has it.
func serveInspection(window fyne.Window, stage *kit.Stage) {
	_ = os.Remove(os.Getenv(inspect.SocketVariable)) // A window that was killed left it.
	listener, err := net.Listen("unix", os.Getenv(inspect.SocketVariable))
	if err != nil {
		panic(err)
	}
	whenStarted(func() {
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				var view inspect.Window
				fyne.DoAndWait(func() { view = describe(window, stage) })
				_ = json.NewEncoder(conn).Encode(view) // The test reports a missing answer.
				conn.Close()
			}
		}()
	})
}

func describe(window fyne.Window, stage *kit.Stage) inspect.Window {
	c := window.Canvas()
	bounds := func(l *kit.Located) image.Rectangle {
		return image.Rectangle{Min: image.Pt(c.PixelCoordinateForPosition(l.At)), Max: image.Pt(c.PixelCoordinateForPosition(l.End()))}
	}
	all := kit.Locate(stage.View)
	view := inspect.Window{Title: window.Title(), Size: bounds(all[0]).Size(), Scale: c.Scale()}
	index := map[*kit.Located]int{}
	for _, l := range all {
		focusable, _ := l.Object.(fyne.Focusable)
		item := inspect.Item{Bounds: bounds(l), View: bounds(all[0]), Focused: focusable != nil && focusable == c.Focused()}
		switch o := l.Object.(type) {
		case *kit.Button:
			item.Kind, item.Name, item.Disabled, item.Selected = inspect.Button, o.Name(), o.IsDisabled(), o.IsSelected()
		case *kit.Field:
			item.Kind, item.Name, item.Value = inspect.Field, o.PlaceHolder, o.Text
		case *kit.Label:
			item.Kind, item.Name, item.Cut = inspect.Label, o.Text(), !o.Fits()
		case *kit.Scroller:
			item.Kind, item.Offset = inspect.Scroller, o.Offset()
		case *terminal.Terminal:
			view.Terminal = &inspect.Terminal{Text: o.Text(), Grid: o.GridSize(), Bounds: item.Bounds, Cells: o.CellArea(), Focused: item.Focused}
			continue
		default:
			continue
		}
		for _, ancestor := range l.Ancestors {
			item.Front = item.Front || ancestor.Object == stage.Front() || ancestor.Object == stage.Keyboard.View()
			if i, listed := index[ancestor]; listed {
				item.Within = append(item.Within, i)
			}
			if _, scrolls := ancestor.Object.(*kit.Scroller); scrolls {
				item.View, item.Scrolls = item.View.Intersect(bounds(ancestor)), true
			}
		}
		index[l] = len(view.Items)
		view.Items = append(view.Items, item)
	}
	return view
}
