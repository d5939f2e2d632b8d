package client

import (
	"context"

	"archipelago-terminal/api/bus"
)

// Transport takes the place of D-Bus, so that a front end can be tested with no service.
// Package clienttest has one.
type Transport interface {
	// Call invokes a method by its name in interface.xml, and returns the string that it answers with.
	Call(ctx context.Context, method string, args ...any) (string, error)
	// Changes returns a channel that receives at once and after each change, and closes when ctx is done.
	// A value other than nil means that the service is away.
	Changes(ctx context.Context) <-chan error
}

// endpoint reaches one service over D-Bus, or else through a test's Transport.
type endpoint struct {
	options Options
	bus     *bus.Client
	life    context.Context // Done after Close.
	end     context.CancelFunc
}

func newEndpoint(options Options, service *bus.Service, start func(context.Context) error) endpoint {
	life, end := context.WithCancel(context.Background())
	return endpoint{options: options, bus: bus.NewClient(life, service, start), life: life, end: end}
}

func (e endpoint) invoke(ctx context.Context, repeat bus.Repeat, method string, args []any) (string, error) {
	if e.options.Transport != nil {
		return e.options.Transport.Call(ctx, method, args...)
	}
	return e.bus.Call(ctx, repeat, method, args...)
}

// watch returns when ctx is done or the client is closed.
func (e endpoint) watch(ctx context.Context, watcher bus.Watcher) {
	if e.options.Transport == nil {
		e.bus.Watch(ctx, watcher)
		return
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.life, cancel)()
	for err := range e.options.Transport.Changes(ctx) {
		if err == nil {
			err = watcher.Changed()
		}
		if err != nil {
			watcher.Away(err)
		}
	}
}
