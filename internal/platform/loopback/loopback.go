// Package loopback is for servers on this machine, where any account can bind a free port.
package loopback

import (
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

const acceptPause = 10 * time.Millisecond

// Dial connects, and hangs up unheard unless trust accepts the account that answers. It looks at
// the far end of this very connection, since the listener could change after a look.
func Dial(ctx context.Context, address string, trust func(uid int) error) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	uid, err := awaitPeer(ctx, conn)
	if err == nil {
		err = trust(uid)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func awaitPeer(ctx context.Context, conn net.Conn) (int, error) {
	far, near := conn.RemoteAddr().(*net.TCPAddr), conn.LocalAddr().(*net.TCPAddr)
	for ; ctx.Err() == nil; time.Sleep(acceptPause) {
		for _, s := range sockets() {
			if s.joins(far, near) {
				return strconv.Atoi(s.uid)
			}
		}
	}
	return 0, ctx.Err()
}

// socket is a row of the kernel's table, as proc_net(5) writes it.
type socket struct{ local, remote, state, uid, inode string }

// sockets reads both tables, since a listener on [::] holds its IPv4 connections in the second.
func sockets() (all []socket) {
	for _, table := range []string{"tcp", "tcp6"} {
		rows, _ := os.ReadFile("/proc/self/net/" + table)
		for row := range strings.Lines(string(rows)) {
			if f := strings.Fields(row); len(f) > 9 {
				all = append(all, socket{f[1], f[2], f[3], f[7], f[9]})
			}
		}
	}
	return all
}

// joins passes over a socket without an inode: one not yet accepted, or closed, can read as root's.
func (s socket) joins(local, remote *net.TCPAddr) bool {
	return spells(s.local, local) && spells(s.remote, remote) && s.inode != "0"
}

func spells(written string, address *net.TCPAddr) bool {
	return slices.ContainsFunc([]net.IP{address.IP.To4(), address.IP.To16()}, func(ip net.IP) bool {
		var text string
		for ; len(ip) > 0; ip = ip[4:] {
			text += fmt.Sprintf("%08X", binary.NativeEndian.Uint32(ip))
		}
		return written == fmt.Sprintf("%s:%04X", text, address.Port)
	})
}

// Exposed reports whether something listens on a port of every address.
func Exposed(port int) bool {
	const listening = "0A"
	return slices.ContainsFunc(sockets(), func(s socket) bool {
		return s.state == listening && strings.TrimLeft(s.local, "0") == fmt.Sprintf(":%04X", port)
	})
}

// FreePort returns preferred if that is free, and otherwise one that is.
func FreePort(preferred int) (int, error) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", preferred))
	if err != nil && preferred != 0 {
		return FreePort(0)
	} else if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
