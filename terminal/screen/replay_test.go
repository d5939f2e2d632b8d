package screen

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// A recording is a program's output at 80x24, with pageEnd wherever it waited for a key.
const pageEnd = "\x1b_page\x1b\\"

var recordings = []string{
	"tmux", "neovim", "htop", "lazygit", "codex", "vttest-cursor", "vttest-screen", "vttest-insert-delete",
}

func readPages(t testing.TB, name string) []string {
	t.Helper()
	recording, err := os.ReadFile("testdata/" + name + ".rec")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(recording), pageEnd), pageEnd)
}

// Where tmux fails a page of vttest, the file NAME-PAGE.xterm has what xterm 379 printed for it.
func TestRecordingsReplayAsInTmux(t *testing.T) {
	t.Parallel()
	eachTmux(t, func(t *testing.T, program string) {
		for _, name := range recordings {
			m := startTmux(t, program, 80, 24)
			s := New(Options{Cols: m.cols, Rows: m.rows, Widths: m.widths})
			for i, page := range readPages(t, name) {
				s.feed(page)
				m.write(page)
				if want, err := os.ReadFile(fmt.Sprintf("testdata/%s-%d.xterm", name, i+1)); err == nil {
					equal(t, fmt.Sprintf("%s, page %d", name, i+1), s.Text(), string(want))
				} else if err := m.snapshot().compare(s); err != nil {
					t.Errorf("%s, page %d: %v", name, i+1, err)
				}
			}
		}
	})
}
