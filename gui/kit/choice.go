package kit

import "fyne.io/fyne/v2"

// Option is one of a Choice's values, with its name.
type Option[T comparable] struct {
	Name  string
	Value T
}

// Choice is a row of buttons of which one is chosen. It wraps where the row does not fit.
type Choice[T comparable] struct {
	View    *fyne.Container
	buttons map[T]*Button
}

// NewChoice makes a choice with none chosen. A tap only reports the value. Call Set to show it as
// chosen.
func NewChoice[T comparable](choose func(T), options ...Option[T]) *Choice[T] {
	c := &Choice[T]{View: Grid(8, 0), buttons: map[T]*Button{}}
	for _, option := range options {
		c.buttons[option.Value] = newFaced(option.Name, NoIcon, Standard, Control, func() { choose(option.Value) },
			func(_, label fyne.CanvasObject) fyne.CanvasObject { return Pad(4, 8, Centre(label)) })
		c.View.Add(c.buttons[option.Value])
	}
	return c
}

// Set shows a value as the chosen one.
func (c *Choice[T]) Set(chosen T) {
	for value, button := range c.buttons {
		button.SetSelected(value == chosen)
	}
}
