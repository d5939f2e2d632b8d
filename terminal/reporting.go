package terminal

import (
	"image"

	"fyne.io/fyne/v2"

	"archipelago-terminal/terminal/input"
	"archipelago-terminal/terminal/screen"
)

// programHasPointer reports whether a program in view has asked for the pointer.
func (t *Terminal) programHasPointer() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stream != nil && t.screen.Modes().Mouse != screen.MouseOff && !t.review.frozen()
}

func (t *Terminal) reportMotion(button input.Button, at fyne.Position, mods input.Mods) {
	if cell := t.spotAt(at).cell; cell != t.pointer.cell {
		t.pointer.cell = cell
		t.report(input.Motion, button, cell, mods)
	}
}

func (t *Terminal) report(action input.Action, button input.Button, cell image.Point, mods input.Mods) {
	event := input.Mouse{Action: action, Button: button, X: cell.X, Y: cell.Y, Mods: mods}
	t.outbox.send(input.EncodeMouse(event, t.modes()))
}

func (t *Terminal) beginReporting(g *gesture) {
	g.kind, t.pointer.cell = reporting, t.spotAt(g.from).cell
	t.ClearSelection()
	t.report(input.Press, g.button, t.pointer.cell, g.mods)
}
