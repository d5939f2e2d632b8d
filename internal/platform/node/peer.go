package node

import (
	"context"
	"net"
	"os"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/platform/loopback"
)

const backendAccount = "archipelago"

// dialTrusted refuses a stranger, who can bind the port while the backend is down.
func dialTrusted(ctx context.Context, _, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return loopback.Dial(ctx, address, func(uid int) error {
		if trusted(uid) {
			return nil
		}
		return wire.Errorf(wire.Unavailable, "The program listening on %s belongs to uid %d, "+
			"not to the node's backend, so nothing was sent to it. "+
			"End that program, or use the local passphrase.", address, uid)
	})
}

// trusted includes our own account, which could read the password from this process anyway.
func trusted(uid int) bool {
	if accounts.Is(uid, accounts.Sessions) {
		return false
	}
	return uid == 0 || uid == os.Getuid() || accounts.Is(uid, backendAccount)
}
