package input

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"archipelago-terminal/terminal/screen"
)

const (
	esc = 0x1b
	del = 0x7f
	csi = "\x1b["
	ss3 = "\x1bO"
)

// letterKeys end their sequence with a letter.
var letterKeys = map[Name]byte{
	Up: 'A', Down: 'B', Right: 'C', Left: 'D', Begin: 'E', End: 'F', Home: 'H',
	F1: 'P', F2: 'Q', F3: 'R', F4: 'S',
}

// numberedKeys send a number and a tilde.
var numberedKeys = map[Name]int{
	Find: 1, Insert: 2, Delete: 3, Select: 4, PageUp: 5, PageDown: 6, Help: 28, Menu: 29,
	F5: 15, F6: 17, F7: 18, F8: 19, F9: 20, F10: 21, F11: 23, F12: 24,
	F13: 25, F14: 26, F15: 28, F16: 29, F17: 31, F18: 32, F19: 33, F20: 34,
}

// Encode returns the bytes for a key.
func Encode(key Key, modes screen.Modes) []byte {
	key.Mods &= Shift | Alt | Ctrl
	if (key.Name == Text || key.Name == Keypad) && (key.Rune == 0 || !utf8.ValidRune(key.Rune)) {
		return nil
	}
	switch key.Name {
	case Text, Enter, Tab, Backspace, Escape:
		return encodeCharacter(key, modes)
	case Keypad, KeypadEnter:
		return encodeKeypad(key, modes)
	}
	if number, ok := numberedKeys[key.Name]; ok {
		if key.Mods == 0 {
			return fmt.Appendf(nil, csi+"%d~", number)
		}
		return fmt.Appendf(nil, csi+"%d;%d~", number, key.Mods.parameter())
	}
	letter, ok := letterKeys[key.Name]
	switch {
	case !ok:
		return nil
	case key.Mods != 0:
		return fmt.Appendf(nil, csi+"1;%d%c", key.Mods.parameter(), letter)
	case modes.AppCursor || key.Name >= F1:
		return append([]byte(ss3), letter)
	}
	return append([]byte(csi), letter)
}

func encodeKeypad(key Key, modes screen.Modes) []byte {
	const characters, letters = "\r*+,-./0123456789=", "MjklmnopqrstuvwxyX"
	r := key.Rune
	if key.Name == KeypadEnter {
		r = '\r'
	}
	i := strings.IndexRune(characters, r)
	switch {
	case i < 0 || !modes.AppKeypad || key.NumLock:
		return appendCharacter(nil, r, modes)
	case key.Mods != 0:
		return fmt.Appendf(nil, ss3+"%d%c", key.Mods.parameter(), letters[i])
	}
	return append([]byte(ss3), letters[i])
}

// encodeCharacter handles the keys that send one character when pressed alone.
func encodeCharacter(key Key, modes screen.Modes) []byte {
	r := character(key, modes)
	if mods := reportedMods(key, modes.ModifyOtherKeys); mods != 0 {
		return fmt.Appendf(nil, csi+"27;%d;%d~", mods.parameter(), r)
	}
	if key.Name == Tab && key.Mods&Shift != 0 {
		return []byte(csi + "Z")
	}
	var out []byte
	if key.Mods&Alt != 0 {
		out = append(out, esc)
	}
	if code, ok := controlCode(r); ok && key.Mods&Ctrl != 0 {
		r = code
	}
	return appendCharacter(out, r, modes)
}

func character(key Key, modes screen.Modes) rune {
	switch key.Name {
	case Enter:
		return '\r'
	case Tab:
		return '\t'
	case Escape:
		return esc
	case Backspace:
		if modes.BackspaceSendsBS != (key.Mods&Ctrl != 0) { // Ctrl gives the other one.
			return '\b'
		}
		return del
	}
	return key.Rune
}

func appendCharacter(out []byte, r rune, modes screen.Modes) []byte {
	if r == '\r' && modes.NewLine {
		return append(out, "\r\n"...)
	}
	return utf8.AppendRune(out, r)
}

// controlCode returns what Ctrl makes of r, if it changes it.
func controlCode(r rune) (code rune, ok bool) {
	switch {
	case r >= '@' && r <= '~':
		return r & 0x1f, true
	case r == ' ' || r == '2':
		return 0, true
	case r >= '3' && r <= '7':
		return r - '3' + esc, true
	case r == '8' || r == '?':
		return del, true
	case r == '/':
		return 0x1f, true
	}
	return 0, false
}
