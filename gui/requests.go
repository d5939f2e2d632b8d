package gui

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
)

// callTimeout bounds every request, so that no screen waits for ever.
const callTimeout = 30 * time.Second

// request runs ask off the UI goroutine, and then answered on it.
func request[T any](ask func(context.Context) (T, error), answered func(T, error)) {
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
		defer cancel()
		result, err := ask(ctx)
		fyne.Do(func() { answered(result, err) })
	}()
}

// command is request for a call with no result.
func command(do func(context.Context) error, done func(error)) {
	ask := func(ctx context.Context) (struct{}, error) { return struct{}{}, do(ctx) }
	request(ask, func(_ struct{}, err error) { done(err) })
}

// refresher keeps at most one request in flight.
type refresher struct {
	asking bool
	stale  bool // Another refresh was wanted while the request was in flight.
}

// refresh is request for something that a page asks for at every change. While one request is in
// flight it makes no other; instead it calls again once that request has been answered.
func refresh[T any](r *refresher, again func(), ask func(context.Context) (T, error), answered func(T, error)) {
	if r.asking {
		r.stale = true
		return
	}
	r.asking = true
	r.stale = false
	request(ask, func(result T, err error) {
		r.asking = false
		answered(result, err)
		if r.stale {
			again()
		}
	})
}

// every repeats something on the UI goroutine. It is for changes that the helper does not announce.
func every(pause time.Duration, do func()) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		tick := time.Tick(pause)
		for {
			select {
			case <-tick:
				fyne.Do(do)
			case <-ctx.Done():
				return
			}
		}
	}()
	return stop
}
