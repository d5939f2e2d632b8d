package codex

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/process/barepty"
	"archipelago-terminal/internal/process/child"
	"archipelago-terminal/internal/process/proc"
)

// KeeperCommand is the command of `archy` that runs Keep.
const KeeperCommand = "keep-codex"

const (
	// listening is all that a keeper prints, once its server takes connections.
	listening     = "listening"
	startPatience = time.Minute
	startPause    = 5 * time.Millisecond
	// stopPatience is how long a server gets after each SIGTERM. It ignores the first while a turn runs.
	stopPatience = 700 * time.Millisecond
)

// Keep runs a server for as long as this process's parent, the interface, lives. If the server ends first,
// it ends the interface, which would go on claiming to work.
func Keep(socket string, argv []string) error {
	runtime.LockOSThread() // The server is killed when the thread that started it ends.
	tui, _ := proc.Read(os.Getppid())
	ctx, stop := signal.NotifyContext(context.Background(), unix.SIGTERM, unix.SIGHUP, unix.SIGINT)
	defer stop()
	go func() {
		_ = tui.Wait(ctx)
		stop()
	}()

	// Its diagnostics quote the conversation, so they go nowhere.
	server := child.Command(context.Background(), argv...)
	if err := server.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(exited)
	}()
	isListening := awaitSocket(ctx, socket, exited)
	target, _ := os.Readlink(socket) // A server that ends in good order removes the link, but not its lock.
	defer removeSocket(socket, target)
	defer stopServer(server.Process.Pid, exited)
	if !isListening {
		return nil
	}
	fmt.Print(listening)
	os.Stdout.Close()
	debug.FreeOSMemory()

	select {
	case <-ctx.Done():
	case <-exited:
		const notice = "Codex's app-server stopped. The conversation is saved, and can be resumed.\r\n"
		barepty.RestoreFor(tui.ID, notice)
		tui.Signal(unix.SIGTERM)
	}
	return nil
}

func awaitSocket(ctx context.Context, socket string, exited <-chan struct{}) bool {
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	for {
		if conn, err := dialSocket(ctx, socket); err == nil {
			conn.Close()
			return true
		}
		select {
		case <-time.After(startPause):
		case <-exited:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// dialSocket follows the link itself, since a session's folder may be too deep for a socket's address.
func dialSocket(ctx context.Context, socket string) (net.Conn, error) {
	target, err := os.Readlink(socket)
	if err != nil {
		return nil, err
	}
	return new(net.Dialer).DialContext(ctx, "unix", target)
}

// stopServer ends the server's process group. A signal fails only if nothing is left to take it.
func stopServer(group int, exited <-chan struct{}) {
	for range 2 {
		select {
		case <-exited:
		default:
			_ = unix.Kill(group, unix.SIGTERM)
		}
		select {
		case <-exited:
		case <-time.After(stopPatience):
		}
	}
	_ = unix.Kill(-group, unix.SIGKILL)
}

// removeSocket removes whatever a server has left behind.
func removeSocket(socket, target string) {
	_ = os.Remove(socket)
	if target != "" {
		_ = os.Remove(target)
		_ = os.Remove(target + ".lock")
	}
}
