package sshkey

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/child"
	"archipelago-terminal/internal/process/daemon"
	"archipelago-terminal/internal/process/login"
	"archipelago-terminal/internal/process/poll"
	"archipelago-terminal/internal/process/proc"
)

// Variable names the socket of an SSH agent.
const Variable = "SSH_AUTH_SOCK"

const (
	socketName    = "ssh-agent.sock"
	lockName      = "ssh-agent.lock"
	agentPatience = 10 * time.Second

	// keeper is a shell that holds the lock for as long as the agent lives. ssh-agent hides its environment,
	// so only this parent shows whose daemon it is, and the agent dies with it. That signal
	// would be cleared by ssh-agent's setgid bit, but for --no-new-privs.
	keeper = `setpriv --no-new-privs --pdeathsig KILL "$0" -D -a "$1" 3>&-; exit`
)

// Agent is the one ssh-agent of the product's folders. It owes nothing to the process that started it.
// Its socket is in the private memory folder, which no confined run is shown.
type Agent struct{ Dirs paths.Dirs }

// Socket returns the agent that a program should use, given the one that its environment names. That is
// the owner's own if it exists. Otherwise it is ours, which needs Start, or "" if there can be none.
func (a Agent) Socket(inherited string) (socket string, ours bool) {
	// A helper that was started in a session inherits that session's link, which will not last.
	ofSession := strings.HasPrefix(inherited, a.Dirs.Scopes()+"/") || strings.HasPrefix(inherited, "/proc/")
	if ofSession {
		inherited, _ = os.Readlink(inherited)
	}
	memory, err := a.Dirs.MakeMemory()
	if err != nil {
		return inherited, false
	}
	socket = filepath.Join(memory, socketName)
	if _, err := os.Stat(inherited); err == nil && inherited != socket {
		return inherited, false
	}
	return socket, true
}

// Start starts the agent with the account's key, unless it is running, and returns when it answers.
func (a Agent) Start() error {
	memory, err := a.Dirs.MakeMemory()
	if err != nil {
		return err
	}
	socket := filepath.Join(memory, socketName)
	started, err := spawn(socket, filepath.Join(memory, lockName))
	if err != nil {
		return err
	}
	if !poll.Until(agentPatience, func() bool { return listener(socket) != 0 }) {
		return errors.New("ssh-agent did not open its socket")
	}
	if started {
		a.AddKey()
	}
	return nil
}

// spawn starts a keeper, unless another holds the lock.
func spawn(socket, lockPath string) (started bool, err error) {
	program, err := exec.LookPath("ssh-agent")
	if err != nil {
		return false, err
	}
	lock, err := os.OpenFile(lockPath, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return false, err
	}
	defer lock.Close()
	if unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB) != nil {
		return false, nil
	}
	_ = os.Remove(socket) // An agent that was killed leaves it.

	slice := ""
	if daemon.Systemd() {
		slice = "archy.slice"
	}
	cmd := daemon.Command(slice, login.Bare(), "/bin/sh", "-c", keeper, program, socket)
	cmd.ExtraFiles = []*os.File{lock}
	return true, daemon.Start(cmd)
}

// AddKey gives the account's key to the agent, if that is running. A key with a passphrase is the owner's to add.
func (a Agent) AddKey() {
	key, _ := Find()
	memory := a.Dirs.Memory()
	if key.Path == "" || memory == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), agentPatience)
	defer cancel()
	cmd := child.Command(ctx, "ssh-add", "-q", key.Path)
	cmd.Env = append(login.Bare(), Variable+"="+filepath.Join(memory, socketName), "SSH_ASKPASS_REQUIRE=never")
	_ = cmd.Run() // ssh also reads the key's file by itself.
}

// Stop ends the agent, if it is running.
func (a Agent) Stop() {
	memory := a.Dirs.Memory()
	if memory == "" {
		return
	}
	if pid := listener(filepath.Join(memory, socketName)); pid != 0 {
		_ = unix.Kill(pid, unix.SIGTERM) // It may have just exited.
	}
}

// Listening reports whether an agent is behind a socket, or a link to one.
func Listening(socket string) bool {
	target, err := filepath.EvalSymlinks(socket) // A link's own path may be too long to connect to.
	return err == nil && listener(target) != 0
}

// listener returns the process that listens on a socket, or 0.
func listener(socket string) int {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return 0
	}
	defer conn.Close()
	return proc.Peer(conn)
}
