package kit

import (
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// ShiftHeld reports whether Shift is down, during a key event.
func ShiftHeld() bool {
	driver, ok := fyne.CurrentApp().Driver().(desktop.Driver)
	return ok && driver.CurrentKeyModifiers()&fyne.KeyModifierShift != 0
}

// Focus focuses a control, and scrolls it into view.
func (s *Stage) Focus(control fyne.Focusable) {
	if l := Find(s.View, control); l != nil {
		s.window.Canvas().Focus(control)
		s.Reveal(l.Object)
	}
}

// Reveal scrolls an object into view.
func (s *Stage) Reveal(object fyne.CanvasObject) {
	if found := Find(s.View, object); found != nil {
		// Fyne would not lay out a change until the next frame, and the object's position is needed
		// now.
		for _, ancestor := range found.Ancestors {
			relayout(ancestor.Object)
		}
	}
	l := Find(s.View, object)
	if l == nil {
		return
	}
	for _, ancestor := range l.Ancestors {
		if scroller, ok := ancestor.Object.(*Scroller); ok {
			scroller.reveal(l.At.Y-ancestor.At.Y, l.End().Y-ancestor.At.Y)
		}
	}
}

// Focused returns the control that has the focus, or nil.
func (s *Stage) Focused() fyne.Focusable { return s.window.Canvas().Focused() }

// controls returns the buttons and fields that the keyboard can reach, and the index of the focused
// one, or -1.
func (s *Stage) controls() (controls []*Located, focused int) {
	controls = slices.DeleteFunc(slices.Concat(Locate(s.Front()), Locate(s.Keyboard.View())), func(l *Located) bool {
		button, isButton := l.Object.(*Button)
		_, isField := l.Object.(*Field)
		return !isField && (!isButton || button.disabled)
	})
	hasFocus := func(l *Located) bool { return l.Object.(fyne.Focusable) == s.Focused() }
	return controls, slices.IndexFunc(controls, hasFocus)
}

func (s *Stage) typedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeyEscape:
		s.escape()
	case fyne.KeyTab, fyne.KeyUp, fyne.KeyDown, fyne.KeyLeft, fyne.KeyRight:
		s.moveFocus(event.Name)
	case fyne.KeyPageUp, fyne.KeyPageDown:
		s.turnPage(event.Name)
	case fyne.KeyReturn, fyne.KeyEnter:
		s.typedRune('\r')
	}
}

func (s *Stage) typedRune(r rune) {
	if len(s.layers) == 0 && s.OnRune != nil {
		s.OnRune(r)
	}
}

// returnChord moves the focus out of the terminal. Anywhere else, it acts as Escape.
var returnChord = &desktop.CustomShortcut{
	KeyName:  fyne.KeySpace,
	Modifier: fyne.KeyModifierControl | fyne.KeyModifierShift,
}

func (s *Stage) typedShortcut(shortcut fyne.Shortcut) (used bool) {
	used = shortcut.ShortcutName() == returnChord.ShortcutName()
	if used {
		s.escape()
	}
	return used
}

func (s *Stage) escape() {
	if Find(s.Keyboard.View(), s.Focused()) != nil {
		s.Keyboard.Yield()
	} else if len(s.layers) > 0 {
		s.layers[len(s.layers)-1].Close()
	} else if s.OnEscape != nil {
		s.OnEscape()
	}
}

func (s *Stage) moveFocus(key fyne.KeyName) {
	controls, from := s.controls()
	if len(controls) == 0 || from < 0 && s.readOn(controls, key) {
		return
	}
	to := (from + 1) % len(controls)
	switch {
	case key == fyne.KeyTab && ShiftHeld():
		to = (max(from, 0) + len(controls) - 1) % len(controls)
	case key != fyne.KeyTab && from >= 0:
		to = nearest(controls, from, key)
		if s.scrollTowards(controls[from], controls[to], key) {
			return
		}
	}
	s.Focus(controls[to].Object.(fyne.Focusable))
}

// scrollTowards lets Up and Down reach text that lies beyond a page's last control.
func (s *Stage) scrollTowards(from, to *Located, key fyne.KeyName) bool {
	step := map[fyne.KeyName]float32{fyne.KeyUp: -2 * Sizes.Target, fyne.KeyDown: 2 * Sizes.Target}[key]
	for _, l := range Locate(s.Front()) {
		scroller, ok := l.Object.(*Scroller)
		inside := func(control *Located) bool {
			return slices.ContainsFunc(control.Ancestors, func(a *Located) bool { return a.Object == l.Object })
		}
		if ok && (from == to || inside(from) && !inside(to)) {
			before := scroller.offset
			scroller.ScrollTo(before + step)
			return scroller.offset != before
		}
	}
	return false
}

// nearest returns the control that an arrow key leads to, or from if there is none that way.
func nearest(controls []*Located, from int, key fyne.KeyName) int {
	best, lowest := from, float32(math.Inf(1))
	a := controls[from]
	for i, b := range controls {
		// These are the gaps from a to b in each direction. One is negative where b is not that way.
		right := b.At.X - a.End().X
		left := a.At.X - b.End().X
		below := b.At.Y - a.End().Y
		above := a.At.Y - b.End().Y

		var ahead float32
		switch key {
		case fyne.KeyRight:
			ahead = right
		case fyne.KeyLeft:
			ahead = left
		case fyne.KeyDown:
			ahead = below
		case fyne.KeyUp:
			ahead = above
		}

		aside := max(below, above, 0)
		drift := b.At.Y - a.At.Y
		if key == fyne.KeyUp || key == fyne.KeyDown {
			aside = max(right, left, 0) / 8 // The next row comes first, wherever its controls are.
			drift = b.At.X - a.At.X
			if region(a) != region(b) {
				ahead += 1e4 * float32(math.Copysign(1, float64(ahead+1)))
			}
		}
		if cost := ahead + 3*aside + max(drift, -drift)/100; i != from && ahead >= -1 && cost < lowest {
			best, lowest = i, cost
		}
	}
	return best
}

// region is the scroller that holds a control, if any. Up and Down stay inside one while they can.
func region(l *Located) fyne.CanvasObject {
	for _, ancestor := range slices.Backward(l.Ancestors) {
		if _, ok := ancestor.Object.(*Scroller); ok {
			return ancestor.Object
		}
	}
	return nil
}

func relayout(object fyne.CanvasObject) {
	switch o := object.(type) {
	case *fyne.Container:
		o.Layout.Layout(o.Objects, o.Size())
	case *Scroller:
		scrollerRenderer{o}.Layout(o.Size())
	}
}
