// Package client is how every front end talks to the helper. It starts the helper when
// needed and survives its death. Failures are *wire.Error, or the context's own error.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/godbus/dbus/v5"
	"golang.org/x/sys/unix"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/paths"
)

const (
	callTimeout = 30 * time.Second
	maxAttempts = 4
)

var errUnanswered = wire.Errorf(wire.Unavailable, "The helper stopped before it answered. Sessions keep running; check the result and try again.")

// Options configure a Client. The zero value suits a normal installation.
type Options struct {
	Home  string   // Overrides ARCHY_HOME.
	Archy string   // The program that runs the helper; by default the one beside ours, or on PATH.
	Env   []string // The environment of a helper that this client starts; by default ours.
	// Transport takes the place of D-Bus in tests.
	Transport Transport
}

// Client is safe for concurrent use.
type Client struct {
	options Options
	dirs    paths.Dirs
	life    context.Context // Done after Close.
	end     context.CancelFunc
	turn    chan struct{} // Guards conn; unlike a mutex, a caller can give up waiting.
	conn    *dbus.Conn
}

// New returns a client. It connects at its first call.
func New(options Options) *Client {
	life, end := context.WithCancel(context.Background())
	return &Client{options: options, dirs: paths.Resolve(options.Home), life: life, end: end, turn: make(chan struct{}, 1)}
}

// Close ends the client's calls and watches. Its attachments and the helper carry on.
func (c *Client) Close() { c.end() }

// connection returns the shared connection, and makes another if it is closed or is the stale one.
func (c *Client) connection(ctx context.Context, stale *dbus.Conn) (*dbus.Conn, error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if c.conn != nil && c.conn != stale && c.conn.Connected() {
		return c.conn, nil
	}
	if c.conn != nil {
		c.conn.Close()
	}
	var err error
	c.conn, err = c.connect(ctx)
	return c.conn, err
}

// repeat says whether a method may be sent again when the helper died without answering.
type repeat bool

const (
	repeatable repeat = true
	onlyOnce   repeat = false
)

// call invokes a method and returns the string that it answers with, if any.
func (c *Client) call(ctx context.Context, again repeat, method string, args ...any) (string, error) {
	for _, arg := range args {
		if text, ok := arg.(string); ok {
			if err := checkText(text); err != nil {
				return "", err
			}
		}
	}
	if c.options.Transport != nil {
		return c.options.Transport.Call(ctx, method, args...)
	}
	limited, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := c.deliver(limited, again, method, args)
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case limited.Err() != nil:
		return "", wire.Errorf(wire.Unavailable, "The helper did not answer within %v. Sessions keep running; see %s.", callTimeout, c.log())
	}
	return "", err
}

func (c *Client) deliver(ctx context.Context, again repeat, method string, args []any) (reply string, err error) {
	var conn *dbus.Conn
	for range maxAttempts {
		if conn, err = c.connection(ctx, conn); err != nil {
			return "", err
		}
		call := invoke(ctx, conn, method, args...)
		if call.Err == nil {
			if len(call.Body) > 0 {
				reply, _ = call.Body[0].(string)
			}
			return reply, nil
		}
		if answer := answered(call.Err); answer != nil {
			return "", answer
		}
		if ctx.Err() != nil || (again == onlyOnce && !undelivered(call.Err)) {
			break
		}
	}
	return "", errUnanswered
}

func invoke(ctx context.Context, conn *dbus.Conn, method string, args ...any) *dbus.Call {
	return conn.Object(wire.BusName, wire.ObjectPath).CallWithContext(ctx, wire.Interface+"."+method, 0, args...)
}

// answered returns the refusal that err carries, or nil if the helper was simply not there.
func answered(err error) error {
	refusal, ok := errors.AsType[dbus.Error](err)
	if !ok {
		return nil
	}
	if kind, ours := strings.CutPrefix(refusal.Name, wire.ErrorPrefix); ours {
		return &wire.Error{Kind: wire.Kind(kind), Message: refusal.Error()}
	}
	switch strings.TrimPrefix(refusal.Name, "org.freedesktop.DBus.Error.") {
	case "UnknownMethod":
		return wire.Errorf(wire.Unavailable, "The running helper is older than this program. Run `archy helper stop` and try again; sessions keep running.")
	case "AccessDenied":
		return wire.Errorf(wire.Denied, "This account may not use the helper.")
	}
	return nil
}

// undelivered reports whether err proves that the helper never saw the call.
func undelivered(err error) bool {
	refusal, _ := errors.AsType[dbus.Error](err)
	return refusal.Name == "org.freedesktop.DBus.Error.ServiceUnknown" || errors.Is(err, unix.EPIPE)
}

// checkText refuses what neither the bus nor JSON could carry unchanged.
func checkText(texts ...string) error {
	for _, text := range texts {
		if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
			return wire.Errorf(wire.Invalid, "%q is not plain UTF-8 text. Use a name without those bytes.", text)
		}
	}
	return nil
}

func encode(request any) string {
	text, _ := json.Marshal(request) // Requests hold only strings, numbers and booleans.
	return string(text)
}

// decode reads the JSON that a call answered with.
func decode[T any](reply string, err error) (value T, _ error) {
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal([]byte(reply), &value); err != nil {
		return value, wire.Errorf(wire.Failed, "The helper's answer could not be read: %v.", err)
	}
	return value, nil
}

// contents calls a method that writes to a descriptor, so that what a terminal shows never crosses the bus.
func (c *Client) contents(ctx context.Context, method string, args ...any) (string, error) {
	fd, err := unix.MemfdCreate("archy", unix.MFD_CLOEXEC)
	if err != nil {
		return "", wire.Errorf(wire.Failed, "There is no room for the session's text: %v.", err)
	}
	file := os.NewFile(uintptr(fd), "contents")
	defer file.Close()
	if _, err := c.call(ctx, repeatable, method, append(args, dbus.UnixFD(fd))...); err != nil {
		return "", err
	}
	var text strings.Builder
	if _, err := io.Copy(&text, io.NewSectionReader(file, 0, 1<<62)); err != nil {
		return "", wire.Errorf(wire.Failed, "The session's text could not be read: %v.", err)
	}
	return text.String(), nil
}
