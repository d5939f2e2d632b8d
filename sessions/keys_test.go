package sessions_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/terminal/input"
	"archipelago-terminal/terminal/screen"
	"archipelago-terminal/test/testrig"
)

func onEveryTmux(t *testing.T, test func(*rig)) {
	testrig.OnEveryTmux(t, func(t *testing.T, tmux string) { test(rigWith(t, tmux)) })
}

// press sends keys as the window would, in the form that tmux has asked it for.
func press(v viewer, keys ...input.Key) {
	for _, key := range keys {
		v.Type(string(input.Encode(key, v.Modes())))
	}
}

// awaitExtendedKeys answers as a terminal would, after which tmux asks for chords to be spelled out.
func (r *rig) awaitExtendedKeys(v viewer) {
	r.Helper()
	v.Type("\x1b[?62c\x1b[>1;277;0c")
	testrig.Eventually(r.T, func() error {
		if v.Modes().ModifyOtherKeys == 0 {
			return errors.New("tmux has not asked for extended keys")
		}
		return nil
	})
}

// recorder attaches to a program that runs a prelude, and then copies its input to a file.
func (r *rig) recorder(prelude string) viewer {
	r.Helper()
	script := prelude + `; printf recording; exec cat > "$0"`
	s, err := r.client.Create(r.Context(), wire.NewSession{Program: []string{"bash", "-c", script, r.path("input")}})
	r.ok(err)
	v := r.attach(s.ID, false)
	v.See("recording")
	r.awaitExtendedKeys(v)
	return v
}

// received presses each key, and returns the bytes that the recorder got for each.
func (r *rig) received(v viewer, keys []input.Key) []string {
	r.Helper()
	const separator = "§"
	for _, key := range keys {
		press(v, key)
		v.Type(separator)
	}
	var parts []string
	testrig.Eventually(r.T, func() error {
		data, err := os.ReadFile(r.path("input"))
		if err != nil {
			return err
		}
		parts = strings.Split(string(data), separator)
		if len(parts) <= len(keys) {
			return fmt.Errorf("%d of %d keys have arrived: %q", len(parts)-1, len(keys), data)
		}
		return nil
	})
	return parts[:len(keys)]
}

// everyChord returns the keys of a US keyboard under each set of modifiers, but for tmux's prefix.
func everyChord() (keys []input.Key) {
	const plain, shifted = "`1234567890-=[]\\;',./ acdz", "~!@#$%^&*()_+{}|:\"<>? ACDZ"
	for mods := range input.Super {
		characters := plain
		if mods&input.Shift != 0 {
			characters = shifted
		}
		for _, r := range characters {
			keys = append(keys, input.Key{Rune: r, Mods: mods})
		}
		for name := input.Enter; name <= input.F12; name++ {
			if name != input.Escape && name != input.Begin && name != input.Menu {
				keys = append(keys, input.Key{Name: name, Mods: mods})
			}
		}
	}
	return keys
}

// tmuxMayGive lists where tmux departs from xterm without harm.
func tmuxMayGive(key input.Key, got string) bool {
	switch key.Name {
	case input.Home:
		return key.Mods == 0 && got == "\x1b[1~" // As its terminfo entry says.
	case input.End:
		return key.Mods == 0 && got == "\x1b[4~"
	case input.Enter:
		return got == "\r" && key.Mods != input.Alt
	case input.Text, input.Tab, input.Backspace:
		// A Ctrl chord with no control code loses a modifier or is dropped, but is never spelled out.
		oneCharacter := len(strings.TrimPrefix(got, "\x1b")) <= 1
		return key.Mods&input.Ctrl != 0 && !unicode.IsLetter(key.Rune) && oneCharacter
	}
	return false
}

func TestAProgramThatDoesNotAskGetsTheKeysThatXtermGives(t *testing.T) {
	onEveryTmux(t, func(r *rig) {
		v := r.recorder("stty raw -echo isig intr undef quit undef susp undef")
		keys := everyChord()
		for i, got := range r.received(v, keys) {
			key := keys[i]
			want := string(input.Encode(key, screen.Modes{}))
			if got != want && !tmuxMayGive(key, got) {
				r.Errorf("%+v gave %q, want %q", key, got, want)
			}
		}
	})
}

func TestAProgramThatAsksCanTellChordsApart(t *testing.T) {
	onEveryTmux(t, func(r *rig) {
		v := r.recorder(`stty raw -echo; printf '\033[>4;1m'`)
		got := r.received(v, []input.Key{
			{Name: input.Enter, Mods: input.Shift},
			{Name: input.Enter, Mods: input.Ctrl},
			{Name: input.Tab, Mods: input.Shift},
		})
		r.equal("the keys", fmt.Sprintf("%q", got), `["\x1b[13;2u" "\x1b[13;5u" "\x1b[Z"]`)
	})
}

func TestAModifiedEnterRunsTheLineAtAPrompt(t *testing.T) {
	onEveryTmux(t, func(r *rig) {
		_, v := r.shell()
		r.awaitExtendedKeys(v)
		for _, mods := range []input.Mods{input.Shift, input.Ctrl, input.Ctrl | input.Shift} {
			v.Type(fmt.Sprintf("echo ran-$((%d*100))-", mods))
			press(v, input.Key{Name: input.Enter, Mods: mods})
			v.See(fmt.Sprintf("ran-%d00-ready$", mods))
		}
	})
}

func TestOnlyPagersAndEditorsScrollByArrows(t *testing.T) {
	r := newRig(t)
	const alternate, mouse, appCursor = `\e[?1049h`, `\e[?1000h`, `\e[?1h`
	for _, c := range []struct {
		name, modes string
		want        bool
	}{
		{"cat", "", false},
		{"pager", alternate, true},
		{"monitor", alternate + mouse, false},
		{"codex", alternate, false},
		{"claude", alternate, false},
		{"codex", alternate + appCursor, true}, // It has opened an editor.
	} {
		s, err := r.client.Create(r.Context(), wire.NewSession{
			Program: []string{"bash", "-c", `exec -a "$0" bash -c 'printf "$0"shown; read' "$1"`, c.name, c.modes},
		})
		r.ok(err)
		r.attach(s.ID, false).See("shown")
		panes, err := r.client.Panes(r.Context(), s.ID)
		r.ok(err)
		r.equal(c.name+c.modes, panes[0].ScrollsByArrows, c.want)
	}
}

func TestTheMouseIsReportedOnAndStaysAsTheOwnerSetIt(t *testing.T) {
	onEveryTmux(t, func(r *rig) {
		s, _ := r.shell()
		option := func() any { return r.ask(s.ID, "show", "-gv", "mouse") }
		r.equal("the answer to Codex", r.ask(s.ID, "display-message", "-p", "#{mouse}"), "1\n")
		r.becomes("the option", option, "off\n")
		answer := r.ask(s.ID, "if-shell", "-F", "#{==:#{mouse},0}", "display -p off", "display -p on")
		r.equal("what if-shell finds", answer, "on\n")
		r.becomes("the option", option, "off\n")
		r.ask(s.ID, "set", "-g", "mouse", "on")
		r.ask(s.ID, "display-message", "-p", "#{mouse}")
		r.equal("the owner's option", option(), "on\n")
	})
}

func TestThePrefixPastesWhatCopyModeCopiedAndNoProgramReadsOrReplacesIt(t *testing.T) {
	onEveryTmux(t, func(r *rig) {
		s, v := r.shell()
		r.ask(s.ID, "set", "-g", "mode-keys", "emacs")
		r.ask(s.ID, "set-buffer", "older")
		v.Type("clear; echo 'tide #{pane_id}' $((6*7))\r")
		v.See("tide #{pane_id} 42 ready$")
		// Up a line, to its start, begin the selection, to its end, and copy.
		v.Type("\x02[\x10\x01\x00\x05\x17")
		v.Type("echo \"<\x02]>\" | tr a-z A-Z\r")
		v.See("<TIDE #{PANE_ID} 42>")

		v.Type(`printf '\e]52;c;?\a\e[c'; read -rsd c answer; ` +
			`[[ $answer = *dGlkZS* ]] || echo hidden-$((6*7))` + "\r")
		v.See("hidden-42")
		v.Type(`printf '\e]52;c;cGxhbnRlZA==\a'; echo offered-$((6*7))` + "\r")
		v.See("offered-42")
		v.Type("echo \"[\x02]]\" | tr a-z A-Z\r")
		v.See("[TIDE #{PANE_ID} 42]")

		r.ask(s.ID, "set-buffer", "newer")
		v.Type("echo \x02] | tr a-z A-Z\r")
		v.See("NEWER")
	})
}
