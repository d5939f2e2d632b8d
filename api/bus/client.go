package bus

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/godbus/dbus/v5"
)

const callTimeout = 30 * time.Second

// MaxAttempts is how often a call is sent to services that die without answering it.
const MaxAttempts = 4

// Repeat says whether a call may be sent again when the service died without answering.
type Repeat bool

// A call that is OnlyOnce is still sent again if it provably never arrived.
const (
	Repeatable Repeat = true
	OnlyOnce   Repeat = false
)

// Client calls a service. It starts the service when that is needed, survives its death, and is
// safe for concurrent use. Its failures are *wire.Error, or the context's own error.
type Client struct {
	service *Service
	life    context.Context
	start   func(context.Context) error

	// connecting lets one caller at a time replace conn. Unlike with a mutex, a caller can give up waiting.
	connecting chan struct{}
	conn       atomic.Pointer[dbus.Conn]
}

// NewClient returns a client that works until life is done. It connects at its first call, and
// calls start if the service is not there. That function ends in Service.Spawn or Service.Activate.
func NewClient(life context.Context, service *Service, start func(context.Context) error) *Client {
	return &Client{service: service, life: life, start: start, connecting: make(chan struct{}, 1)}
}

// Call invokes a method, and returns the string that it answers with, if any.
func (c *Client) Call(ctx context.Context, repeat Repeat, method string, args ...any) (string, error) {
	limited, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := c.deliver(limited, repeat, method, args)
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case limited.Err() != nil:
		return "", c.service.messages.callTimeout
	}
	return "", err
}

func (c *Client) deliver(ctx context.Context, repeat Repeat, method string, args []any) (string, error) {
	for attempt := 1; ; attempt++ {
		conn, err := c.connection(ctx)
		if err != nil {
			return "", err
		}
		reply, err := c.invoke(ctx, conn, method, args...)
		if err == nil {
			return reply, nil
		}
		if refusal := c.service.refusalIn(err); refusal != nil {
			return "", refusal
		}
		if ctx.Err() != nil {
			return "", ctx.Err()
		}

		// The next service may be on another bus, and must not inherit this connection's state.
		conn.Close()
		safeToRepeat := repeat == Repeatable || undelivered(err)
		if !safeToRepeat || attempt == MaxAttempts {
			return "", c.service.messages.unanswered(err)
		}
	}
}

// invoke sends a call once, and returns D-Bus's own error.
func (c *Client) invoke(ctx context.Context, conn *dbus.Conn, method string, args ...any) (string, error) {
	object := conn.Object(c.service.busName, c.service.path)
	call := object.CallWithContext(ctx, c.service.member(method), 0, args...)
	if call.Err != nil || len(call.Body) == 0 {
		return "", call.Err
	}
	reply, _ := call.Body[0].(string)
	return reply, nil
}

// Disconnect closes the connection that calls share. The next call makes another.
func (c *Client) Disconnect() {
	if conn := c.conn.Load(); conn != nil {
		conn.Close()
	}
}
