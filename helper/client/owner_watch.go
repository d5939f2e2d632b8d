package client

import (
	"context"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/helper/wire"
)

// Watch calls changed at once and after every change, on the caller's goroutine, until ctx is done or the
// client is closed. While the service is away it gives an error and a locked Lock, and tries to bring it back.
func (o *Owner) Watch(ctx context.Context, changed func(wire.Lock, error)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(o.base.life, cancel)()
	if fake := o.base.options.Transport; fake != nil {
		for err := range fake.Changes(ctx) {
			if err != nil {
				changed(wire.Lock{Locked: true}, err)
				continue
			}
			changed(o.State(ctx))
		}
		return
	}
	backoff, reported := minBackoff, ""
	for {
		began := time.Now()
		err := o.follow(ctx, func(lock wire.Lock) { reported = ""; changed(lock, nil) })
		if ctx.Err() != nil || o.base.life.Err() != nil {
			return
		}
		if err.Error() != reported {
			reported = err.Error()
			changed(wire.Lock{Locked: true}, err)
		}
		if time.Since(began) > maxBackoff {
			backoff = minBackoff
		}
		sleep(ctx, backoff)
		backoff = min(2*backoff, maxBackoff)
	}
}

// follow relays one service's changes, and returns why it stopped.
func (o *Owner) follow(ctx context.Context, changed func(wire.Lock)) error {
	starting, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	conn, err := o.connection(starting)
	if starting.Err() != nil {
		return errOwnerSilent
	} else if err != nil {
		return err
	}
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	defer conn.RemoveSignal(signals)
	for {
		lock, err := o.State(ctx)
		if err != nil {
			return err
		}
		changed(lock)
		if !awaitChange(ctx, conn, signals) {
			return wire.Errorf(wire.Unavailable, "The owner service went away, so the screen is locked. It is being restarted; sessions keep running.")
		}
	}
}

// awaitChange returns false when the service or its bus has gone. A forged signal only makes us ask again.
func awaitChange(ctx context.Context, conn *dbus.Conn, signals <-chan *dbus.Signal) bool {
	for {
		select {
		case signal, open := <-signals:
			switch {
			case !open:
				return false
			case signal.Name == wire.OwnerInterface+"."+wire.ChangedSignal:
				return true
			case signal.Sender == "org.freedesktop.DBus" && len(signal.Body) == 3 && signal.Body[2] == "":
				return false
			}
		case <-conn.Context().Done():
			return false
		case <-ctx.Done():
			return false
		}
	}
}
