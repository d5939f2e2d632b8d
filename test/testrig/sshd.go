package testrig

import (
	"net"
	"os"
	"os/exec"
	"testing"
)

// ServeSSH serves on loopback with a configuration file, which is read anew for each connection. Each gets
// an sshd of its own, so the port is ours from the start and there is no daemon to wait for.
func ServeSSH(t testing.TB, config string) (address string) {
	t.Helper()
	sshd := Need(t, "/usr/sbin/sshd")
	_ = os.Mkdir("/run/sshd", 0o755) // Only root's server needs it.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			socket, _ := conn.(*net.TCPConn).File()
			conn.Close()
			server := exec.Command(sshd, "-i", "-q", "-f", config)
			server.Stdin, server.Stdout, server.Stderr = socket, socket, os.Stderr
			go func() {
				defer socket.Close()
				_ = server.Run() // The client reports a failure.
			}()
		}
	}()
	return listener.Addr().String()
}
