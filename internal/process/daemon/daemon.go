// Package daemon starts processes that must outlive whoever started them.
package daemon

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/proc"
)

// Marker is set in the environment of such a process. Ending a session spares a process
// that has it, with its descendants, so a pane may start the helper without owning it.
const Marker = "ARCHY_DAEMON"

// Systemd reports whether this account has a systemd user manager.
func Systemd() bool {
	folder := paths.LoginRuntime()
	if folder == "" {
		return false
	}
	for _, socket := range []string{"systemd/private", "bus"} {
		if _, err := os.Stat(filepath.Join(folder, socket)); err != nil {
			return false
		}
	}
	_, err := exec.LookPath("systemd-run")
	return err == nil
}

// Command prepares argv to run in a session of its own. With a slice, it also gets a systemd
// unit of its own there, so that stopping the caller's unit leaves it alone. Either way
// it keeps the pid and the descriptors that it is started with.
func Command(slice string, env []string, argv ...string) *exec.Cmd {
	if slice != "" {
		inSlice := []string{"systemd-run", "--user", "--scope", "--quiet", "--collect", "--slice=" + slice, "--"}
		argv = append(inSlice, argv...)
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = "/"
	cmd.Env = append(env[:len(env):len(env)], Marker+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// Start starts cmd, and reaps it if it exits while this process lives.
// It gets none of the caller's blocked signals: with SIGWINCH blocked, no session would ever be resized.
func Start(cmd *exec.Cmd) error {
	runtime.LockOSThread() // A child takes its mask from the thread that starts it.
	defer runtime.UnlockOSThread()
	var none, blocked unix.Sigset_t
	if err := unix.PthreadSigmask(unix.SIG_SETMASK, &none, &blocked); err != nil {
		return err
	}
	defer func() { _ = unix.PthreadSigmask(unix.SIG_SETMASK, &blocked, nil) }() // That call has just worked.

	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}

// RetireIfReplaced ends a process that Command started, if an upgrade has since replaced its program.
// It reports whether that process has gone. One that was started by hand is left to whoever started it.
func RetireIfReplaced(ctx context.Context, pid int) bool {
	process, alive := proc.Read(pid)
	if !alive || !process.Replaced() || process.Getenv(Marker) == "" {
		return false
	}
	process.Signal(syscall.SIGTERM)
	return process.Wait(ctx) == nil
}
