package input

// reportedMods returns the modifiers that xterm's modifyOtherKeys spells out for a character
// key, or none if the key is sent in the traditional way.
func reportedMods(key Key, level int) Mods {
	switch level {
	case 1:
		return modsWithoutTradition(key)
	case 2:
		if keepsTradition(key) {
			return 0
		}
		return key.Mods
	}
	return 0
}

// modsWithoutTradition is level 1, which reports only chords that have no well-known bytes.
// It never reports Alt, even where that loses it.
func modsWithoutTradition(key Key) Mods {
	reported := key.Mods &^ Alt
	switch key.Name {
	case Enter:
		if key.Mods&Alt != 0 {
			return key.Mods & Shift
		}
		return reported
	case Tab:
		if key.Mods == Ctrl {
			return reported
		}
	case Escape:
		if key.Mods&Alt != 0 {
			return reported
		}
	case Text:
		_, traditional := controlCode(key.Rune)
		if key.Mods&Ctrl != 0 && (!traditional || key.Rune == '?' || key.Rune == ' ' && key.Mods == Shift|Alt|Ctrl) {
			return reported
		}
	}
	return 0
}

// keepsTradition lists the few chords that level 2 leaves alone.
func keepsTradition(key Key) bool {
	switch key.Name {
	case Tab:
		return key.Mods == Shift
	case Backspace:
		return key.Mods == Ctrl
	case Text:
		return key.Mods == Shift && key.Rune != ' ' && (key.Rune < '@' || key.Rune > '~')
	}
	return false
}
