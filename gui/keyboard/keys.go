package keyboard

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/terminal/input"
)

const (
	holdTime   = 450 * time.Millisecond // Until a key repeats, or a modifier locks.
	repeatTime = 50 * time.Millisecond
)

// The named keys that code refers to.
const (
	keyShift     = "Shift"
	keySpace     = "Space"
	keyEnter     = "Enter"
	keyBackspace = "Backspace"
	keyLetters   = "Letters"
	keySymbols   = "Symbols"
	keyHide      = "Hide keyboard"
	keyMore      = "More keys"
)

// key is what one key shows and does. It has one of sends, modifier and command.
type key struct {
	face     string // Its name, unless set.
	icon     kit.Icon
	sends    input.Key
	repeats  bool
	modifier input.Mods
	command  func(*Keyboard)
}

func namedKeys() map[string]key {
	turnTo := func(p page) func(*Keyboard) { return func(k *Keyboard) { k.shape.page = p } }
	keys := map[string]key{
		keyShift: {icon: kit.IconShift, modifier: input.Shift},
		"Ctrl":   {modifier: input.Ctrl},
		"Alt":    {modifier: input.Alt},

		keyLetters: {face: "abc", command: turnTo(letters)},
		keySymbols: {face: "123", command: turnTo(symbols)},
		"Accents":  {face: "{|}", command: turnTo(accents)},
		keyMore:    {icon: kit.IconMore, command: func(k *Keyboard) { k.shape.stripPage++ }},
		keyHide:    {icon: kit.IconHideKeys, command: (*Keyboard).Yield},

		keySpace:     {sends: input.Key{Rune: ' '}},
		keyEnter:     {icon: kit.IconEnter, sends: input.Key{Name: input.Enter}},
		keyBackspace: {icon: kit.IconBackspace, sends: input.Key{Name: input.Backspace}, repeats: true},
		"Ctrl+C":     {face: "^C", sends: input.Key{Rune: 'c', Mods: input.Ctrl}},
		"Newline":    {face: "Line", sends: input.Key{Rune: 'j', Mods: input.Ctrl}},
		"Up":         {icon: kit.IconUp, sends: input.Key{Name: input.Up}, repeats: true},
		"Down":       {icon: kit.IconDown, sends: input.Key{Name: input.Down}, repeats: true},
		"Left":       {icon: kit.IconLeft, sends: input.Key{Name: input.Left}, repeats: true},
		"Right":      {icon: kit.IconRight, sends: input.Key{Name: input.Right}, repeats: true},
	}
	for name, sent := range map[string]input.Name{
		"Esc": input.Escape, "Tab": input.Tab, "Home": input.Home, "End": input.End,
		"PgUp": input.PageUp, "PgDn": input.PageDown, "Del": input.Delete,
	} {
		keys[name] = key{sends: input.Key{Name: sent}}
	}
	for n := range 12 {
		keys[fmt.Sprint("F", n+1)] = key{sends: input.Key{Name: input.F1 + input.Name(n)}}
	}
	return keys
}

func (k *Keyboard) newButton(name string) *kit.Button {
	what, kind := k.named[name], kit.Function
	if isCharacter(name) {
		what.sends.Rune = []rune(name)[0]
	}
	if what.sends.Rune != 0 && what.sends.Mods == 0 {
		kind = kit.Key
	}
	button := kit.NewKey(name, cmp.Or(what.face, name), what.icon, kind)
	button.OnTap = func() { k.act(what) }
	button.OnPress = func(held func() bool) {
		k.act(what)
		k.whileHeld(what, held, holdTime)
	}
	return button
}

func (k *Keyboard) act(what key) {
	switch {
	case what.command != nil:
		what.command(k)
		k.stage.Arrange()
	case what.modifier != 0:
		k.latched = k.latched ^ what.modifier
		k.locked = k.locked &^ what.modifier
	default:
		sent := what.sends
		sent.Mods |= k.latched
		if sent.Mods&input.Shift != 0 && sent.Rune != 0 {
			sent.Rune = []rune(strings.ToUpper(string(sent.Rune)))[0]
		}
		k.latched = k.locked
		k.send(sent)
	}
	k.showModifiers()
}

// whileHeld repeats a key, with the modifiers that are locked, or locks a modifier.
func (k *Keyboard) whileHeld(what key, held func() bool, after time.Duration) {
	if !what.repeats && what.modifier == 0 {
		return
	}
	time.AfterFunc(after, func() {
		fyne.Do(func() {
			switch {
			case !held() || !k.view.Visible():
			case what.repeats:
				k.act(what)
				k.whileHeld(what, held, repeatTime)
			default:
				k.latched = k.latched | what.modifier
				k.locked = k.locked | what.modifier
				k.showModifiers()
			}
		})
	})
}

// showModifiers lights those that are latched, marks those that are locked, and shows capitals under Shift.
func (k *Keyboard) showModifiers() {
	for name, button := range k.buttons {
		switch what := k.named[name]; {
		case what.modifier&k.locked != 0:
			button.SetSelected(true)
			button.SetFace(name+" locked", what.icon, kit.Held)
		case what.modifier != 0:
			button.SetSelected(what.modifier&k.latched != 0)
			button.SetFace(name, what.icon, kit.Function)
		case isCharacter(name) && k.latched&input.Shift != 0:
			button.SetFace(strings.ToUpper(name), kit.NoIcon, kit.Key)
		case isCharacter(name):
			button.SetFace(name, kit.NoIcon, kit.Key)
		}
	}
}

func (k *Keyboard) send(sent input.Key) {
	if kit.Find(k.stage.Front(), k.target) == nil {
		return // A menu or a question lies over it.
	}
	switch target := k.target.(type) {
	case terminal:
		target.Press(sent)
	default:
		if field, ok := target.(*kit.Field); ok && sent.Rune != 0 {
			field.Entry.TypedRune(sent.Rune) // Field.TypedRune would hide the keyboard.
		} else if sent.Rune != 0 {
			target.TypedRune(sent.Rune)
		} else {
			names := map[input.Name]fyne.KeyName{input.Enter: fyne.KeyReturn, input.Backspace: fyne.KeyBackspace}
			target.TypedKey(&fyne.KeyEvent{Name: names[sent.Name]})
		}
	}
}
