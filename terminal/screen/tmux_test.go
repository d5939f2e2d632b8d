package screen_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"archipelago-terminal/terminal/screen"
	"archipelago-terminal/test/testrig"
)

// tmux is a real server with one pane, which shows whatever a test writes to it.
type tmux struct {
	t          *testing.T
	argv, env  []string
	cols, rows int
	widths     screen.Widths
	pane       *os.File
	writes     int
}

// eachTmux runs a test against the system's tmux and against the newer one.
func eachTmux(t *testing.T, test func(t *testing.T, program string)) {
	t.Run("system", func(t *testing.T) { t.Parallel(); test(t, testrig.Need(t, "tmux")) })
	t.Run("newer", func(t *testing.T) { t.Parallel(); test(t, testrig.NewerTmux(t)) })
}

func startTmux(t *testing.T, program string, cols, rows int) *tmux {
	t.Helper()
	dir, err := os.MkdirTemp("", "screen") // t.TempDir is too long for a socket.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	m := &tmux{t: t, cols: cols, rows: rows, env: testEnv(t)}
	m.argv = []string{program, "-u", "-f", os.DevNull, "-S", filepath.Join(dir, "socket")}
	m.run("start-server", ";", "set", "-g", "status", "off", ";",
		"set", "-s", "terminal-features", "xterm*:RGB:margins:usstyle:strikethrough:overline:sync:hyperlinks", ";",
		"new-session", "-d", "-x", fmt.Sprint(cols), "-y", fmt.Sprint(rows), "dd", "of="+os.DevNull)
	t.Cleanup(func() { m.run("kill-server") })
	m.widths = screen.WidthsOfTmux(m.show("#{version}"))
	m.pane = m.openPane()
	return m
}

// openPane opens the current pane's terminal, so that bytes reach tmux unchanged.
func (m *tmux) openPane() *os.File {
	pane, err := os.OpenFile(m.show("#{pane_tty}"), os.O_WRONLY|unix.O_NOCTTY, 0)
	if err != nil {
		m.t.Fatal(err)
	}
	m.t.Cleanup(func() { pane.Close() })
	testrig.Eventually(m.t, func() error { // Until dd runs, tmux may yet set the terminal's modes.
		if command := m.show("#{pane_current_command}"); command != "dd" {
			return fmt.Errorf("the pane runs %q", command)
		}
		return nil
	})
	if _, err := term.MakeRaw(int(pane.Fd())); err != nil {
		m.t.Fatal(err)
	}
	return pane
}

func (m *tmux) command(args ...string) []string {
	return append(m.argv[:len(m.argv):len(m.argv)], args...)
}

func (m *tmux) run(args ...string) string {
	m.t.Helper()
	cmd := exec.Command(m.argv[0], m.command(args...)[1:]...)
	cmd.Env = m.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		m.t.Fatalf("tmux %q: %v: %s", args, err, out)
	}
	return string(out)
}

func (m *tmux) show(format string) string { return strings.TrimSpace(m.run("display", "-p", format)) }

// write returns once the pane has taken in the output, which a title sent after it shows.
func (m *tmux) write(output string) {
	m.t.Helper()
	m.writes++
	if _, err := fmt.Fprintf(m.pane, "%s\x1b]2;%d\a", output, m.writes); err != nil {
		m.t.Fatal(err)
	}
	testrig.Eventually(m.t, func() error {
		if title := m.show("#{pane_title}"); title != fmt.Sprint(m.writes) {
			return fmt.Errorf("tmux is at write %s of %d", title, m.writes)
		}
		return nil
	})
}

// snapshot is a pane as tmux has it.
type snapshot struct {
	text   string
	styled []screen.Line
	x, y   int
}

func (m *tmux) snapshot() snapshot {
	out := m.run(
		"display", "-p", "#{cursor_x} #{cursor_y}", ";",
		"capture-pane", "-p", ";",
		"capture-pane", "-p", "-e", "-N")
	rows := strings.SplitAfter(out, "\n")
	shot := snapshot{
		text:   strings.Join(rows[1:1+m.rows], ""),
		styled: m.widths.ParseRows(strings.Join(rows[1+m.rows:], ""), m.cols),
	}
	if _, err := fmt.Sscan(rows[0], &shot.x, &shot.y); err != nil {
		m.t.Fatal(err)
	}
	shot.x = min(shot.x, m.cols-1) // tmux puts a cursor that waits to wrap past the edge.
	return shot
}

// compare checks the text, the cursor and the style of every character. Blanks are left out
// of the last, because capture-pane drops their colour at the end of a row.
func (shot snapshot) compare(s *screen.Screen) error {
	cols, _ := s.Size()
	var text string
	for y := range shot.styled {
		text += shot.styled[y].Text() + "\n"
	}
	if s.Text() != text {
		return fmt.Errorf("we show:\n%s\ntmux shows:\n%s", s.Text(), text)
	}
	// The plain capture does not pass through our parser, but it spells tabs and line drawing differently.
	plain := strings.Split(shot.text, "\n")
	for y := range shot.styled {
		row := s.Line(y).Text()
		if row != plain[y] && !strings.Contains(plain[y], "\t") && !strings.ContainsAny(row, screen.LineDrawing) {
			return fmt.Errorf("row %d is %+q, but %+q in tmux", y, row, plain[y])
		}
		for x := range cols {
			got, want := screen.Describe(s.Line(y), x), screen.Describe(&shot.styled[y], x)
			if got != want && s.Line(y).Grapheme(x) != " " {
				return fmt.Errorf("cell %d,%d is %s, but %s in tmux:\n%s", x, y, got, want, text)
			}
		}
	}
	if c := s.Cursor(); c.X != shot.x || c.Y != shot.y {
		return fmt.Errorf("the cursor is at %d,%d, but at %d,%d in tmux:\n%s", c.X, c.Y, shot.x, shot.y, text)
	}
	return nil
}
