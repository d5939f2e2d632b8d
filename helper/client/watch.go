package client

import (
	"context"
	"os"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/helper/wire"
)

// The pause before a watcher looks for the helper again doubles between these.
const (
	minBackoff = 50 * time.Millisecond
	maxBackoff = 2 * time.Second
)

// WatchOptions configure Watch.
type WatchOptions struct {
	// Usage has the helper sample the live sessions, and send an event, every two seconds.
	Usage bool
}

// Event says that sessions or settings may have changed. With Err, the helper is away.
type Event struct {
	Err error
}

// Watch sends an event at once, and another after each change. A slow reader gets only the
// latest. It restarts a helper that died, but waits for one that was stopped on purpose.
// The channel closes when ctx is done or the client is closed.
func (c *Client) Watch(ctx context.Context, options WatchOptions) <-chan Event {
	events := make(chan Event, 1)
	ctx, cancel := context.WithCancel(ctx)
	release := context.AfterFunc(c.life, cancel)
	go func() {
		defer close(events)
		defer release()
		c.watch(ctx, options, func(err error) {
			select {
			case <-events:
			default:
			}
			if ctx.Err() == nil {
				events <- Event{Err: err}
			}
		})
	}()
	return events
}

func (c *Client) watch(ctx context.Context, options WatchOptions, send func(error)) {
	if fake := c.options.Transport; fake != nil {
		for err := range fake.Changes(ctx) {
			send(err)
		}
		return
	}
	backoff, reported := minBackoff, ""
	for first := true; ctx.Err() == nil; first = false {
		var err error
		if first || !c.stoppedOnPurpose() {
			began := time.Now()
			err = c.follow(ctx, options, func() { reported = ""; send(nil) })
			if time.Since(began) > maxBackoff {
				backoff = minBackoff
			}
		}
		if err == nil && c.stoppedOnPurpose() {
			err = errStopped
		} else if err == nil {
			err = wire.Errorf(wire.Unavailable, "The helper went away and is being restarted. Sessions keep running.")
		}
		if err.Error() != reported {
			reported = err.Error()
			send(err)
		}
		sleep(ctx, backoff)
		backoff = min(2*backoff, maxBackoff)
	}
}

// follow relays one helper's signals, and returns nil when it goes away. The connection is
// its own, so that the helper sees this watcher leave.
func (c *Client) follow(ctx context.Context, options WatchOptions, changed func()) error {
	starting, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	conn, err := c.connect(starting)
	if err != nil {
		if starting.Err() != nil {
			return wire.Errorf(wire.Unavailable, "The helper does not answer. Sessions keep running; see %s.", c.log())
		}
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	if conn.AddMatchSignal(dbus.WithMatchSender(wire.BusName), dbus.WithMatchInterface(wire.Interface)) != nil ||
		conn.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, wire.BusName)) != nil {
		return nil
	}
	if err := invoke(starting, conn, "WatchUsage", options.Usage).Err; err != nil {
		return answered(err)
	}
	changed()
	for signal := range signals {
		switch signal.Name {
		case wire.Interface + "." + wire.ChangedSignal:
			changed()
		case "org.freedesktop.DBus.NameOwnerChanged":
			return nil
		}
	}
	return nil
}

var errStopped = wire.Errorf(wire.Unavailable, "The helper was stopped. Sessions keep running, and the next action starts it again.")

type unaskedKey struct{}

// Unasked marks calls that no person made, such as those that follow an Event. They leave a stopped helper stopped.
func Unasked(ctx context.Context) context.Context { return context.WithValue(ctx, unaskedKey{}, true) }

func (c *Client) stoppedOnPurpose() bool {
	_, err := os.Stat(c.dirs.Stopped())
	return err == nil
}
