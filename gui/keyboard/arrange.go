package keyboard

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/gui/kit"
)

const (
	widest    = 960  // Wider keys would only be further apart.
	widestBar = 1280 // Of the row that the strip shares with the suggestions.
	tallFrom  = 700  // The height of a window that has room for digits and larger keys.
	tallKey   = 52
	margin    = 3 // Above and below.
	// From this width, the strip and the suggestions share a row, and the strip takes this part of it.
	sharedFrom, stripShare = 720, 0.56
	// From this width, a tall window has a row of digits. Below it, that room goes to a second strip.
	digitsFrom = 440
)

// keycap is a key at its place on a page.
type keycap struct {
	key
	spec
	button *kit.Button
	corner *canvas.Text // What a long press types. It is nil if there is no such thing.
}

// capPlace tells keycaps apart, since a character can be on several rows of one page.
type capPlace struct {
	row       int
	name, top string
}

// Fit implements kit.Keyboard. The height depends on the window and the target, never on the page.
func (k *Keyboard) Fit(window fyne.Size) float32 {
	if !k.view.Visible() {
		return 0
	}
	_, isTerminal := k.target.(terminal)
	tall := window.Height >= tallFrom
	k.shape.digits = tall && window.Width >= digitsFrom
	k.shared = isTerminal && k.suggestions.source != nil && window.Width >= sharedFrom
	k.shape.stripColumns = int(k.stripWidth(window.Width) / kit.Sizes.Target)
	switch {
	case !isTerminal:
		k.shape.stripRows = 0
	case tall && !k.shape.digits:
		k.shape.stripRows = 2
	default:
		k.shape.stripRows = 1
	}
	if k.shape != k.built {
		k.build()
	}
	k.keyHeight = kit.Sizes.Target
	if tall {
		k.keyHeight = tallKey
	}
	k.place(fyne.NewSize(window.Width, k.height()))
	return k.height()
}

func (k *Keyboard) height() float32 {
	barRows := len(k.strip)
	if k.suggestions.source != nil && !k.shared {
		barRows++
	}
	return float32(barRows)*kit.Sizes.Target + float32(len(k.rows))*k.keyHeight + 2*margin
}

func (k *Keyboard) stripWidth(window float32) float32 {
	if k.shared {
		return min(window, widestBar) * stripShare
	}
	return min(window, widest)
}

func (k *Keyboard) build() {
	focused := kit.Find(k.view, k.stage.Focused()) != nil
	k.built = k.shape
	k.strip = k.capsFor(k.shape.stripKeys(), -k.shape.stripRows)
	k.rows = k.capsFor(k.shape.rows(), 0)

	k.view.Objects = []fyne.CanvasObject{k.glass, k.edge}
	for _, c := range k.caps() {
		k.view.Objects = append(k.view.Objects, c.button)
		if c.corner != nil {
			k.view.Objects = append(k.view.Objects, c.corner)
		}
	}
	k.view.Objects = append(k.view.Objects, k.pad, k.suggestions.view)
	k.showModifiers()
	// A gamepad that turns the page stays on the key that turns it back.
	if focused && kit.Find(k.view, k.stage.Focused()) == nil {
		k.stage.Focus(k.rows[len(k.rows)-1][0].button)
	}
}

func (k *Keyboard) caps() []*keycap { return slices.Concat(slices.Concat(k.strip, k.rows)...) }

func (k *Keyboard) capsFor(rows [][]spec, firstRow int) [][]*keycap {
	caps := make([][]*keycap, len(rows))
	for y, specs := range rows {
		for _, s := range specs {
			at := capPlace{row: firstRow + y, name: s.name}
			if len(s.held) > 0 {
				at.top = s.held[0]
			}
			if k.made[at] == nil {
				k.made[at] = k.newCap(s)
			}
			caps[y] = append(caps[y], k.made[at])
		}
	}
	return caps
}

func (k *Keyboard) newCap(s spec) *keycap {
	c := &keycap{key: k.keyNamed(s.name), spec: s}
	kind := kit.Function
	if c.sends.Rune != 0 && c.sends.Mods == 0 {
		kind = kit.Key
	}
	c.button = kit.NewKey(s.name, cmp.Or(c.face, s.name), c.icon, kind)
	c.button.OnTap = func() { k.act(c.key) }
	if len(s.held) > 0 {
		c.corner = kit.Corner.Draw(s.held[0])
	}
	return c
}

func (k *Keyboard) place(size fyne.Size) {
	k.glass.Resize(size)
	k.pad.Resize(size)
	kit.Place(k.edge, 0, 0, size.Width, 1)
	width := min(size.Width, widest)
	left := (size.Width - width) / 2
	top := float32(margin)

	stripLeft := left
	stripWidth := k.stripWidth(size.Width)
	switch {
	case k.shared:
		bar := min(size.Width, widestBar)
		stripLeft = (size.Width - bar) / 2
		kit.Place(k.suggestions.view, stripLeft+stripWidth, top, bar-stripWidth, kit.Sizes.Target)
	case k.suggestions.source != nil:
		kit.Place(k.suggestions.view, left, top, width, kit.Sizes.Target)
		top += kit.Sizes.Target
	}
	for _, caps := range k.strip {
		widths := slices.Repeat([]float32{stripWidth / float32(len(caps))}, len(caps))
		placeRow(caps, widths, fyne.NewPos(stripLeft, top), kit.Sizes.Target)
		top += kit.Sizes.Target
	}

	columns := 0
	for _, caps := range k.rows {
		columns = max(columns, len(caps))
	}
	for _, caps := range k.rows {
		widths := keyWidths(caps, width, width/float32(columns))
		placeRow(caps, widths, fyne.NewPos(left+(width-sum(widths))/2, top), k.keyHeight)
		top += k.keyHeight
	}
}

// placeRow lays keys edge to edge, on whole units.
func placeRow(caps []*keycap, widths []float32, at fyne.Position, height float32) {
	const rounding = 0.01
	for i, c := range caps {
		left := float32(int(at.X + rounding))
		at.X += widths[i]
		right := float32(int(at.X + rounding))
		kit.Place(c.button, left, at.Y, right-left, height)
		if c.corner != nil {
			size := c.corner.MinSize()
			kit.Place(c.corner, right-size.Width-5, at.Y+3, size.Width, size.Height)
		}
	}
}

// keyWidths gives each character the usual width, or less if the row's other keys would then be too small
// to touch. What is left goes to Space, or to those keys if the row has no Space.
func keyWidths(caps []*keycap, width, usual float32) []float32 {
	var characters, others float32
	for _, c := range caps {
		if isCharacter(c.name) {
			characters++
		} else {
			others++
		}
	}
	character := min(usual, (width-others*kit.Sizes.Target)/characters)
	other := (width - characters*character) / max(others, 1)
	space := slices.IndexFunc(caps, func(c *keycap) bool { return c.name == keySpace })
	if space >= 0 {
		other = max(kit.Sizes.Target, 1.1*usual)
	}

	widths := make([]float32, len(caps))
	for i, c := range caps {
		widths[i] = other
		if isCharacter(c.name) {
			widths[i] = character
		}
	}
	if space >= 0 {
		widths[space] += width - sum(widths)
	}
	return widths
}

func sum(values []float32) (total float32) {
	for _, value := range values {
		total += value
	}
	return total
}
