package testrig

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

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

// keyPause is the pause between the keys that answer a dialog.
const keyPause = 300 * time.Millisecond

// Press answers a dialog with a key, and again for as long as its text stays. An agent ignores
// keys that come just after it has drawn a dialog, in case they were meant for something else.
func (v *Viewer) Press(dialog, key string) {
	v.t.Helper()
	v.See(dialog)
	v.whileShown(dialog, func() { v.Type(key) })
}

// Command types one of an agent's own commands, and sends it.
func (v *Viewer) Command(command string) {
	v.t.Helper()
	v.Type(command + " ")
	v.Press("› "+command, "\r")
}

// Choose answers a dialog with its second entry. It is given each entry as it looks while it is selected.
func (v *Viewer) Choose(first, second string) {
	v.t.Helper()
	v.See(first)
	v.whileShown(strings.TrimLeft(second, "❯› "), func() {
		if strings.Contains(v.Text(), second) {
			v.Type("\r")
		} else {
			v.Type("\x1b[B")
		}
	})
}

// whileShown acts until text has left the screen. It waits longer each time, so that a slow program catches up.
func (v *Viewer) whileShown(text string, act func()) {
	v.t.Helper()
	pause := keyPause
	next := time.Now().Add(pause)
	Eventually(v.t, func() error {
		shown := v.Text()
		if !strings.Contains(shown, text) {
			return nil
		}
		if time.Now().After(next) {
			act()
			pause *= 2
			next = time.Now().Add(pause)
		}
		return fmt.Errorf("%q is still on the screen:\n%s", text, shown)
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
