package bus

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

	"archipelago-terminal/internal/files/paths"
)

const socketName = "bus"

// privateDaemon is a dbus-daemon that admits only this account. It dies with this process, however that dies.
type privateDaemon struct {
	address string
	socket  string
	cmd     *exec.Cmd
	reaped  chan struct{}
}

// startDaemon runs a daemon for the service, whose lock file the caller must hold.
func (s *Service) startDaemon() (*privateDaemon, error) {
	folder, err := s.locations.writable(s.locations.socketFolder)
	if err != nil {
		return nil, err
	}
	output, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	// The output is read to its end, because a warning written to a closed pipe would kill the daemon.
	defer func() { go drain(output) }()

	d := &privateDaemon{
		socket: filepath.Join(folder, socketName),
		cmd:    daemonCommand(folder, writer),
		reaped: make(chan struct{}),
	}
	_ = os.Remove(d.socket) // A daemon that was killed leaves its socket behind.
	started := make(chan error)
	go d.run(started)
	err = <-started
	writer.Close()
	if err != nil {
		return nil, s.messages.noDaemon(err)
	}

	if reason, listening := awaitListening(output); !listening {
		d.close()
		return nil, unavailable("dbus-daemon could not start a bus in %s: %s.", folder, reason)
	}
	path := paths.Socket(folder, socketName, d.cmd.Process.Pid)
	d.address = "unix:path=" + dbus.EscapeBusAddressValue(path)
	return d, nil
}

// daemonCommand names the socket by a relative path, since the whole one may be too long for a socket.
func daemonCommand(folder string, output *os.File) *exec.Cmd {
	cmd := exec.Command("dbus-daemon", "--session", "--nofork", "--nopidfile", "--nosyslog",
		"--print-address", "--address=unix:path="+socketName)
	cmd.Dir = folder
	cmd.Stdout = output
	cmd.Stderr = output
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	return cmd
}

// run keeps its thread, because Pdeathsig is sent when the thread that started the child ends.
func (d *privateDaemon) run(started chan<- error) {
	runtime.LockOSThread()
	defer close(d.reaped)
	started <- d.cmd.Start()
	_ = d.cmd.Wait()
}

// awaitListening reads until the daemon prints its address. If it exits instead, its last line is the reason.
func awaitListening(output io.Reader) (reason string, listening bool) {
	reason = "it exited"
	lines := bufio.NewScanner(output)
	for lines.Scan() {
		if strings.HasPrefix(lines.Text(), "unix:") {
			return "", true
		}
		reason = lines.Text()
	}
	return reason, false
}

func drain(output *os.File) {
	defer output.Close()
	_, _ = io.Copy(io.Discard, output)
}

func (d *privateDaemon) close() {
	_ = d.cmd.Process.Kill()
	<-d.reaped
}
