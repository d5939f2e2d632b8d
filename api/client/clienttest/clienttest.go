// Package clienttest has a fake service that answers by method name, for tests of front ends.
package clienttest

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"
	"golang.org/x/sys/unix"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
)

// Handler answers a call. The arguments are the D-Bus method's, so a request is a string of JSON.
type Handler func(args ...any) (answer any, err error)

// Fake stands in for one service, and is safe for concurrent use. Methods have their names in
// interface.xml: Client.Sessions calls "List", and every system operation calls "Perform".
type Fake struct {
	mu       sync.Mutex
	handlers map[string]Handler
	calls    map[string][][]any
	watchers map[chan error]bool
}

// New returns a fake that fails every call until it is given an answer.
func New() *Fake {
	return &Fake{
		handlers: map[string]Handler{},
		calls:    map[string][][]any{},
		watchers: map[chan error]bool{},
	}
}

// Client returns a helper's client that talks to the fake.
func (f *Fake) Client() *client.Client { return client.New(client.Options{Transport: f}) }

// Owner returns an owner service's client that talks to the fake.
func (f *Fake) Owner() *client.Owner { return client.NewOwner(client.Options{Transport: f}) }

// Handle has a function answer a method. A string is sent as it is, and any other answer as JSON.
// If the call's last argument is a regular file, as for History, the answer is written to it.
func (f *Fake) Handle(method string, handler Handler) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.handlers[method] = handler
}

// Answer gives a method a fixed answer.
func (f *Fake) Answer(method string, answer any) {
	f.Handle(method, func(...any) (any, error) { return answer, nil })
}

// Fail makes a method fail.
func (f *Fake) Fail(method string, err error) {
	f.Handle(method, func(...any) (any, error) { return nil, err })
}

// Calls returns the arguments of each call of a method so far.
func (f *Fake) Calls(method string) [][]any {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.calls[method])
}

// Changed tells every watcher that something has changed.
func (f *Fake) Changed() { f.notify(nil) }

// Away tells every watcher that the service is away, and why.
func (f *Fake) Away(reason error) { f.notify(reason) }

func (f *Fake) notify(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for watcher := range f.watchers {
		select {
		case <-watcher: //nolint:errcheck // A slow reader gets only the latest.
		default:
		}
		watcher <- err
	}
}

// Changes implements client.Transport.
func (f *Fake) Changes(ctx context.Context) <-chan error {
	watcher := make(chan error, 1)
	watcher <- nil

	f.mu.Lock()
	defer f.mu.Unlock()
	f.watchers[watcher] = true
	context.AfterFunc(ctx, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.watchers, watcher)
		close(watcher)
	})
	return watcher
}

// Call implements client.Transport.
func (f *Fake) Call(_ context.Context, method string, args ...any) (string, error) {
	method = strings.TrimPrefix(method, wire.SystemInterface+".")
	f.mu.Lock()
	f.calls[method] = append(f.calls[method], args)
	handler := f.handlers[method]
	f.mu.Unlock()
	if handler == nil {
		return "", wire.Errorf(wire.Failed, "The fake has no answer for %s.", method)
	}

	answer, err := handler(args...)
	if err != nil {
		return "", err
	}
	text, err := encode(answer)
	if err != nil {
		return "", err
	}
	if fd, found := outputFile(args); found {
		_, err := unix.Pwrite(fd, []byte(text), 0)
		return "", err
	}
	return text, nil
}

func encode(answer any) (string, error) {
	if text, isText := answer.(string); isText {
		return text, nil
	}
	encoded, err := json.Marshal(answer)
	return string(encoded), err
}

// outputFile returns the last argument, if that is the descriptor of a regular file.
func outputFile(args []any) (fd int, found bool) {
	if len(args) == 0 {
		return 0, false
	}
	last, isDescriptor := args[len(args)-1].(dbus.UnixFD)
	if !isDescriptor {
		return 0, false
	}
	var info unix.Stat_t
	err := unix.Fstat(int(last), &info)
	return int(last), err == nil && info.Mode&unix.S_IFMT == unix.S_IFREG
}
