package screen_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"archipelago-terminal/terminal/screen"
	"archipelago-terminal/test/testrig"
)

// live is a real program on a PTY, with a Screen as its terminal.
type live struct {
	screen.NoHost
	t   *testing.T
	pty *os.File

	mu     sync.Mutex
	screen *screen.Screen
	output []byte
	title  string
}

func (l *live) Reply(p []byte) { _, _ = l.pty.Write(p) }

func (l *live) TitleChanged(title string) { l.title = title }

func testEnv(t *testing.T) []string {
	return []string{"TERM=xterm-256color", "LANG=C.UTF-8", "PATH=/usr/bin:/bin", "HOME=" + t.TempDir()}
}

func startLive(t *testing.T, o screen.Options, argv ...string) *live {
	t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = testEnv(t)
	master, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(o.Cols), Rows: uint16(o.Rows)})
	if err != nil {
		t.Fatal(err)
	}
	l := &live{t: t, pty: master}
	o.Host, o.Palette = l, screen.SamplePalette
	l.screen = screen.New(o)
	go l.read()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		master.Close()
	})
	return l
}

func (l *live) read() {
	buffer := make([]byte, 32<<10)
	for {
		n, err := l.pty.Read(buffer)
		if err != nil {
			return
		}
		l.mu.Lock()
		l.output = append(l.output, buffer[:n]...)
		_, _ = l.screen.Write(buffer[:n])
		l.mu.Unlock()
	}
}

func (l *live) press(keys string) {
	l.t.Helper()
	if _, err := l.pty.WriteString(keys); err != nil {
		l.t.Fatal(err)
	}
}

func (l *live) await(check func(*screen.Screen) error) {
	l.t.Helper()
	testrig.Eventually(l.t, func() error {
		l.mu.Lock()
		defer l.mu.Unlock()
		return check(l.screen)
	})
}

func (l *live) awaitText(text string) {
	l.t.Helper()
	l.await(func(s *screen.Screen) error {
		if !strings.Contains(s.Text(), text) {
			return fmt.Errorf("no %q in:\n%s", text, s.Text())
		}
		return nil
	})
}

func startCodex(t *testing.T) *live {
	l := startLive(t, screen.Options{Cols: 80, Rows: 24}, testrig.NewCodexTUI(t).Argv...)
	l.await(func(s *screen.Screen) error {
		if l.title != testrig.CodexReadyTitle || !strings.Contains(string(l.output), testrig.CodexReady) {
			return fmt.Errorf("Codex is not ready; its title is %q:\n%s", l.title, s.Text())
		}
		return nil
	})
	return l
}

func TestCodexRunsOnTheModel(t *testing.T) {
	t.Parallel()
	codex := startCodex(t)
	codex.press("first")
	codex.awaitText("first")
	codex.press("\x1b[13;2usecond")
	codex.awaitText("first\n  second")
}
