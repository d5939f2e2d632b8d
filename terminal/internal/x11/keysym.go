package x11

// #include <X11/keysym.h>
import "C"

import (
	"unicode"

	"archipelago-terminal/terminal/input"
)

var keyNames = map[uint32]input.Name{
	C.XK_Return: input.Enter, C.XK_KP_Enter: input.KeypadEnter,
	C.XK_Tab: input.Tab, C.XK_ISO_Left_Tab: input.Tab, C.XK_KP_Tab: input.Tab,
	C.XK_BackSpace: input.Backspace, C.XK_Escape: input.Escape, C.XK_Menu: input.Menu,
	C.XK_Up: input.Up, C.XK_KP_Up: input.Up, C.XK_Down: input.Down, C.XK_KP_Down: input.Down,
	C.XK_Left: input.Left, C.XK_KP_Left: input.Left, C.XK_Right: input.Right, C.XK_KP_Right: input.Right,
	C.XK_Home: input.Home, C.XK_KP_Home: input.Home, C.XK_End: input.End, C.XK_KP_End: input.End,
	C.XK_Prior: input.PageUp, C.XK_KP_Prior: input.PageUp, C.XK_Next: input.PageDown, C.XK_KP_Next: input.PageDown,
	C.XK_Insert: input.Insert, C.XK_KP_Insert: input.Insert, C.XK_Delete: input.Delete, C.XK_KP_Delete: input.Delete,
	C.XK_Begin: input.Begin, C.XK_KP_Begin: input.Begin,
	C.XK_Find: input.Find, C.XK_Select: input.Select, C.XK_Help: input.Help,
	C.XK_KP_F1: input.F1, C.XK_KP_F2: input.F2, C.XK_KP_F3: input.F3, C.XK_KP_F4: input.F4,
}

// IsAltGr reports whether the key selects a layout's third level.
func (s Symbol) IsAltGr() bool { return s.keysym == C.XK_ISO_Level3_Shift }

// IsDead reports whether the key begins a composed character.
func (s Symbol) IsDead() bool {
	return s.within(C.XK_dead_grave, C.XK_dead_greek) || s.keysym == C.XK_Multi_key
}

// IsModifier reports whether the key only changes other keys.
func (s Symbol) IsModifier() bool {
	return s.within(C.XK_Shift_L, C.XK_Hyper_R) || s.within(C.XK_ISO_Lock, C.XK_ISO_Level5_Lock) ||
		s.keysym == C.XK_Mode_switch || s.keysym == C.XK_Num_Lock
}

func (s Symbol) within(first, last uint32) bool { return first <= s.keysym && s.keysym <= last }

// Key returns the key for the encoder, if the symbol means anything to a terminal.
func (s Symbol) Key(keycode int, mods input.Mods) (key input.Key, known bool) {
	key = input.Key{Mods: mods, NumLock: s.numLock}
	if name, named := keyNames[s.keysym]; named {
		key.Name = name
		return key, true
	}
	switch {
	case s.within(C.XK_F1, C.XK_F20):
		key.Name = input.F1 + input.Name(s.keysym-C.XK_F1)
		return key, true
	case s.within(C.XK_KP_Multiply, C.XK_KP_Equal):
		key.Name, key.Rune = input.Keypad, s.character
	case mods&input.Ctrl != 0 && unicode.IsLetter(s.character) &&
		!unicode.In(s.character, unicode.Latin, unicode.Common):
		key.Rune = usCharacter(keycode, unicode.IsUpper(s.character), s.character)
	default:
		key.Rune = s.character
	}
	return key, key.Rune != 0
}

// usCharacter returns what a key makes on a US keyboard, so that Ctrl+C
// interrupts under a layout that has no Latin letters.
func usCharacter(keycode int, upper bool, otherwise rune) rune {
	for first, row := range map[int]string{24: "qwertyuiop[]", 38: "asdfghjkl;'`", 51: `\zxcvbnm,./`} {
		if i := keycode - first; 0 <= i && i < len(row) {
			if upper {
				return unicode.ToUpper(rune(row[i]))
			}
			return rune(row[i])
		}
	}
	return otherwise
}
