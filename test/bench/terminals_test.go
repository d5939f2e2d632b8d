//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"archipelago-terminal/test/testrig"
)

// terminal is a contestant. Each gets JetBrains Mono in cells of 8x18 pixels, and 10,000 lines of history.
type terminal struct {
	name string
	argv []string // A program's own arguments follow.
}

func ours(t *testing.T) terminal {
	return terminal{"ours", []string{testrig.Build(t, "."), "--size", fmt.Sprintf("%dx%d", width, height), "-e"}}
}

func alacritty(t *testing.T) terminal {
	return terminal{"Alacritty", []string{
		testrig.Need(t, filepath.Join(testrig.Root(), ".tools/alacritty/bin/alacritty")),
		"-o", `font.normal.family="JetBrains Mono"`, "-o", "font.size=10",
		"-o", "window.dimensions.columns=160", "-o", "window.dimensions.lines=44",
		"-o", "scrolling.history=10000", "-e",
	}}
}

func xterm(t *testing.T) terminal {
	return terminal{"xterm", []string{
		testrig.Need(t, "xterm"), "-fa", "JetBrains Mono:pixelsize=13", "-sl", "10000", "-u8", "-e",
	}}
}

func kitty(t *testing.T) terminal {
	return terminal{"kitty", []string{
		testrig.Need(t, "kitty"), "--config", "NONE",
		"-o", "font_family=JetBrains Mono", "-o", "font_size=10", "-o", "scrollback_lines=10000",
	}}
}

func (term terminal) running(program ...string) []string { return slices.Concat(term.argv, program) }

// process is a window program on the screen.
type process struct{ *exec.Cmd }

func (s *screen) start(home *testrig.Home, argv ...string) process {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = home.Dir, append(home.Env(), "DISPLAY="+s.Name, "WINIT_X11_SCALE_FACTOR=1")
	testrig.Start(s.t, cmd, syscall.SIGKILL)
	return process{cmd}
}

func (p process) stop() {
	_ = p.Process.Kill() // It may have ended already.
	_ = p.Wait()
}

// residentMB is the memory that a process has in RAM, shared libraries and frames included.
func residentMB(t *testing.T, pid int) float64 { return statusMB(t, pid, "VmRSS:") }

func statusMB(t *testing.T, pid int, field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	must(t, err)
	_, rest, _ := strings.Cut(string(status), field)
	var kibibytes float64
	_, err = fmt.Sscan(rest, &kibibytes)
	must(t, err)
	return kibibytes / 1024
}

// idlePercent is the share of one core that a process uses over ten seconds.
func idlePercent(t *testing.T, pid int) float64 {
	const span = 10 * time.Second
	before := cpuTime(t, pid)
	time.Sleep(span)
	return 100 * float64(cpuTime(t, pid)-before) / float64(span)
}

func cpuTime(t *testing.T, pid int) (total time.Duration) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	must(t, err)
	for _, thread := range threads {
		text, _ := os.ReadFile(thread) // A thread may have ended.
		var running time.Duration
		_, _ = fmt.Sscan(string(text), &running)
		total += running
	}
	return total
}
