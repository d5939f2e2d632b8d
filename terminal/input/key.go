// Package input encodes keys, the mouse, focus and pasted text as the bytes that xterm sends.
//
// Every function is pure: an event and the screen's modes go in, and bytes come out. Nil means
// that there is nothing to send. The xterm in question has metaSendsEscape set, and its
// Backspace key sends DEL.
package input

// Name identifies a key that is not simply a character.
type Name uint8

// The keys. F1 to F20 are consecutive. With Num Lock off, the keypad's arrows and the like
// go by their plain names.
const (
	Text Name = iota // The character in Key.Rune.
	Enter
	Tab
	Backspace
	Escape
	Up
	Down
	Left
	Right
	Home
	End
	PageUp
	PageDown
	Insert
	Delete
	Begin // The keypad's 5 with Num Lock off.
	Menu
	F1
	F2
	F3
	F4
	F5
	F6
	F7
	F8
	F9
	F10
	F11
	F12
	F13
	F14
	F15
	F16
	F17
	F18
	F19
	F20
	KeypadEnter
	Keypad // The digit or operator in Key.Rune.
	Find
	Select
	Help
)

// Mods is a set of held modifiers.
type Mods uint8

// The modifiers. As in xterm, Super changes nothing that is sent.
const (
	Shift Mods = 1 << iota
	Alt
	Ctrl
	Super
)

// parameter is the number that stands for m in a control sequence.
func (m Mods) parameter() int { return 1 + int(m) }

// Key is one press or repeat.
type Key struct {
	Name Name
	// Rune is the character that the layout gives, with Shift, AltGr and Caps Lock applied
	// but not Ctrl: Ctrl+Shift+a is 'A'.
	Rune rune
	Mods Mods
	// NumLock makes the keypad type its characters even in application keypad mode.
	NumLock bool
}
