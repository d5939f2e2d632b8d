package node

import (
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/accounts"
)

const (
	backendAccount = "archipelago"
	acceptPause    = 10 * time.Millisecond
)

// dialTrusted connects, and hangs up unheard on a stranger: any account can bind the port while the backend
// is down. It looks at the far end of this very connection, since the listener could change after a look.
func dialTrusted(ctx context.Context, network, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	uid, err := awaitPeer(ctx, conn)
	if err == nil && !trusted(uid) {
		err = wire.Errorf(wire.Unavailable, "The program listening on %s belongs to uid %d, not to the node's backend, so nothing was sent to it. End that program, or use the local passphrase.", address, uid)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// trusted admits our own account, which could read the password from this process anyway.
func trusted(uid int) bool {
	return !accounts.Is(uid, accounts.Sessions) && (uid == 0 || uid == os.Getuid() || accounts.Is(uid, backendAccount))
}

func awaitPeer(ctx context.Context, conn net.Conn) (int, error) {
	far, near := conn.RemoteAddr().(*net.TCPAddr), conn.LocalAddr().(*net.TCPAddr)
	for ; ctx.Err() == nil; time.Sleep(acceptPause) {
		// A listener on [::] holds its IPv4 connections in the second table.
		for table, size := range map[string]int{"tcp": net.IPv4len, "tcp6": net.IPv6len} {
			if size == net.IPv4len && far.IP.To4() == nil {
				continue
			}
			rows, _ := os.ReadFile("/proc/self/net/" + table)
			if uid, found := socketOwner(string(rows), tableAddress(far, size), tableAddress(near, size)); found {
				return uid, nil
			}
		}
	}
	return 0, ctx.Err()
}

// socketOwner passes over a socket without an inode: one not yet accepted, or closed, can read as root's.
func socketOwner(rows, local, remote string) (uid int, found bool) {
	for row := range strings.Lines(rows) {
		if f := strings.Fields(row); len(f) > 9 && f[1] == local && f[2] == remote && f[9] != "0" {
			uid, err := strconv.Atoi(f[7])
			return uid, err == nil
		}
	}
	return 0, false
}

// tableAddress writes the last size bytes of an address as proc_net(5) does.
func tableAddress(address *net.TCPAddr, size int) string {
	var text string
	for ip := address.IP.To16()[net.IPv6len-size:]; len(ip) > 0; ip = ip[4:] {
		text += fmt.Sprintf("%08X", binary.NativeEndian.Uint32(ip))
	}
	return fmt.Sprintf("%s:%04X", text, address.Port)
}
