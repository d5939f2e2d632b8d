package keyboard

import (
	"fmt"
	"unicode"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/terminal/input"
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

// keyNamed returns a named key, or the one that types a character.
func (k *Keyboard) keyNamed(name string) key {
	if isCharacter(name) {
		return key{sends: input.Key{Rune: []rune(name)[0]}}
	}
	return k.named[name]
}

func (k *Keyboard) act(what key) {
	switch {
	case what.command != nil:
		what.command(k)
		k.stage.Arrange()
	case what.modifier != 0:
		k.latched ^= what.modifier
		k.locked &^= what.modifier
	default:
		sent := what.sends
		sent.Mods |= k.latched
		if sent.Mods&input.Shift != 0 {
			sent.Rune = unicode.ToUpper(sent.Rune)
		}
		k.latched = k.locked
		k.send(sent)
	}
	k.showModifiers()
}

func (k *Keyboard) lock(modifier input.Mods) {
	k.latched |= modifier
	k.locked |= modifier
	k.showModifiers()
}

// cased returns a character as Shift would now have it typed.
func (k *Keyboard) cased(character string) string {
	if k.latched&input.Shift == 0 {
		return character
	}
	return string(unicode.ToUpper([]rune(character)[0]))
}

// showModifiers lights those that are latched, marks those that are locked, and shows capitals under Shift.
func (k *Keyboard) showModifiers() {
	for _, c := range k.caps() {
		switch {
		case c.modifier&k.locked != 0:
			c.button.SetSelected(true)
			c.button.SetFace(c.name+" locked", c.icon, kit.Held)
		case c.modifier != 0:
			c.button.SetSelected(c.modifier&k.latched != 0)
			c.button.SetFace(c.name, c.icon, kit.Function)
		case isCharacter(c.name):
			c.button.SetFace(k.cased(c.name), kit.NoIcon, kit.Key)
		}
	}
}

// fieldKeys are the named keys that the keyboard has for anything but a terminal.
var fieldKeys = map[input.Name]fyne.KeyName{
	input.Enter: fyne.KeyReturn, input.Backspace: fyne.KeyBackspace,
	input.Left: fyne.KeyLeft, input.Right: fyne.KeyRight,
}

// reaches reports false while a menu or a question lies over the target.
func (k *Keyboard) reaches() bool { return kit.Find(k.stage.Front(), k.target) != nil }

func (k *Keyboard) send(sent input.Key) {
	if !k.reaches() {
		return
	}
	switch target := k.target.(type) {
	case terminal:
		target.Press(sent)
	case *kit.Field:
		target.Edit(sent.Rune, fieldKeys[sent.Name])
		k.Reconsider()
	default:
		if sent.Rune != 0 {
			target.TypedRune(sent.Rune)
		} else {
			target.TypedKey(&fyne.KeyEvent{Name: fieldKeys[sent.Name]})
		}
	}
}
