package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// Meter is a bar that shows how much of something is used.
type Meter struct {
	View *fyne.Container
	bar  *canvas.Rectangle
	used float32
}

// NewMeter makes a meter with no reading, which draws no fill.
func NewMeter() *Meter {
	const height = 6
	track := &canvas.Rectangle{FillColor: Colors.Hover, CornerRadius: height / 2}
	track.SetMinSize(fyne.NewSquareSize(height))
	m := &Meter{bar: &canvas.Rectangle{CornerRadius: height / 2}}
	m.View = Stack(track, Custom(func(size fyne.Size) {
		Place(m.bar, 0, 0, max(round(size.Width*m.used), height), height)
	}, m.bar))
	return m
}

// SetProgress shows how much of a task is done, from 0 to 1. Unlike Set, it does not change colour as
// the bar fills.
func (m *Meter) SetProgress(done float32) {
	m.used = done
	m.bar.FillColor = Colors.Accent
	if done == 0 {
		m.bar.FillColor = nil
	}
	m.View.Refresh()
}

// Set gives the meter a reading from 0 to 1.
func (m *Meter) Set(used float32) {
	used = round(used*100) / 100
	if used == m.used && m.bar.FillColor != nil {
		return
	}
	m.used = used
	m.bar.FillColor = Colors.Success
	if used >= 0.9 {
		m.bar.FillColor = Colors.Error
	} else if used >= 0.75 {
		m.bar.FillColor = Colors.Accent
	}
	m.View.Refresh()
}

// Toggle is a labelled switch; its whole row can be tapped.
type Toggle struct {
	View        *Button
	track, knob *canvas.Rectangle
	slider      *fyne.Container
}

// NewToggle makes a switch that is off. A tap asks for the other state, which Set then shows.
func NewToggle(label, detail string, onChange func(on bool)) *Toggle {
	t := &Toggle{
		track: &canvas.Rectangle{FillColor: Colors.Border, CornerRadius: 12},
		knob:  &canvas.Rectangle{FillColor: Colors.Title, CornerRadius: 8},
	}
	t.track.SetMinSize(fyne.NewSize(40, 24))
	t.slider = Stack(t.track)
	words := Column(2, NewParagraph(label, Control), NewParagraph(detail, Caption))
	t.View = NewTile(label, Quiet, Pad(12, 8, Row(16, Grow(words), t.slider)), func() { onChange(!t.View.on) })
	t.slider.Add(Custom(func(fyne.Size) {
		x := float32(4)
		if t.View.on {
			x = 20
		}
		Place(t.knob, x, 4, 16, 16)
	}, t.knob))
	return t
}

// Set shows the switch as on or off.
func (t *Toggle) Set(on bool) {
	if on == t.View.on {
		return
	}
	t.View.on = on
	t.track.FillColor = Colors.Border
	if on {
		t.track.FillColor = Colors.Toggle
	}
	t.slider.Refresh()
}
