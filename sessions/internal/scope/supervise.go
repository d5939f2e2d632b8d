package scope

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/daemon"
	"archipelago-terminal/internal/process/poll"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/sessions/internal/tmux"
)

const (
	// AgentLink is what SSH_AUTH_SOCK names in a session: a link in the scope's folder, to repoint on attach.
	AgentLink = "ssh-agent"
	// ProgramVariable names archy in the environment of the server's own children.
	ProgramVariable = "ARCHY_PROGRAM"

	busVariable = "DBUS_SESSION_BUS_ADDRESS"
	// settling is how long the supervisor leaves the processor to the panes that it has just started.
	settling = 100 * time.Millisecond
)

// Supervise carries out the request in the working directory, and returns when the session is over.
func Supervise() error {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, unix.SIGTERM, unix.SIGHUP, unix.SIGINT, unix.SIGUSR1)
	children := make(chan os.Signal, 1)
	signal.Notify(children, unix.SIGCHLD)
	newPanes := make(chan os.Signal, 1)
	signal.Notify(newPanes, newPaneSignal)

	var request Request
	if err := errors.Join(os.Rename(requestFile, claimedFile), readJSON(claimedFile, &request)); err != nil {
		return err
	}
	self, _ := proc.Read(os.Getpid())
	s := Scope{Dir: request.Dir, Unit: request.Unit, Supervisor: self.ID}
	defer func() { s.sweep(); reap(0) }()

	manifest := Manifest{Label: request.Label}
	if err := s.open(request); err != nil {
		manifest.Failure = err.Error()
	}
	manifest.Scope = s
	if err := writeJSON(manifestFile, manifest); err != nil || manifest.Failure != "" {
		return err
	}
	_ = os.Remove(claimedFile) // It holds the program's arguments.
	var panes sync.Map
	settled := time.After(settling)

	for {
		if status, exited := reap(s.Server.PID); exited {
			// A server that exited by itself was closed by its owner. If we were
			// told to stop, the machine may be shutting down instead.
			if _, noted := tmux.ExitStatus("."); !noted && status == 0 && len(signals) == 0 {
				return os.WriteFile(tmux.ExitFile, nil, 0o600)
			}
			return nil
		}
		select {
		case <-children:
		case <-settled:
			s.followPanes(&panes)
			debug.FreeOSMemory()
		case <-newPanes:
			s.followPanes(&panes)
		case received := <-signals:
			if received != unix.SIGUSR1 {
				return nil
			}
			_ = os.Chdir(s.Dir) // The folder may be a new one, and a long socket path leads through ours.
			s.Server.Signal(unix.SIGUSR1)
		}
	}
}

// reap collects every child that has exited, and reports whether pid was one of them.
func reap(pid int) (status unix.WaitStatus, exited bool) {
	for {
		var childStatus unix.WaitStatus
		child, _ := unix.Wait4(-1, &childStatus, unix.WNOHANG, nil)
		if child <= 0 {
			return status, exited
		}
		if child == pid {
			status, exited = childStatus, true
		}
	}
}

// open starts the server and its panes.
func (s *Scope) open(request Request) error {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("becoming a subreaper: %w", err)
	}
	program := request.Tmux
	if agent := os.Getenv("SSH_AUTH_SOCK"); agent != "" {
		_ = os.Symlink(agent, AgentLink)
	}
	isMarker := func(entry string) bool { return strings.HasPrefix(entry, daemon.Marker+"=") }
	env := slices.DeleteFunc(os.Environ(), isMarker)
	socket := paths.Socket(s.Dir, tmux.SocketName, os.Getpid())
	server := exec.Command(program, "-D", "-u", "-f", tmux.ConfigFile, "-S", socket)
	server.Env = append(slices.Clone(env),
		"SSH_AUTH_SOCK="+paths.Socket(s.Dir, AgentLink, os.Getpid()),
		// Given a bus, a tmux built for systemd moves panes to units that stop at the first OOM kill.
		busVariable+"=unix:path=/nonexistent")
	if err := server.Start(); err != nil {
		return err
	}
	started, _ := proc.Read(server.Process.Pid)
	s.Server = started.ID
	listenForNotices()
	if !awaitSocket(s.Dir, s.Server, startTimeout*3/4) {
		return fmt.Errorf("%s did not open its socket in time; "+
			"it may be older than 3.3, or the machine overloaded", program)
	}
	restoreBus := tmux.Command{"set-environment", "-gu", busVariable}
	if bus := os.Getenv(busVariable); bus != "" {
		restoreBus = tmux.Command{"set-environment", "-g", busVariable, bus}
	}
	programs := request.Programs
	if request.Windows != nil {
		programs = [][]string{tmux.Placeholder()}
	}
	commands := slices.Concat(
		[]tmux.Command{restoreBus},
		s.announcePanes(),
		tmux.Open(request.Cols, request.Rows, programs),
		s.tapPanes(len(request.Programs)),
	)
	client := tmux.Server{Dir: s.Dir, Env: env, Program: program}
	_, err := client.Run(commands...)
	if err == nil && request.Windows != nil {
		err = client.Rebuild(request.Windows)
	}
	if _, exited := tmux.ExitStatus(s.Dir); exited {
		return nil // The program was so quick that the server left before it answered.
	}
	return err
}

// awaitSocket reports whether the server has come to accept connections.
func awaitSocket(dir string, server proc.ID, patience time.Duration) bool {
	return poll.Until(patience, func() bool { return !server.Alive() || listening(dir) }) && server.Alive()
}

// listening connects, because the socket's file appears a moment before the server listens.
func listening(dir string) bool {
	folder, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer folder.Close()
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	short := filepath.Join(fmt.Sprintf("/proc/self/fd/%d", folder.Fd()), tmux.SocketName)
	return unix.Connect(fd, &unix.SockaddrUnix{Name: short}) == nil
}
