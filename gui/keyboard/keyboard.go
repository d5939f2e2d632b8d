// Package keyboard is the on-screen keyboard, with suggestions, and a strip of extra keys for the
// terminal. It types into whichever field or terminal last had the focus, and never takes the focus itself.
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
	// Automatic makes it come up when text is tapped, and for a field that it leaves in full view.
	Automatic bool
	// SourceFor, if set, returns where a target's suggestions come from, or nil for none.
	SourceFor func(target fyne.Focusable) Source

	stage  *kit.Stage
	target fyne.Focusable
	away   bool // The owner has put it away, or has other keys.

	shape, built shape
	shared       bool // The strip and the suggestions are in one row.
	keyHeight    float32

	view        *fyne.Container
	glass, edge *canvas.Rectangle
	pad         *pad
	suggestions *suggestions
	strip, rows [][]*keycap
	named       map[string]key
	made        map[capPlace]*keycap // Of all pages, made when first shown.

	latched, locked input.Mods
}

// New docks a keyboard on a stage, hidden.
func New(stage *kit.Stage) *Keyboard {
	k := &Keyboard{
		stage: stage,
		built: shape{page: -1},
		glass: canvas.NewRectangle(kit.Colors.Bar),
		edge:  kit.Divider(),
		named: namedKeys(),
		made:  map[capPlace]*keycap{},
	}
	k.pad = newPad(k)
	k.suggestions = newSuggestions(k)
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
	if target == k.target {
		k.Reconsider()
		return
	}
	field, isField := target.(*kit.Field)
	k.target = target
	k.shape.page = letters
	k.shape.prose = isField && field.Prose
	k.suggestions.follow(target)
	k.Release()

	shown := k.view.Visible()
	if !shown && isField && k.Automatic && !k.away {
		k.view.Show()
		shown = !k.stage.Crowds(field)
	}
	k.show(shown)
}

// Invite implements kit.Keyboard.
func (k *Keyboard) Invite() {
	if k.Automatic && !k.away {
		k.show(true)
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
	if _, isTerminal := k.target.(terminal); isTerminal {
		within = k.stage.View
	}
	if k.target != nil && kit.Find(within, k.target) == nil {
		k.target = nil
		k.suggestions.follow(nil)
		k.show(false)
	}
}

// Reset forgets that the owner put the keyboard away, as for the next person at a locked screen.
func (k *Keyboard) Reset() { k.away = false }

func (k *Keyboard) show(shown bool) {
	if !shown {
		k.Release() // A modifier that cannot be seen would be forgotten.
		k.pad.abandon()
	}
	if !shown && kit.Find(k.view, k.stage.Focused()) != nil {
		defer k.stage.Focus(k.target)
	}
	kit.SetVisible(k.view, shown && k.target != nil)
	k.stage.Arrange()
	k.Reconsider()
}
