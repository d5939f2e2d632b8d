// Package barepty runs one program on a pseudo-terminal, as `xterm -e` does.
package barepty

import (
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// lastWords is how long output is still read after the program has exited; a
// background process may hold the terminal open for ever.
const lastWords = 200 * time.Millisecond

// inherited are variables that describe the terminal that we were started from.
var inherited = []string{
	"TERM", "COLORTERM", "TMUX", "TMUX_PANE", "COLUMNS", "LINES", "WINDOWID", "TERM_PROGRAM", "TERM_PROGRAM_VERSION",
}

// Program is the master end of a running program's terminal. Closing it hangs the program up.
type Program struct {
	*os.File
	status atomic.Int32
	exited chan struct{}
}

// Start runs argv on a new terminal of size cells.
func Start(argv, env []string, size image.Point) (*Program, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(inherited, name)
	}), "TERM=xterm-256color", "COLORTERM=truecolor")
	blocking, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(size.X), Rows: uint16(size.Y)})
	if err != nil {
		return nil, fmt.Errorf("%s could not be started: %w", argv[0], err)
	}
	defer blocking.Close()
	// Only a descriptor that is non-blocking when it becomes a File lets Close interrupt Read.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err = errors.Join(err, unix.SetNonblock(fd, true), eraseWholeCharacters(fd)); err != nil {
		return nil, fmt.Errorf("the terminal could not be set up: %w", err)
	}
	p := &Program{File: os.NewFile(uintptr(fd), "pty"), exited: make(chan struct{})}
	go p.wait(cmd)
	return p, nil
}

func eraseWholeCharacters(fd int) error {
	settings, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	if err != nil {
		return err
	}
	settings.Iflag |= unix.IUTF8
	return unix.IoctlSetTermios(fd, unix.TCSETS, settings)
}

func (p *Program) wait(cmd *exec.Cmd) {
	_ = cmd.Wait() // The status says all.
	status := cmd.ProcessState.ExitCode()
	if wait, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		status = 128 + int(wait.Signal())
	}
	p.status.Store(int32(status))
	close(p.exited)
	_ = p.SetReadDeadline(time.Now().Add(lastWords)) // Fails only if the terminal is closed already.
}

// Status returns the exit status, as a shell gives it, or 0 if the program outlives its terminal.
func (p *Program) Status() int {
	select {
	case <-p.exited:
	case <-time.After(lastWords):
	}
	return int(p.status.Load())
}

// Resize changes the terminal's size.
func (p *Program) Resize(cols, rows int) error {
	raw, err := p.SyscallConn()
	if err != nil {
		return err
	}
	var resizeErr error
	err = raw.Control(func(fd uintptr) {
		resizeErr = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
	})
	return errors.Join(err, resizeErr)
}
