package input_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"archipelago-terminal/terminal/input"
	"archipelago-terminal/terminal/screen"
)

// recordedChords are the columns of testdata/xterm-keys.txt.
var recordedChords = []input.Mods{
	0, input.Shift, input.Alt, input.Shift | input.Alt,
	input.Ctrl, input.Ctrl | input.Shift, input.Ctrl | input.Alt, input.Ctrl | input.Shift | input.Alt,
	input.Super, input.Super | input.Ctrl,
}

var keyNames = map[string]input.Name{
	"Enter": input.Enter, "Tab": input.Tab, "Backspace": input.Backspace, "Escape": input.Escape,
	"Up": input.Up, "Down": input.Down, "Left": input.Left, "Right": input.Right,
	"Home": input.Home, "End": input.End, "PageUp": input.PageUp, "PageDown": input.PageDown,
	"Insert": input.Insert, "Delete": input.Delete, "Begin": input.Begin, "Menu": input.Menu,
	"KeypadEnter": input.KeypadEnter,
}

func recordedKey(label string, mods input.Mods) input.Key {
	key := input.Key{Mods: mods}
	if name, ok := keyNames[label]; ok {
		key.Name = name
	} else if n, err := strconv.Atoi(label[1:]); err == nil && label[0] == 'F' {
		key.Name = input.F1 + input.Name(n-1)
	} else if character, ok := strings.CutPrefix(label, "Keypad"); ok {
		key.Name, key.Rune = input.Keypad, rune(character[0])
	} else if label == "Space" {
		key.Rune = ' '
	} else {
		key.Rune = []rune(label)[mods&input.Shift]
	}
	return key
}

func recordedModes(heading string) screen.Modes {
	has := func(word string) bool { return strings.Contains(heading, word) }
	modes := screen.Modes{
		AppCursor: has("AppCursor"), AppKeypad: has("AppKeypad"),
		NewLine: has("NewLine"), BackspaceSendsBS: has("BackspaceSendsBS"),
	}
	if _, level, ok := strings.Cut(heading, "ModifyOtherKeys"); ok {
		modes.ModifyOtherKeys = int(level[0] - '0')
	}
	return modes
}

func TestKeysSendWhatXtermSent(t *testing.T) {
	recording, err := os.ReadFile("testdata/xterm-keys.txt")
	if err != nil {
		t.Fatal(err)
	}
	heading, checked := "", 0
	for line := range strings.Lines(string(recording)) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0] == "#" {
			continue
		}
		if fields[0] == "modes" {
			heading = strings.Join(fields[1:], " ")
			continue
		}
		for i, mods := range recordedChords {
			key := recordedKey(fields[0], mods)
			key.NumLock = strings.Contains(heading, "NumLock")
			if key.Name == input.Keypad && fields[1+i] == "_" {
				continue
			}
			want, err := strconv.Unquote(`"` + strings.ReplaceAll(fields[1+i], `\e`, `\x1b`) + `"`)
			if err != nil {
				t.Fatalf("%q: %v", line, err)
			}
			if got := input.Encode(key, recordedModes(heading)); string(got) != want {
				t.Errorf("%s: %s with modifiers %04b: got %q, want %q", heading, fields[0], mods, got, want)
			}
			checked++
		}
	}
	if checked < 2000 {
		t.Errorf("checked only %d chords; the recording is incomplete", checked)
	}
	t.Logf("checked %d chords", checked)
}

func TestKeysBeyondTheRecording(t *testing.T) {
	appKeypad, level2 := screen.Modes{AppKeypad: true}, screen.Modes{ModifyOtherKeys: 2}
	for _, c := range []struct {
		name  string
		key   input.Key
		modes screen.Modes
		want  string
	}{
		// xterm sends nothing for this chord.
		{"Cyrillic chord is reported by code point", input.Key{Rune: 'ж', Mods: input.Alt}, level2, "\x1b[27;3;1078~"},
		{"Caps Lock is not Shift", input.Key{Rune: 'A'}, level2, "A"},
		{"astral character", input.Key{Rune: '😀', Mods: input.Alt}, screen.Modes{}, "\x1b😀"},
		{"application keypad digit", input.Key{Name: input.Keypad, Rune: '7'}, appKeypad, "\x1bOw"},
		{"application keypad point", input.Key{Name: input.Keypad, Rune: '.'}, appKeypad, "\x1bOn"},
		{"foreign keypad character", input.Key{Name: input.Keypad, Rune: '٫'}, appKeypad, "٫"},
		{"no character", input.Key{Mods: input.Alt}, screen.Modes{}, ""},
		{"no keypad character", input.Key{Name: input.Keypad}, appKeypad, ""},
		{"surrogate", input.Key{Rune: 0xd800}, screen.Modes{}, ""},
		{"unknown name", input.Key{Name: 200, Mods: input.Ctrl}, screen.Modes{}, ""},
	} {
		if got := input.Encode(c.key, c.modes); string(got) != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
