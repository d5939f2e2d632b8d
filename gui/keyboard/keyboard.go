// Package keyboard is the on-screen keyboard, with a strip of extra keys for the terminal. It types
// into whichever field or terminal last had the focus, and never takes the focus itself.
package keyboard

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/terminal/input"
)

// terminal is a target that takes any key.
type terminal interface{ Press(input.Key) }

// Keyboard implements kit.Keyboard.
type Keyboard struct {
	// Automatic makes it come up whenever text can be typed, until a physical keyboard is used.
	Automatic bool

	stage  *kit.Stage
	target fyne.Focusable
	away   bool // The owner has put it away, or has other keys.

	shape, built    shape
	view            *fyne.Container
	glass, edge     *canvas.Rectangle
	rows            [][]placed
	named           map[string]key
	buttons         map[string]*kit.Button // Of all pages, made when first shown. The strip's symbols have their own.
	stripButtons    map[string]*kit.Button
	latched, locked input.Mods
}

// New docks a keyboard on a stage, hidden.
func New(stage *kit.Stage) *Keyboard {
	k := &Keyboard{
		stage: stage, glass: canvas.NewRectangle(kit.Colors.Bar), edge: kit.Divider(),
		named: namedKeys(), buttons: map[string]*kit.Button{}, stripButtons: map[string]*kit.Button{},
	}
	k.view = kit.Custom(k.place)
	k.view.Hide()
	stage.Keyboard = k
	return k
}

// SetLayout chooses among Layouts.
func (k *Keyboard) SetLayout(id string) {
	if id != k.shape.layout {
		k.shape.layout = id
		k.stage.Arrange()
	}
}

// Toggle brings the keyboard up, or puts it away.
func (k *Keyboard) Toggle() {
	k.away = k.view.Visible()
	k.show(!k.away)
}

// Dismiss puts the keyboard away, to make room for something that must be read. A tap on text brings it back.
func (k *Keyboard) Dismiss() {
	if k.view.Visible() {
		k.show(false)
	}
}

// View implements kit.Keyboard.
func (k *Keyboard) View() fyne.CanvasObject { return k.view }

// Follow implements kit.Keyboard.
func (k *Keyboard) Follow(target fyne.Focusable) {
	if target != k.target {
		k.target = target
		k.shape.page = letters
		_, k.shape.strip = target.(terminal)
		k.Release()
		k.show(k.view.Visible() || k.Automatic && !k.away)
	}
}

// Release implements kit.Keyboard.
func (k *Keyboard) Release() {
	if k.latched != 0 {
		k.latched, k.locked = 0, 0
		k.showModifiers()
	}
}

// Summon implements kit.Keyboard.
func (k *Keyboard) Summon() {
	if k.Automatic {
		k.away = false
		k.show(true)
	}
}

// Yield implements kit.Keyboard.
func (k *Keyboard) Yield() {
	if k.view.Visible() {
		k.away = true
		k.show(false)
	}
}

// Review implements kit.Keyboard. It stays under a terminal's menu, since leaving would resize the terminal.
func (k *Keyboard) Review() {
	within := k.stage.Front()
	if k.shape.strip {
		within = k.stage.View
	}
	if k.target != nil && kit.Find(within, k.target) == nil {
		k.target = nil
		k.show(false)
	}
}

// Reset forgets that the owner put the keyboard away, as for the next person at a locked screen.
func (k *Keyboard) Reset() { k.away = false }

func (k *Keyboard) show(shown bool) {
	if !shown {
		k.Release() // A modifier that cannot be seen would be forgotten.
	}
	if !shown && kit.Find(k.view, k.stage.Focused()) != nil {
		defer k.stage.Focus(k.target)
	}
	kit.SetVisible(k.view, shown && k.target != nil)
	k.stage.Arrange()
}
