package screen

import (
	"fmt"
	"strings"
	"testing"
)

// emojiSamples gives the cells that each text takes under each rule, in the order of the constants.
var emojiSamples = []struct {
	Text  string
	Cells [4]int
}{
	{"e\u0301", [4]int{1, 1, 1, 1}},
	{"中", [4]int{2, 2, 2, 2}},
	{"\u1112\u1161\u11ab", [4]int{2, 2, 2, 2}},
	{"क्\u200dष", [4]int{1, 1, 1, 1}},
	{"❤", [4]int{1, 1, 1, 1}},
	{"❤\ufe0f", [4]int{2, 1, 2, 2}},
	{"⌚\ufe0e", [4]int{2, 2, 2, 2}},
	{"1\ufe0f\u20e3", [4]int{2, 1, 2, 2}},
	{"👩\u200d💻", [4]int{2, 2, 2, 2}},
	{"👨\u200d👩\u200d👧", [4]int{2, 2, 2, 2}},
	{"🏳\ufe0f\u200d🌈", [4]int{2, 1, 2, 2}},
	{"🏃\u200d♂\ufe0f", [4]int{2, 2, 2, 2}},
	{"👍🏽", [4]int{2, 4, 2, 2}},
	{"👩🏽\u200d💻", [4]int{2, 4, 2, 2}},
	{"☝", [4]int{1, 1, 2, 2}},
	{"☝🏽", [4]int{2, 3, 2, 4}},
	{"中🏽", [4]int{4, 4, 2, 4}},
	{"🏽👍", [4]int{4, 4, 4, 2}},
	{"🇬", [4]int{1, 1, 2, 1}},
	{"🇬🇧", [4]int{2, 2, 2, 2}},
	{"🇬🇧🇫🇷", [4]int{4, 4, 2, 2}},
	{"\u3164", [4]int{0, 2, 0, 0}},
}

func TestWidths(t *testing.T) {
	for _, sample := range emojiSamples {
		for rule, want := range sample.Cells {
			s := New(Options{Cols: 20, Rows: 1})
			s.SetWidths(Widths(rule))
			s.feed("[" + sample.Text + "]")
			equal(t, fmt.Sprintf("cells of %+q under rule %d", sample.Text, rule), s.Cursor().X-2, want)
			equal(t, "text", s.Text(), "["+sample.Text+"]\n")
		}
	}
}

func TestStringWidth(t *testing.T) {
	widths := map[string]int{"": 0, "a b ": 4, "naïve 日本語": 12, "\u0301": 0, "a\xff": 2}
	for _, sample := range emojiSamples {
		text, cells := "["+sample.Text, 1+sample.Cells[StandardWidths]
		widths[text], widths[strings.Repeat(text, MaxCols+1)] = cells, cells*(MaxCols+1)
	}
	for text, want := range widths {
		equal(t, fmt.Sprintf("%+.12q, of %d bytes", text, len(text)), StringWidth(text), want)
	}
}

func TestWidthsOfTmux(t *testing.T) {
	for version, want := range map[string]Widths{
		"2.9": Tmux33Widths, "tmux 3.3a\n": Tmux33Widths, "3.4": Tmux35Widths, "3.5a": Tmux35Widths,
		"3.6a": Tmux36Widths, "tmux next-3.10": Tmux36Widths, "master": Tmux36Widths,
	} {
		equal(t, version, WidthsOfTmux(version), want)
	}
}
