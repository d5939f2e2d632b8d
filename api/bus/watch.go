package bus

import (
	"context"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
)

// Watcher follows a service's changes. Its functions run on the goroutine that called Watch.
type Watcher struct {
	// Greeting names a method to call, with GreetingArgs, on each new connection. It may be empty.
	Greeting     string
	GreetingArgs []any
	// Changed is called on each new connection, and after each change. Its error counts as an outage.
	Changed func() error
	// Streamed, if it is set, is called when only a conversation has changed.
	Streamed func()
	// Away is called with the reason for an outage, and again only if the reason changes.
	Away func(error)
}

// Watch follows the service until ctx or the client's life is done. It restarts a service that
// died, but waits for one that was stopped on purpose.
func (c *Client) Watch(ctx context.Context, watcher Watcher) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()

	var reported string
	changed := watcher.Changed
	watcher.Changed = func() error {
		err := changed()
		if err == nil {
			reported = ""
		}
		return err
	}

	var backoff Backoff
	connectCtx := ctx // Starting to watch is a person's request, but reconnecting is not.
	for ctx.Err() == nil {
		began := time.Now()
		err := c.follow(connectCtx, watcher)
		if ctx.Err() != nil || c.life.Err() != nil {
			return
		}
		if err.Error() != reported {
			reported = err.Error()
			watcher.Away(err)
		}

		backoff.Failed(time.Since(began))
		backoff.Wait(ctx)
		connectCtx = Unasked(ctx)
	}
}

// follow relays the changes of one instance of the service, and returns why that ended.
func (c *Client) follow(ctx context.Context, watcher Watcher) error {
	starting, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	conn, release, err := c.watchConnection(starting)
	if err != nil && starting.Err() != nil {
		return c.service.messages.watchTimeout
	}
	if err != nil {
		return err
	}
	defer release()

	signals := make(chan *dbus.Signal, signalBuffer)
	conn.Signal(signals)
	defer conn.RemoveSignal(signals)
	if watcher.Greeting != "" {
		_, err := c.invoke(starting, conn, watcher.Greeting, watcher.GreetingArgs...)
		if refusal := c.service.refusalIn(err); refusal != nil {
			return refusal
		}
		if err != nil {
			return c.service.whyGone()
		}
	}

	for {
		if err := watcher.Changed(); err != nil {
			return err
		}
		if !c.awaitChange(ctx, conn, signals, watcher.Streamed) {
			return c.service.whyGone()
		}
	}
}

// watchConnection returns a connection that receives the service's signals. If it can, it makes one
// for this watcher alone, so that the service sees the watcher leave.
func (c *Client) watchConnection(ctx context.Context) (conn *dbus.Conn, release func(), err error) {
	if c.service.remembersConnections {
		conn, err = c.connection(ctx)
		return conn, func() {}, err
	}

	conn, err = c.connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer closeWhenDone(ctx, conn)()
	if err := c.subscribe(conn); err != nil {
		conn.Close()
		return nil, nil, c.service.whyGone()
	}
	return conn, func() { conn.Close() }, nil
}

// subscribe asks the bus for the service's signals, and for news of its departure.
func (c *Client) subscribe(conn *dbus.Conn) error {
	name := c.service.busName
	err := conn.AddMatchSignal(dbus.WithMatchSender(name), dbus.WithMatchInterface(c.service.iface))
	if err != nil {
		return err
	}
	return conn.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, name))
}

// awaitChange returns false when the service or its bus has gone. A forged signal only makes us ask again.
func (c *Client) awaitChange(ctx context.Context, conn *dbus.Conn, signals <-chan *dbus.Signal, streamed func()) bool {
	for {
		select {
		case signal, open := <-signals:
			if !open {
				return false
			}
			if signal.Name == c.service.member(wire.ChangedSignal) {
				return true
			}
			if signal.Name == c.service.member(wire.StreamedSignal) && streamed != nil {
				streamed()
			}
			if _, gone := departed(signal); gone {
				return false
			}
		case <-conn.Context().Done():
			return false
		case <-ctx.Done():
			return false
		}
	}
}

func (s *Service) whyGone() error {
	if s.stoppedOnPurpose() {
		return s.messages.stopped
	}
	return s.messages.gone
}
