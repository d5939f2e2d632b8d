package sessions

import (
	"bytes"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/sessions/internal/tmux"
)

// A pane's program runs under a host. tmux closes a pane as soon as its own child exits, and drops whatever
// it has not read by then, which on a busy machine is the error message. The host outlasts that reading.

const (
	// hostCommand follows `archy helper`.
	hostCommand = "host"
	// A host shows how far it has come by its name in the process table.
	hostingName  = "archy: hosting"
	finishedName = "archy: exited"
	// drainPatience is how long tmux gets to read a program's last output.
	drainPatience = 5 * time.Second
	// A program that fails sooner than this has failed to start.
	startingTime = 10 * time.Second
	// cannotRun is a shell's status for a program that it could not run.
	cannotRun = 127
)

// Host runs a program in this pane as a shell would, and returns its exit status.
func Host(argv []string) int {
	began := time.Now()
	var child int
	err := runAfterProfile(argv, func(program string, argv []string) (err error) {
		child, err = syscall.ForkExec(program, argv, &syscall.ProcAttr{
			Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Foreground: true},
		})
		return err
	})
	status := cannotRun
	if err != nil {
		fmt.Fprintln(os.Stderr, "archy:", err)
	} else {
		rename(hostingName)
		debug.FreeOSMemory()
		status = awaitStatus(child)
	}

	rename(finishedName)
	takeTerminalBack()
	// A status that no signal gave: an agent that a handoff stops has not failed.
	if status > 0 && status <= cannotRun && time.Since(began) < startingTime && hasNeighbours() {
		// Only a session's last pane is kept, so this one stays until it has been read.
		fmt.Printf("\r\nIt exited with status %d. Press Enter to close this pane.", status)
		awaitInput("\r", -1)
		return status
	}
	// tmux answers this question once it has read all that comes before it.
	const askStatus, statusIsGood = "\x1b[5n", "\x1b[0n"
	fmt.Print(askStatus)
	awaitInput(statusIsGood, drainPatience)
	return status
}

func rename(name string) {
	_ = os.WriteFile("/proc/self/comm", []byte(name), 0) // A process may always name itself.
}

// awaitStatus gives 128 plus the number for a signal, as a shell does.
func awaitStatus(child int) int {
	for {
		var status unix.WaitStatus
		_, err := unix.Wait4(child, &status, unix.WUNTRACED, nil)
		switch {
		case err != nil: // Interrupted.
		case status.Stopped():
			_ = unix.Kill(-child, unix.SIGCONT) // After Ctrl+Z there is no prompt to return to.
		case status.Signaled():
			return 128 + int(status.Signal())
		default:
			return status.ExitStatus()
		}
	}
}

// takeTerminalBack has input come here, unechoed. If the pane has closed, there is nothing to read either.
func takeTerminalBack() {
	signal.Ignore(unix.SIGTTOU)
	_ = unix.IoctlSetPointerInt(unix.Stdin, unix.TIOCSPGRP, unix.Getpgrp())
	_, _ = term.MakeRaw(unix.Stdin)
}

func hasNeighbours() bool {
	snapshot, _ := tmux.Own(strconv.Itoa(os.Getppid())).Snapshot() // A server that is closing has none.
	return len(snapshot.Panes) > 1
}

// awaitInput returns when the terminal has sent some text or has closed, or after a silence. A negative one is endless.
func awaitInput(text string, silence time.Duration) {
	timeout := -1
	if silence >= 0 {
		timeout = int(silence.Milliseconds())
	}
	var received []byte
	for !bytes.Contains(received, []byte(text)) {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(unix.Stdin), Events: unix.POLLIN}}, timeout)
		if err != nil {
			continue // Interrupted.
		}
		if ready == 0 {
			return
		}
		chunk := make([]byte, 4096)
		n, _ := unix.Read(unix.Stdin, chunk)
		if n <= 0 {
			return
		}
		received = append(received, chunk[:n]...)
	}
}

// hosted returns the command for a pane that is to run argv.
func (m *Manager) hosted(argv []string) []string {
	return append([]string{m.Program, "helper", hostCommand}, argv...)
}

// programOf returns the program that a pane's process hosts, or else that process's own pid.
func programOf(pane int, table []proc.Process) int {
	hosting := slices.ContainsFunc(table, func(p proc.Process) bool { return p.PID == pane && p.Name == hostingName })
	child := slices.IndexFunc(table, func(p proc.Process) bool { return p.Parent == pane && p.HasTTY })
	if !hosting || child < 0 {
		return pane
	}
	return table[child].PID
}
