package screen

import (
	"fmt"
	"strings"
	"testing"
)

// emojiSamples gives the cells that each text takes under each rule, in the order of the constants.
var emojiSamples = []struct {
	text  string
	cells [4]int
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
		for rule, want := range sample.cells {
			s := New(Options{Cols: 20, Rows: 1})
			s.SetWidths(Widths(rule))
			s.feed("[" + sample.text + "]")
			equal(t, fmt.Sprintf("cells of %+q under rule %d", sample.text, rule), s.Cursor().X-2, want)
			equal(t, "text", s.Text(), "["+sample.text+"]\n")
		}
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

func TestWidthsMatchTmux(t *testing.T) {
	t.Parallel()
	eachTmux(t, func(t *testing.T, program string) {
		m := startTmux(t, program, 40, 2)
		for _, sample := range emojiSamples {
			m.write("\r[" + sample.text + "]")
			equal(t, fmt.Sprintf("tmux's cursor after %+q", sample.text), m.show("#{cursor_x}"), fmt.Sprint(2+sample.cells[m.widths]))
		}
	})
}

// attach makes a Screen the terminal of a real tmux client.
func (m *tmux) attach(cols int) *live {
	m.write("ready")
	client := startLive(m.t, Options{Cols: cols, Rows: m.rows, Widths: m.widths}, m.command("attach")...)
	client.awaitText("ready")
	return client
}

func TestAttachedTmuxShowsItsPane(t *testing.T) {
	t.Parallel()
	eachTmux(t, func(t *testing.T, program string) {
		m := startTmux(t, program, 40, len(emojiSamples)+2)
		client := m.attach(m.cols)

		// The bar is placed by column, so a width that we count differently shows as a gap or an overlap.
		output := "^[H^[2J"
		for _, sample := range emojiSamples[:len(emojiSamples)-1] {
			output += "[" + sample.text + "]......^[9G^[4:3;38;2;1;2;3m|^[m\r\n"
		}
		if m.widths != Tmux33Widths { // It cuts this short, and keeps a joiner that it does not draw.
			output += "[👨\u200d👩\u200d👧\u200d👦]......^[9G|"
		}
		m.write(csi(output))
		client.await(m.snapshot().compare)

		client.mu.Lock()
		client.screen.feed(csi("^[2J"))
		client.mu.Unlock()
		m.run("refresh-client")
		client.await(m.snapshot().compare)
	})
}

func TestAttachedTmuxScrollsASplitWithinMargins(t *testing.T) {
	t.Parallel()
	eachTmux(t, func(t *testing.T, program string) {
		m := startTmux(t, program, 41, 6)
		client := m.attach(m.cols)
		m.run("split-window", "-h", "dd", "of=/dev/null")
		m.pane = m.openPane()
		for n := range 12 {
			m.write(fmt.Sprintf("\r\n中e\u0301 %d", n))
			client.awaitText(fmt.Sprintf("中e\u0301 %d", n))
		}
		client.await(func(s *Screen) error {
			want := ""
			for y, left := range []string{"ready", "", "", "", "", ""} {
				want += fmt.Sprintf("%-20s│中e\u0301 %d\n", left, y+6)
			}
			if s.Text() != want || !strings.Contains(string(client.output), csi("^[22;41s")) {
				return fmt.Errorf("want margins to be used, and:\n%s\ngot:\n%s", want, s.Text())
			}
			return nil
		})
	})
}
