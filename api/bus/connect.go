package bus

import (
	"context"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/process/daemon"
)

const (
	// startPause is the pause while another instance holds the lock file but is not on the bus.
	startPause = 25 * time.Millisecond
	// maxSilentStarts is how often a service may exit without giving a reason before the client gives up.
	maxSilentStarts = 3
)

// connection returns the connection that calls share, and makes another if it has closed.
func (c *Client) connection(ctx context.Context) (*dbus.Conn, error) {
	select {
	case c.connecting <- struct{}{}:
		defer func() { <-c.connecting }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if conn := c.conn.Load(); conn != nil && conn.Connected() {
		return conn, nil
	}

	conn, err := c.connect(ctx)
	c.conn.Store(conn)
	return conn, err
}

// connect returns a new connection to the service, which it starts if need be.
func (c *Client) connect(ctx context.Context) (*dbus.Conn, error) {
	service := c.service
	silentStarts := 0
	for {
		if c.life.Err() != nil {
			return nil, unavailable("The connection to the %s is closed.", service.title)
		}
		if service.Shared && service.startsOnCall {
			return c.dialSystemBus(ctx)
		}
		if conn := c.findCurrent(ctx); conn != nil {
			return conn, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if isUnasked(ctx) && service.stoppedOnPurpose() {
			return nil, service.messages.stopped
		}

		err := c.start(ctx)
		switch {
		case wire.KindOf(err) == wire.Conflict:
			sleep(ctx, startPause)
		case err != nil:
			return nil, err
		case silentStarts == maxSilentStarts:
			return nil, unavailable("The %s exits as soon as it starts. Run `archy %s` to see why.",
				service.title, service.command)
		default:
			silentStarts++
		}
	}
}

func (c *Client) dialSystemBus(ctx context.Context) (*dbus.Conn, error) {
	conn, err := c.dial(ctx, accounts.SystemBus, func(*dbus.Conn) error { return nil })
	if err != nil {
		return nil, noSystemBus(err)
	}
	return conn, nil
}

// findCurrent is find, but ends a preview's service that an upgrade has left running. It would lack
// this version's methods and safeguards. On a node, the package restarts the services.
func (c *Client) findCurrent(ctx context.Context) *dbus.Conn {
	conn := c.find(ctx)
	if conn == nil || c.service.Shared {
		return conn
	}
	if daemon.RetireIfReplaced(ctx, c.service.pidOn(ctx, conn)) {
		conn.Close()
		return nil
	}
	return conn
}

// find connects to a running service, and returns nil if there is none.
func (c *Client) find(ctx context.Context) *dbus.Conn {
	addresses := []string{accounts.SystemBus}
	if !c.service.Shared {
		addresses = c.service.locations.recordedAddresses()
	}
	for _, address := range addresses {
		if conn, err := c.dial(ctx, address, c.requirePresence); err == nil {
			return conn
		}
	}
	return nil
}

func (c *Client) requirePresence(conn *dbus.Conn) error {
	present, err := c.service.isOn(conn)
	if err == nil && !present {
		return c.service.messages.gone
	}
	return err
}

// dial returns a connection that has passed a check. ctx limits the dialling, not the connection's life.
func (c *Client) dial(ctx context.Context, address string, check func(*dbus.Conn) error) (*dbus.Conn, error) {
	conn, err := dbus.Dial(address, dbus.WithContext(c.life))
	if err != nil {
		return nil, err
	}
	defer closeWhenDone(ctx, conn)()

	if err := c.greet(conn, check); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (c *Client) greet(conn *dbus.Conn, check func(*dbus.Conn) error) error {
	if err := conn.Auth(nil); err != nil {
		return err
	}
	if err := conn.Hello(); err != nil {
		return err
	}
	if c.service.remembersConnections {
		// Watchers will share this connection, so it subscribes once for them all.
		if err := c.subscribe(conn); err != nil {
			return err
		}
	}
	return check(conn)
}

// Running reports whether the service is up, and does not start it.
func (c *Client) Running(ctx context.Context) bool {
	conn := c.find(ctx)
	if conn == nil {
		return false
	}
	conn.Close()
	return true
}

// closeWhenDone interrupts whatever waits on conn when ctx is done, until stop is called.
func closeWhenDone(ctx context.Context, conn *dbus.Conn) (stop func() bool) {
	return context.AfterFunc(ctx, func() { conn.Close() })
}
