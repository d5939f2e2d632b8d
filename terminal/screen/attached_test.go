package screen_test

import (
	"fmt"
	"strings"
	"testing"

	"archipelago-terminal/terminal/screen"
)

func TestWidthsMatchTmux(t *testing.T) {
	t.Parallel()
	eachTmux(t, func(t *testing.T, program string) {
		m := startTmux(t, program, 40, 2)
		for _, sample := range screen.EmojiSamples {
			if sample.Text == "\u3164" && m.widths == screen.Tmux35Widths {
				continue // These versions leave it to the C library, and run on both old and new ones.
			}
			m.write("\r[" + sample.Text + "]")
			what := fmt.Sprintf("tmux's cursor after %+q", sample.Text)
			screen.Equal(t, what, m.show("#{cursor_x}"), fmt.Sprint(2+sample.Cells[m.widths]))
		}
	})
}

// attach makes a Screen the terminal of a real tmux client.
func (m *tmux) attach(cols int) *live {
	m.write("ready")
	client := startLive(m.t, screen.Options{Cols: cols, Rows: m.rows, Widths: m.widths}, m.command("attach")...)
	client.awaitText("ready")
	return client
}

func TestAttachedTmuxShowsItsPane(t *testing.T) {
	t.Parallel()
	eachTmux(t, func(t *testing.T, program string) {
		m := startTmux(t, program, 40, len(screen.EmojiSamples)+2)
		client := m.attach(m.cols)

		// The bar is placed by column, so a width that we count differently shows as a gap or an overlap.
		output, version := "^[H^[2J", m.show("#{version}")
		for _, sample := range screen.EmojiSamples[:len(screen.EmojiSamples)-1] {
			if version == "3.4" && strings.Contains(sample.Text, "\ufe0f") {
				continue // It leaves a stray blank in its own grid.
			}
			output += "[" + sample.Text + "]......^[9G^[4:3;38;2;1;2;3m|^[m\r\n"
		}
		if m.widths != screen.Tmux33Widths { // It cuts this short, and keeps a joiner that it does not draw.
			output += "[👨\u200d👩\u200d👧\u200d👦]......^[9G|"
		}
		m.write(screen.CSI(output))
		client.await(m.snapshot().compare)

		client.mu.Lock()
		client.screen.Feed(screen.CSI("^[2J"))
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
		client.await(func(s *screen.Screen) error {
			want := ""
			for y, left := range []string{"ready", "", "", "", "", ""} {
				want += fmt.Sprintf("%-20s│中e\u0301 %d\n", left, y+6)
			}
			if s.Text() != want || !strings.Contains(string(client.output), screen.CSI("^[22;41s")) {
				return fmt.Errorf("want margins to be used, and:\n%s\ngot:\n%s", want, s.Text())
			}
			return nil
		})
	})
}
