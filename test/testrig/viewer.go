package testrig

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"archipelago-terminal/terminal/screen"
)

// Viewer is an 80x24 terminal without a window, at the master end of a PTY.
type Viewer struct {
	t   testing.TB
	pty io.Writer

	mu     sync.Mutex // Covers the fields below.
	screen *screen.Screen
	closed bool
}

// NewViewer reads pty until it closes, which the test's cleanup makes sure of.
func NewViewer(t testing.TB, pty io.ReadWriteCloser) *Viewer {
	v := &Viewer{t: t, pty: pty, screen: screen.New(screen.Options{Cols: 80, Rows: 24})}
	t.Cleanup(func() { pty.Close() })
	go func() {
		output := make([]byte, 4096)
		for closed := false; !closed; {
			n, err := pty.Read(output)
			closed = err != nil
			v.mu.Lock()
			_, _ = v.screen.Write(output[:n])
			v.closed = closed
			v.mu.Unlock()
		}
	}()
	return v
}

// Text returns the visible rows.
func (v *Viewer) Text() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.screen.Text()
}

// Modes returns the modes that the other end has set.
func (v *Viewer) Modes() screen.Modes {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.screen.Modes()
}

// Type sends keys.
func (v *Viewer) Type(keys string) {
	v.t.Helper()
	if _, err := io.WriteString(v.pty, keys); err != nil {
		v.t.Fatalf("typing %q: %v", keys, err)
	}
}

// See waits until text is on the screen, on one row or wrapped over several.
func (v *Viewer) See(text string) {
	v.t.Helper()
	unspaced := strings.NewReplacer("\n", "", " ", "")
	Eventually(v.t, func() error {
		if shown := v.Text(); !strings.Contains(unspaced.Replace(shown), unspaced.Replace(text)) {
			return fmt.Errorf("%q is not on the screen:\n%s", text, shown)
		}
		return nil
	})
}

// WaitClosed waits until the other end has closed.
func (v *Viewer) WaitClosed() {
	v.t.Helper()
	Eventually(v.t, func() error {
		v.mu.Lock()
		defer v.mu.Unlock()
		if !v.closed {
			return fmt.Errorf("the terminal is still open:\n%s", v.screen.Text())
		}
		return nil
	})
}
