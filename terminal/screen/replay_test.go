package screen_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"archipelago-terminal/terminal/screen"
)

// Where tmux fails a page of vttest, the file NAME-PAGE.xterm has what xterm 379 printed for it.
func TestRecordingsReplayAsInTmux(t *testing.T) {
	t.Parallel()
	eachTmux(t, func(t *testing.T, program string) {
		for name, landmark := range screen.Recordings {
			m := startTmux(t, program, 80, 24)
			s := screen.New(screen.Options{Cols: m.cols, Rows: m.rows, Widths: m.widths})
			shown := ""
			for i, page := range screen.ReadPages(t, name) {
				s.Feed(page)
				m.write(page)
				shown += s.Text()
				if want, err := os.ReadFile(fmt.Sprintf("testdata/%s-%d.xterm", name, i+1)); err == nil {
					screen.Equal(t, fmt.Sprintf("%s, page %d", name, i+1), s.Text(), string(want))
				} else if err := m.snapshot().compare(s); err != nil {
					t.Errorf("%s, page %d: %v", name, i+1, err)
				}
			}
			screen.Equal(t, name+" shows "+landmark, strings.Contains(shown, landmark), true)
		}
	})
}
