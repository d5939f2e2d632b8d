package terminal

import (
	"image"
	"math"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/terminal/input"
	"archipelago-terminal/terminal/screen"
)

const (
	notchUnits = 25 // What Fyne reports for one notch of the wheel.
	notchRows  = 3
)

// scrolling says what the current glide acts on.
type scrolling struct {
	cell     image.Point
	local    bool // Shift is held: history scrolls, whatever the program wants.
	reported bool // The program has already been sent this as wheel reports.
}

// Scrolled implements fyne.Scrollable.
func (t *Terminal) Scrolled(event *fyne.ScrollEvent) {
	mods := currentModifiers()
	target := scrolling{cell: t.spotAt(event.AbsolutePosition).cell, local: mods&input.Shift != 0}
	up, left := event.Scrolled.DY/notchUnits, event.Scrolled.DX/notchUnits
	if target.local {
		up += left // Fyne turns a shifted wheel sideways.
	}
	target.reported = !target.local && t.programHasPointer()
	if target.reported {
		t.reportWheel(int(up), input.WheelUp, input.WheelDown, target.cell, mods)
		t.reportWheel(int(left), input.WheelLeft, input.WheelRight, target.cell, mods)
	}
	t.glideRows(target, up*notchRows)
}

// scrollPages scrolls the active pane's history back, keeping one row in view.
func (t *Terminal) scrollPages(pages float32) {
	t.inOrder(func() {
		rows := max(t.paneAt(activePane).Rows-1, 1)
		fyne.Do(func() { t.glideRows(scrolling{cell: activePane, local: true}, pages*float32(rows)) })
	})
}

func (t *Terminal) glideRows(target scrolling, rows float32) {
	t.pointer.scrolling = target
	t.pointer.glide.Push(rows * float32(t.cellSize().Y) / t.window.Canvas().Scale())
}

// glideBy scrolls back by some units.
func (t *Terminal) glideBy(units float32) bool {
	target, pixels := t.pointer.scrolling, float64(units*t.window.Canvas().Scale())
	meantFor := t.currentStream()
	t.inOrder(func() {
		if t.currentStream() == meantFor {
			t.scroll(target, pixels)
		}
	})
	return true
}

func (t *Terminal) scroll(target scrolling, pixels float64) {
	if !t.review.frozen() {
		pane := t.paneAt(target.cell)
		if pane.Active && !target.local && (pane.Alternate || t.programHasPointer()) {
			t.scrollProgram(pane, target, pixels)
			return
		}
		if pixels <= 0 || !t.openReview(target.cell) {
			return
		}
	}
	t.edit(func(r *review, rowHeight int) {
		// Rounding must not leave the view a sliver away from live output.
		r.scrollTo(r.back+pixels, rowHeight)
		if pixels < 0 && r.back < 1 {
			r.back = 0
		}
	})
}

// scrollProgram turns a scroll into wheel reports, or into arrow keys for a
// pager or an editor that has not asked for the pointer.
func (t *Terminal) scrollProgram(pane wire.Pane, target scrolling, pixels float64) {
	if target.reported {
		return
	}
	t.mu.Lock()
	step, modes := float64(t.cellSize().Y), t.screen.Modes()
	t.mu.Unlock()
	if modes.Mouse != screen.MouseOff && !pane.Agent {
		step *= notchRows
	}
	t.reviewer.remainder += pixels
	steps := int(math.Round(t.reviewer.remainder / step))
	t.reviewer.remainder -= float64(steps) * step
	if modes.Mouse != screen.MouseOff {
		t.reportWheel(steps, input.WheelUp, input.WheelDown, target.cell, 0)
		return
	}
	if !pane.ScrollsByArrows {
		return
	}
	key := input.Key{Name: input.Up}
	if steps < 0 {
		key.Name, steps = input.Down, -steps
	}
	for range steps {
		t.outbox.send(input.Encode(key, modes))
	}
}

func (t *Terminal) reportWheel(notches int, positive, negative input.Button, cell image.Point, mods input.Mods) {
	button := positive
	if notches < 0 {
		button, notches = negative, -notches
	}
	for range notches {
		t.report(input.Press, button, cell, mods)
	}
}
