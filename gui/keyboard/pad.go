package keyboard

import (
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/terminal/glide"
	"archipelago-terminal/terminal/input"
)

const (
	repeatTime = 50 * time.Millisecond
	// reach is how far outside a key a finger may land on it, or roll without giving it up.
	reach = 44
	// A finger that slides this far along Space begins to move the caret, by one character for each step.
	slideFrom, caretStep = 20, 12
)

// pad lies over the keys and takes the pointer for all of them. So a touch beside a key goes to the
// nearest one, and a key stays pressed when a quick finger rolls onto its neighbour.
type pad struct {
	widget.BaseWidget
	keyboard *Keyboard
	touch    *touch
}

// touch is one finger, from landing to lifting. Its positions are in the window.
type touch struct {
	*keycap
	landed  fyne.Position
	spent   bool    // The key will not act when the finger lifts.
	slid    int     // How many characters the caret has been moved.
	choices *bubble // What a long press has offered.
}

func newPad(k *Keyboard) *pad {
	p := &pad{keyboard: k}
	p.ExtendBaseWidget(p)
	return p
}

func (p *pad) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(kit.Stack()) }

// distance is from a position in the window to the nearest point of a key.
func (p *pad) distance(c *keycap, at fyne.Position) float64 {
	from := p.keyboard.corner(c)
	to := from.Add(c.button.Size())
	// The far edges belong to the next key.
	across := max(from.X-at.X, at.X-to.X+1, 0)
	down := max(from.Y-at.Y, at.Y-to.Y+1, 0)
	return math.Hypot(float64(across), float64(down))
}

// nearest returns nil if no key is within reach.
func (p *pad) nearest(at fyne.Position) (nearest *keycap) {
	least := float64(reach)
	for _, c := range p.keyboard.caps() {
		if distance := p.distance(c, at); distance < least {
			nearest, least = c, distance
		}
	}
	return nearest
}

// MouseDown implements desktop.Mouseable. Modifiers and keys that repeat act now, and the others on release.
func (p *pad) MouseDown(event *desktop.MouseEvent) {
	k := p.keyboard
	c := p.nearest(event.AbsolutePosition)
	if c == nil || event.Button != desktop.MouseButtonPrimary {
		return
	}
	p.abandon()
	t := &touch{keycap: c, landed: event.AbsolutePosition}
	p.touch = t
	c.button.SetSunk(true)
	k.stage.HideTip()

	held := func() bool { return p.touch == t }
	switch {
	case c.modifier != 0:
		t.spent = true
		k.act(c.key)
		kit.AfterHold(held, func() { k.lock(c.modifier) })
	case c.repeats:
		t.spent = true
		k.act(c.key)
		kit.AfterHold(held, func() { p.repeat(t) })
	case isCharacter(c.name):
		if !k.takesSecret() {
			k.showBubble(c, []string{c.name})
		}
		if len(c.held) > 0 {
			kit.AfterHold(held, func() { t.choices = k.showBubble(c, c.held) })
		}
	}
}

func (p *pad) repeat(t *touch) {
	if p.touch == t {
		p.keyboard.act(t.key)
		kit.After(repeatTime, func() { p.repeat(t) })
	}
}

// Dragged implements fyne.Draggable.
func (p *pad) Dragged(event *fyne.DragEvent) {
	t := p.touch
	if t == nil {
		return
	}
	at := event.AbsolutePosition
	across := at.X - t.landed.X
	switch {
	case t.name == keySpace:
		p.slideCaret(t, across)
	case t.choices != nil && max(across, -across) > glide.Slop:
		t.choices.chooseAt(at.X)
	case t.choices == nil && p.distance(t.keycap, at) > reach:
		p.abandon()
	}
}

func (p *pad) slideCaret(t *touch, across float32) {
	if !t.spent && max(across, -across) < slideFrom {
		return
	}
	t.spent = true
	wanted := int(across / caretStep)
	for ; t.slid < wanted; t.slid++ {
		p.keyboard.send(input.Key{Name: input.Right})
	}
	for ; t.slid > wanted; t.slid-- {
		p.keyboard.send(input.Key{Name: input.Left})
	}
}

// DragEnd implements fyne.Draggable. MouseUp ends every touch.
func (p *pad) DragEnd() {}

// MouseUp implements desktop.Mouseable.
func (p *pad) MouseUp(*desktop.MouseEvent) {
	kit.EndFieldPress()
	t := p.touch
	p.abandon()
	switch {
	case t == nil || t.spent:
	case t.choices != nil:
		p.keyboard.act(p.keyboard.keyNamed(t.choices.chosen()))
	default:
		p.keyboard.act(t.key)
	}
}

// abandon ends any touch, and types nothing.
func (p *pad) abandon() {
	if p.touch != nil {
		p.touch.button.SetSunk(false)
		p.keyboard.stage.HideTip()
		p.touch = nil
	}
}
