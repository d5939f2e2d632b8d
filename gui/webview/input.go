package webview

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/terminal/glide"
)

// gesture tells a finger that scrolls from one that only trembles as it taps.
type gesture struct {
	at      fyne.Position
	wander  float32
	panning bool
	// tapped is set from a tap until the page has answered it, so that the page cannot take the keyboard unasked.
	tapped bool
}

var keys = map[fyne.KeyName]string{
	fyne.KeyReturn:    "Enter",
	fyne.KeyEnter:     "Enter",
	fyne.KeyBackspace: "Backspace",
	fyne.KeyDelete:    "Delete",
	fyne.KeyTab:       "Tab",
	fyne.KeyHome:      "Home",
	fyne.KeyEnd:       "End",
	fyne.KeyLeft:      "ArrowLeft",
	fyne.KeyRight:     "ArrowRight",
	fyne.KeyUp:        "ArrowUp",
	fyne.KeyDown:      "ArrowDown",
}

func (v *View) sendAt(kind string, at fyne.Position, distance float32) {
	zoom := v.zoom()
	v.send(wire.ViewInput{
		Kind:     kind,
		X:        float64((at.X - v.picture.Position().X) / zoom),
		Y:        float64(at.Y / zoom),
		Distance: float64(distance / zoom),
	})
}

// Tapped implements fyne.Tappable.
func (v *View) Tapped(event *fyne.PointEvent) {
	if v.Picking {
		v.Picking = false
		v.awaitsReport = true
		v.sendAt("report-element", event.Position, 0)
		v.OnPicked()
		return
	}
	v.tapped = true
	v.stage.Focus(v)
	v.sendAt("tap", event.Position, 0)
}

// Dragged implements fyne.Draggable.
func (v *View) Dragged(event *fyne.DragEvent) {
	v.at = event.Position
	v.wander += event.Dragged.DY
	if max(v.wander, -v.wander) > glide.Slop {
		v.panning = true
	}
	if v.panning {
		v.sendAt("scroll", v.at, -v.wander)
		v.wander = 0
	}
}

// DragEnd implements fyne.Draggable.
func (v *View) DragEnd() {
	if !v.panning {
		v.Tapped(&fyne.PointEvent{Position: v.at})
	}
	v.panning = false
	v.wander = 0
}

// Scrolled implements fyne.Scrollable.
func (v *View) Scrolled(event *fyne.ScrollEvent) {
	v.sendAt("scroll", event.Position, -3*event.Scrolled.DY)
}

func (v *View) setEditing(editing bool) {
	if v.tapped && editing {
		v.stage.Keyboard.Follow(v)
		v.stage.Keyboard.Summon()
	} else if v.tapped {
		v.stage.Keyboard.Yield()
	}
	v.tapped = false
}

// FocusGained implements fyne.Focusable.
func (*View) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (*View) FocusLost() {}

// AcceptsTab implements fyne.Tabbable. Escape gives the keys back to the window.
func (*View) AcceptsTab() bool { return true }

// TypedRune implements fyne.Focusable.
func (v *View) TypedRune(r rune) { v.send(wire.ViewInput{Kind: "text", Text: string(r)}) }

// TypedKey implements fyne.Focusable.
func (v *View) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyEscape {
		fyne.CurrentApp().Driver().CanvasForObject(v).Unfocus()
	} else if name, known := keys[event.Name]; known {
		v.send(wire.ViewInput{Kind: "key", Text: name})
	}
}
