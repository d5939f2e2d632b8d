package client

import "context"

// Transport takes the place of D-Bus, so that a front end can be tested with no service.
// Package clienttest has one.
type Transport interface {
	// Call invokes a method by its name in interface.xml, and returns the string that it answers with.
	Call(ctx context.Context, method string, args ...any) (string, error)
	// Changes returns a channel that receives at once and after each change, and closes when ctx is done.
	// A value other than nil means that the service is away.
	Changes(ctx context.Context) <-chan error
}
