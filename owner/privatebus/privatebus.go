// Package privatebus runs a dbus-daemon that dies with its caller, however the caller dies.
package privatebus

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/paths"
)

const socket = "bus"

// Bus is a running daemon, which admits only this account.
type Bus struct {
	Address string
	daemon  *exec.Cmd
	reaped  chan struct{}
}

// Start runs a daemon whose socket is in dir, where no other may be running.
func Start(dir string) (*Bus, error) {
	output, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	// Read to the end, because a warning written to a closed pipe would kill the daemon.
	defer func() { go drain(output) }()
	_ = os.Remove(filepath.Join(dir, socket))
	b := &Bus{reaped: make(chan struct{})}
	b.daemon = exec.Command("dbus-daemon", "--session", "--nofork", "--nopidfile", "--nosyslog", "--print-address", "--address=unix:path="+socket)
	b.daemon.Dir, b.daemon.Stdout, b.daemon.Stderr = dir, writer, writer
	b.daemon.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	started := make(chan error)
	go b.parent(started)
	err = <-started
	writer.Close()
	if err != nil {
		return nil, wire.Errorf(wire.Unavailable, "dbus-daemon could not be run (%v). Install it (on Debian: sudo apt install dbus-daemon) and try again.", err)
	}
	reason := "it exited"
	for lines := bufio.NewScanner(output); lines.Scan(); reason = lines.Text() {
		if strings.HasPrefix(lines.Text(), "unix:") {
			b.Address = "unix:path=" + dbus.EscapeBusAddressValue(paths.Socket(dir, socket, b.daemon.Process.Pid))
			return b, nil
		}
	}
	b.Close()
	return nil, wire.Errorf(wire.Unavailable, "dbus-daemon could not start a bus in %s: %s.", dir, reason)
}

// parent keeps its thread, because the daemon's signal comes when the thread that started it ends.
func (b *Bus) parent(started chan<- error) {
	runtime.LockOSThread()
	defer close(b.reaped)
	started <- b.daemon.Start()
	_ = b.daemon.Wait()
}

func drain(output *os.File) {
	defer output.Close()
	_, _ = io.Copy(io.Discard, output)
}

// Close ends the daemon and waits for it.
func (b *Bus) Close() {
	_ = b.daemon.Process.Kill()
	<-b.reaped
}
