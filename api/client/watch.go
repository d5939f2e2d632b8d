package client

import (
	"context"

	"archipelago-terminal/api/bus"
)

// WatchOptions configure Watch.
type WatchOptions struct {
	// Usage has the helper sample the live sessions, and send an event, every two seconds.
	Usage bool
	// Streams also sends an event, several times a second, while an agent's words stream in.
	Streams bool
}

// Event says that sessions or settings may have changed. With Err, the helper is away.
type Event struct {
	Err error
	// Streamed means that only a conversation has changed.
	Streamed bool
}

// Watch sends an event at once, and another after each change. A slow reader gets only the
// latest. It restarts a helper that died, but waits for one that was stopped on purpose.
// The channel closes when ctx is done or the client is closed.
func (c *Client) Watch(ctx context.Context, options WatchOptions) <-chan Event {
	events := make(chan Event, 1)
	send := func(err error) {
		select {
		case <-events: // Drop the event that has not been read.
		default:
		}
		if ctx.Err() == nil {
			events <- Event{Err: err}
		}
	}
	watcher := bus.Watcher{
		Greeting:     "WatchUsage",
		GreetingArgs: []any{options.Usage},
		Changed: func() error {
			send(nil)
			return nil
		},
		Away: send,
	}

	if options.Streams {
		watcher.Streamed = func() {
			select {
			case events <- Event{Streamed: true}:
			default: // The event that has not been read covers this one.
			}
		}
	}

	go func() {
		defer close(events)
		c.watch(ctx, watcher)
	}()
	return events
}

// Unasked marks calls that no person made, such as those that follow an Event.
// They do not start a helper that was stopped on purpose.
func Unasked(ctx context.Context) context.Context { return bus.Unasked(ctx) }
