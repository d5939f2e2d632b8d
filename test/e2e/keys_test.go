package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/test/testrig"
)

// X keycodes, which name positions whatever the layout.
const (
	keyShift, keyCtrl, keyAlt, keyAltGr = 50, 37, 64, 108
	keyCapsLock, keyNumLock             = 66, 77
	keyC, keyV, keyE, keySpace          = 54, 55, 26, 65
	keyPageUp, keyPageDown, keyInsert   = 112, 117, 118
	keyLinefeed, keyFind, keyHelp       = 109, 144, 146
	keyF12                              = 96
)

// stroke is keys pressed in order and released in reverse.
type stroke []byte

func span(first, last byte) (keys []byte) {
	for key := first; key <= last; key++ {
		keys = append(keys, key)
	}
	return keys
}

var (
	characterKeys = slices.Concat(span(10, 21), span(24, 35), span(38, 49), span(51, 61), []byte{94, keySpace})
	namedKeys     = slices.Concat([]byte{9, 22, 23, 36, 95}, span(67, 76), span(110, 119))
	keypadKeys    = slices.Concat([]byte{63, 104, 106}, span(79, 91))
)

// ownChords are the positions at which Ctrl and Ctrl+Shift change our font size. xterm has its own on the keypad.
var ownChords = map[string][]byte{"us": {19, 20, 21}, "de": {19, 35, 61}, "fr": {15, 19, 21}, "ru": {19, 20, 21}}

// everyStroke presses each key with each modifier. A plain E follows each, to complete a dead key.
func everyStroke(layout string) (strokes []stroke) {
	add := func(keys []byte, modifiers ...byte) {
		held := func(modifier byte) bool { return slices.Contains(modifiers, modifier) }
		for _, key := range keys {
			ctrlOnly := held(keyCtrl) && !held(keyAlt) && !held(keyAltGr)
			switch {
			case ctrlOnly && slices.Contains(ownChords[layout], key):
			case ctrlOnly && held(keyShift) && (key == keyC || key == keyV || key == keySpace):
			case held(keyShift) && (key == keyPageUp || key == keyPageDown || key == keyInsert):
			case held(keyAlt) && key == 36: // xterm goes fullscreen.
			case held(keyCtrl) && layout == "ru" && slices.Contains(characterKeys, key):
				// We send what a US keyboard would.
			default:
				strokes = append(strokes, append(slices.Clone(modifiers), key))
			}
		}
	}
	for _, modifiers := range [][]byte{nil, {keyShift}, {keyCtrl}, {keyAlt}, {keyCtrl, keyShift}, {keyAlt, keyShift}} {
		add(characterKeys, modifiers...)
		add(namedKeys, modifiers...)
	}
	add(span(111, 116), keyCtrl, keyAlt)
	add(span(38, 46), keyCtrl, keyAlt)
	if layout == "de" || layout == "fr" {
		add(characterKeys, keyAltGr)
		add(span(16, 20), keyCtrl, keyAltGr)
	}
	add([]byte{keyLinefeed, keyFind, keyHelp})
	add(keypadKeys)
	add([]byte{keyNumLock})
	add(keypadKeys)
	add([]byte{keyNumLock, keyCapsLock})
	add(span(38, 48))
	add([]byte{keyCapsLock})
	return strokes
}

func (d *desk) strike(keys stroke) {
	fake := func(event, key byte) { xtest.FakeInput(d.display.Conn, event, key, 0, 0, 0, 0, 0) }
	for _, key := range keys {
		fake(xproto.KeyPress, key)
	}
	for _, key := range slices.Backward(keys) {
		fake(xproto.KeyRelease, key)
	}
	d.display.Conn.Sync()
}

// bytesOf returns what the terminal that is recording receives for each stroke.
func (d *desk) bytesOf(strokes []stroke) map[string]string {
	const separator = "\x1b[24~"
	d.waitForFile("input", is(""))
	received := map[string]string{}
	for i, keys := range strokes {
		d.strike(keys)
		d.strike(stroke{keyE}) // Completes a dead key.
		d.strike(stroke{keyF12})
		// Waiting keeps each stroke apart from the next, as a hand does.
		var parts []string
		for tries := 0; len(parts) < i+2; tries++ {
			if tries > 20_000 {
				d.t.Fatalf("nothing came for stroke %v", keys)
			}
			time.Sleep(time.Millisecond)
			data, err := os.ReadFile(d.path("input"))
			d.must(err)
			parts = strings.Split(string(data), separator)
		}
		received[fmt.Sprintf("%d %v", i, keys)] = parts[i]
	}
	d.must(os.Remove(d.path("input")))
	return received
}

func TestKeysGiveTheBytesThatXtermGives(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ layout, modes string }{
		"us": {"us", ""}, "de": {"de", ""}, "fr": {"fr", ""}, "ru": {"ru", ""},
		"us with application keys": {"us", `\033[?1h\033=`},
		"us with modifyOtherKeys":  {"us", `\033[>4;2m`},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.must(xtest.Init(d.display.Conn))
			d.display.Run("setxkbmap", c.layout)
			// With no window manager, xterm has the keys while it has the pointer.
			d.display.Run("xdotool", "mousemove", 50, 50)
			// The terminal's answer shows that it has taken the modes.
			script := `stty raw -echo; printf '` + c.modes + `\033[6n'; read -rd R; exec cat > ~/input`
			strokes := everyStroke(c.layout)

			const meta, backspace = "*metaSendsEscape: true", "*backarrowKey: false"
			xterm := d.display.Command("xterm", "-xrm", meta, "-xrm", backspace, "-e", "bash", "-c", script)
			xterm.Env = append(xterm.Env, "HOME="+d.home.Dir)
			testrig.Start(t, xterm, syscall.SIGKILL)
			d.display.Run("xdotool", "search", "--sync", "--onlyvisible", "--class", "xterm")
			want := d.bytesOf(strokes)
			d.must(xterm.Process.Kill())

			d.openBare(script)
			if diff := cmp.Diff(want, d.bytesOf(strokes)); diff != "" {
				t.Errorf("of %d strokes, by keycode (-xterm +ours):\n%s", len(strokes), diff)
			}
		})
	}
}

func TestCtrlCInterruptsOnEveryLayout(t *testing.T) {
	d := newDesk(t)
	d.must(xtest.Init(d.display.Conn))
	d.runScript("trap", `trap 'printf x >> ~/signals' INT; echo armed; while :; do sleep 0.1; done`)
	for i, layout := range []string{"us", "de", "fr", "ru"} {
		d.display.Run("setxkbmap", layout)
		d.open("--session", "trap")
		d.Read("armed")
		d.strike(stroke{keyCtrl, keyC})
		d.waitForFile("signals", is(strings.Repeat("x", i+1)))
		d.Kill()
	}
}

func TestAccentsComposeWhateverInputMethodOrLocaleIsNamed(t *testing.T) {
	t.Parallel()
	const keyAcute = 21 // On a German keyboard.
	for variable, absent := range map[string]string{"XMODIFIERS": "@im=ibus", "LC_ALL": "mi_NZ.UTF-8"} {
		t.Run(variable, func(t *testing.T) {
			d := newDesk(t)
			d.must(xtest.Init(d.display.Conn))
			d.display.Run("setxkbmap", "de")
			d.home.Setenv(variable, absent)
			d.openBare(`printenv ` + variable + `; ` + recordInput(""))
			d.Read(absent) // The program gets the environment as it was.
			d.Read("recording")
			d.strike(stroke{keyAcute})
			d.strike(stroke{keyE})
			d.strike(stroke{keyAcute})
			d.strike(stroke{keyC}) // Outside Latin-1, which is all that the C locale composes.
			d.waitForFile("input", is("éć"))
		})
	}
}

func TestHeldKeysRepeat(t *testing.T) {
	d := newDesk(t)
	d.openBare(recordInput(""))
	d.Read("recording")
	for chord, bytes := range map[string]string{"x": "x", "Left": "\x1b[D", "ctrl+n": "\x0e"} {
		d.Run("xdotool", "keydown", chord)
		d.waitForFile("input", endsWith(strings.Repeat(bytes, 4)))
		d.Run("xdotool", "keyup", chord)
	}
}

func TestOneChordLeavesTheTerminalAndThePrefixDoesNot(t *testing.T) {
	d := newDesk(t)
	d.openSession("work")
	d.Key("ctrl+b", "percent")
	d.Read("│")

	d.Key("ctrl+shift+space")
	d.waitForFocus("Switch session")
	d.Key("Right")
	d.waitForFocus("Terminal")
	d.Key("ctrl+shift+space")
	d.waitForFocus("terminal")
	d.Type("echo back > ~/proof\n")
	d.waitForFile("proof", is("back\n"))
}

func TestShiftEnterMakesANewlineInCodex(t *testing.T) {
	withEveryTmux(t, func(d *desk) {
		codex := testrig.NewCodexTUI(d.t)
		d.create(wire.NewSession{Name: "codex", Program: codex.Argv})
		d.open("--session", "codex")
		d.Wait(func(view inspect.Window) error {
			if !strings.Contains(view.Title, testrig.CodexReadyTitle) {
				return fmt.Errorf("the title is %q: %+v", view.Title, view.Terminal)
			}
			return nil
		})
		d.Type("first line")
		d.Read("first line")
		time.Sleep(400 * time.Millisecond) // Codex takes an Enter amid fast typing for part of a paste.
		d.Key("shift+Return")
		d.Type("second line")
		screen := d.Read("second line")
		d.Screenshot("codex")

		firstX, firstY := screen.Locate("first line")
		if x, y := screen.Locate("second line"); x != firstX || y != firstY+1 {
			d.t.Errorf("the second line is not under the first:\n%s", screen.Text)
		}
		if _, err := os.Stat(filepath.Join(codex.Home, "history.jsonl")); err == nil {
			d.t.Error("Codex took the first line as a prompt")
		}
	})
}
