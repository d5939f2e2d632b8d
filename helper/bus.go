package helper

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
	"archipelago-terminal/internal/accounts"
	"archipelago-terminal/internal/paths"
)

const busSocket = "bus"

// bus is the helper's connection, and the private daemon behind it if there is one.
type bus struct {
	conn    *dbus.Conn
	address string
	shared  bool // Other accounts are on it.
	daemon  *os.Process
	socket  string // The daemon's.
	reaped  chan struct{}
}

// shared reports whether this helper is the node's, rather than one account's own.
func shared(dirs paths.Dirs) bool { return dirs.Home == "" && accounts.Shared() }

// joinBus connects to the system bus on a node. Elsewhere it connects to the session bus, unless there
// is none, ARCHY_HOME is set, or another home's helper is on it. Then it starts a private one.
func joinBus(dirs paths.Dirs) (*bus, error) {
	if shared(dirs) {
		conn, err := dbus.Connect(accounts.SystemBus)
		if err != nil {
			return nil, wire.Errorf(wire.Unavailable, "The system bus cannot be reached (%v). Check `systemctl status dbus`.", err)
		}
		return &bus{conn: conn, address: accounts.SystemBus, shared: true}, nil
	}
	if address := os.Getenv("DBUS_SESSION_BUS_ADDRESS"); dirs.Home == "" && strings.HasPrefix(address, "unix:") {
		if conn, err := dbus.Connect(address); err == nil {
			var taken bool
			if conn.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, wire.BusName).Store(&taken) == nil && !taken {
				return &bus{conn: conn, address: address}, nil
			}
			conn.Close()
		}
	}
	b := new(bus)
	dir, err := busFolder(dirs)
	if err == nil {
		err = b.startDaemon(dir)
	}
	if err == nil {
		b.conn, err = dbus.Connect(b.address)
	}
	if err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

// startDaemon runs a dbus-daemon that dies with the helper, however the helper dies.
func (b *bus) startDaemon(dir string) error {
	program, err := exec.LookPath("dbus-daemon")
	if err != nil {
		return wire.Errorf(wire.Unavailable, "dbus-daemon is not installed, and the helper needs it. Install it (on Debian: sudo apt install dbus-daemon) and try again.")
	}
	output, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	// Read to the end, because a warning written to a closed pipe would kill the daemon.
	defer func() { go func() { _, _ = io.Copy(io.Discard, output); output.Close() }() }()
	b.socket = filepath.Join(dir, busSocket)
	_ = os.Remove(b.socket)
	cmd := exec.Command(program, "--session", "--nofork", "--nopidfile", "--nosyslog", "--print-address", "--address=unix:path="+busSocket)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, writer, writer
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	started := make(chan error)
	b.reaped = make(chan struct{})
	go func() {
		// The signal comes when the parent thread ends, so this one must last.
		runtime.LockOSThread()
		defer close(b.reaped)
		started <- cmd.Start()
		_ = cmd.Wait()
	}()
	err = <-started
	writer.Close()
	if err != nil {
		return err
	}
	b.daemon = cmd.Process
	reason := "it exited"
	for lines := bufio.NewScanner(output); lines.Scan(); reason = lines.Text() {
		if strings.HasPrefix(lines.Text(), "unix:") {
			b.address = "unix:path=" + dbus.EscapeBusAddressValue(paths.Socket(dir, busSocket, cmd.Process.Pid))
			return nil
		}
	}
	return wire.Errorf(wire.Unavailable, "dbus-daemon could not start a bus in %s: %s.", dir, reason)
}

func (b *bus) close() {
	if b.conn != nil {
		b.conn.Close()
	}
	if b.daemon != nil {
		_ = b.daemon.Kill()
		<-b.reaped
	}
}
