package input

import (
	"testing"

	"archipelago-terminal/terminal/screen"
)

// The reports are those of XTerm(379), except with Shift, which it keeps for selecting, and
// outside the window.
func TestMouseReports(t *testing.T) {
	// Each mode reports all that the one before it does.
	ladder := []screen.Modes{
		{Mouse: screen.MouseOff}, {Mouse: screen.MousePress}, {Mouse: screen.MouseClicks},
		{Mouse: screen.MouseDrags}, {Mouse: screen.MouseMotion},
	}
	const presses, clicks, drags, motion, never = 1, 2, 3, 4, 5
	for _, c := range []struct {
		event       Mouse
		from        int
		legacy, sgr string
	}{
		{Mouse{Press, LeftButton, 4, 2, 0}, presses, " %#", "0;5;3M"},
		{Mouse{Press, MiddleButton, 4, 2, 0}, presses, "!%#", "1;5;3M"},
		{Mouse{Press, RightButton, 4, 2, Super}, presses, "\"%#", "2;5;3M"},
		{Mouse{Press, LeftButton, 222, 2, 0}, presses, " \xff#", "0;223;3M"},
		{Mouse{Press, LeftButton, 232, 2, 0}, presses, " \x00#", "0;233;3M"},
		{Mouse{Release, RightButton, 4, 2, 0}, clicks, "#%#", "2;5;3m"},
		{Mouse{Release, LeftButton, 4, 2, Ctrl | Alt}, clicks, ";%#", "24;5;3m"},
		{Mouse{Release, LeftButton, -7, -1, Shift}, clicks, "'!!", "4;1;1m"},
		{Mouse{Press, WheelUp, 4, 2, 0}, clicks, "`%#", "64;5;3M"},
		{Mouse{Press, WheelUp, 4, 2, Ctrl}, clicks, "p%#", "80;5;3M"},
		{Mouse{Press, WheelDown, 4, 2, 0}, clicks, "a%#", "65;5;3M"},
		{Mouse{Press, WheelLeft, 4, 2, 0}, clicks, "b%#", "66;5;3M"},
		{Mouse{Press, WheelRight, 4, 2, 0}, clicks, "c%#", "67;5;3M"},
		{Mouse{Release, WheelRight, 4, 2, 0}, clicks, "#%#", "67;5;3m"},
		{Mouse{Motion, RightButton, 6, 2, 0}, drags, "B'#", "34;7;3M"},
		{Mouse{Motion, NoButton, 5, 2, 0}, motion, "C&#", "35;6;3M"},
		{Mouse{Release, WheelUp, 4, 2, 0}, never, "", ""},
		{Mouse{Motion, WheelUp, 4, 2, 0}, never, "", ""},
		{Mouse{Press, NoButton, 4, 2, 0}, never, "", ""},
		{Mouse{Press, 99, 4, 2, 0}, never, "", ""},
	} {
		for rung, modes := range ladder {
			for sgr, want := range map[bool]string{false: "\x1b[M" + c.legacy, true: "\x1b[<" + c.sgr} {
				modes.MouseSGR = sgr
				if rung < c.from {
					want = ""
				}
				if got := EncodeMouse(c.event, modes); string(got) != want {
					t.Errorf("%+v in mode %v, SGR %v: got %q, want %q", c.event, modes.Mouse, sgr, got, want)
				}
			}
		}
	}
}

func TestPressOnlyModeLeavesOutModifiers(t *testing.T) {
	got := EncodeMouse(Mouse{Press, LeftButton, 4, 2, Ctrl | Alt}, screen.Modes{Mouse: screen.MousePress})
	if want := "\x1b[M %#"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFocusIsReportedOnlyWhenAskedFor(t *testing.T) {
	for focused, want := range map[bool]string{true: "\x1b[I", false: "\x1b[O"} {
		if got := EncodeFocus(focused, screen.Modes{FocusEvents: true}); string(got) != want {
			t.Errorf("focused %v: got %q, want %q", focused, got, want)
		}
		if got := EncodeFocus(focused, screen.Modes{}); got != nil {
			t.Errorf("focused %v, unasked: got %q", focused, got)
		}
	}
}
