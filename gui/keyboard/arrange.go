package keyboard

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
)

const (
	widest        = 960 // Wider keys would only be further apart.
	tallFrom      = 700 // The height of a window that has room for digits and larger keys.
	tallKey       = 52
	margin        = 3
	fewestColumns = 6 // The bottom row.
	mostColumns   = 18
)

type placed struct {
	button *kit.Button
	name   string
}

// Fit implements kit.Keyboard.
func (k *Keyboard) Fit(window fyne.Size) float32 {
	if !k.view.Visible() {
		return 0
	}
	k.shape.columns = min(max(int((window.Width-2*margin)/kit.Sizes.Target), fewestColumns), mostColumns)
	k.shape.digits = window.Height >= tallFrom && k.shape.columns >= standardColumns
	k.shape.stripRows = 1
	if window.Height >= tallFrom && !k.shape.digits {
		k.shape.stripRows = 2
	}
	if k.shape != k.built {
		k.build()
	}
	height := kit.Sizes.Target
	if window.Height >= tallFrom {
		height = tallKey
	}
	return float32(len(k.rows))*height + 2*margin
}

func (k *Keyboard) build() {
	focused := kit.Find(k.view, k.stage.Focused()) != nil
	k.built = k.shape
	k.rows = nil
	k.view.Objects = []fyne.CanvasObject{k.glass, k.edge}
	add := func(names []string, characters map[string]*kit.Button) {
		var keys []placed
		for _, name := range names {
			made := k.buttons
			if isCharacter(name) {
				made = characters
			}
			if made[name] == nil {
				made[name] = k.newButton(name)
			}
			keys = append(keys, placed{made[name], name})
			k.view.Objects = append(k.view.Objects, made[name])
		}
		k.rows = append(k.rows, keys)
	}
	for _, names := range k.shape.stripKeys() {
		add(names, k.stripButtons)
	}
	for _, names := range k.shape.rows() {
		add(names, k.buttons)
	}
	k.showModifiers()
	k.view.Layout.Layout(nil, k.view.Size())
	// A gamepad that turns the page stays on the key that turns it back.
	if focused && kit.Find(k.view, k.stage.Focused()) == nil {
		k.stage.Focus(k.rows[len(k.rows)-1][0].button)
	}
}

// place gives characters the same width in all rows. The rest of a row goes to its Space key, or to
// its named keys if it has no Space.
func (k *Keyboard) place(size fyne.Size) {
	k.glass.Resize(size)
	kit.Place(k.edge, 0, 0, size.Width, 1)
	width := min(size.Width-2*margin, widest)
	height := (size.Height - 2*margin) / float32(len(k.rows))
	strip := len(k.built.stripKeys())
	columns := 0
	for _, keys := range k.rows[strip:] {
		columns = max(columns, len(keys))
	}
	for y, keys := range k.rows {
		widths := keyWidths(keys, width, columns)
		if y < strip {
			widths = keyWidths(keys, width, 0)
		}
		x := size.Width / 2
		for _, w := range widths {
			x -= w / 2
		}
		for i, key := range keys {
			left, right := float32(int(x)), float32(int(x+widths[i]+0.01))
			kit.Place(key.button, left, margin+float32(y)*height, max(right-left, kit.Sizes.Target), height)
			x += widths[i]
		}
	}
}

// keyWidths shares a row's width. With no columns given, all keys are alike.
func keyWidths(keys []placed, width float32, columns int) []float32 {
	unit := width / float32(max(columns, len(keys)))
	widths := make([]float32, len(keys))
	shares := make([]float32, len(keys))
	total := float32(0)
	for i, key := range keys {
		if key.name == keySpace {
			shares[i] = 6
		} else if !isCharacter(key.name) && key.name != keyHide {
			shares[i] = 1
		}
		total += shares[i]
	}
	for i := range keys {
		widths[i] = unit + (width-unit*float32(len(keys)))*shares[i]/max(total, 1)
	}
	return widths
}
