package client

import (
	"context"
	"net"
	"os"

	"github.com/godbus/dbus/v5"
	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
)

// stream calls a method whose last argument is one end of a socket pair. It returns the other end, and the answer.
func (c *Client) stream(ctx context.Context, method string, args ...any) (*net.UnixConn, string, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, "", errNoSocket(err)
	}
	ours := os.NewFile(uintptr(pair[0]), "stream")
	defer ours.Close()
	defer unix.Close(pair[1])
	reply, err := c.call(ctx, onlyOnce, method, append(args, dbus.UnixFD(pair[1]))...)
	if err != nil {
		return nil, "", err
	}
	conn, err := net.FileConn(ours)
	if err != nil {
		return nil, "", errNoSocket(err)
	}
	return conn.(*net.UnixConn), reply, nil
}

func errNoSocket(err error) error {
	return wire.Errorf(wire.Failed, "A connection to the helper could not be opened: %v.", err)
}
