// Package client is how every front end talks to the helper and the owner service. It starts them when
// they are needed, and survives their death. Failures are *wire.Error, or the context's own error.
package client

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/godbus/dbus/v5"
	"golang.org/x/sys/unix"

	"archipelago-terminal/api/bus"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
)

// Each call says whether it may be sent again when the service died without answering.
const (
	repeatable = bus.Repeatable
	onlyOnce   = bus.OnlyOnce
)

// Options configure a Client or an Owner. The zero value suits a normal installation.
type Options struct {
	Home  string   // Overrides ARCHY_HOME.
	Archy string   // The program that runs the services; by default the one beside ours, or on PATH.
	Env   []string // The environment of a service that this client starts; by default ours.
	// Transport takes the place of D-Bus in tests.
	Transport Transport
}

// Client is the helper's client, and is safe for concurrent use.
type Client struct {
	endpoint
}

// New returns a client. It connects at its first call.
func New(options Options) *Client {
	dirs := paths.Resolve(options.Home)
	service := bus.Helper(dirs)
	start := func(ctx context.Context) error { return startHelper(ctx, service, options, dirs) }
	return &Client{newEndpoint(options, service, start)}
}

// Close ends the client's calls and watches. Its attachments and the helper carry on.
func (c *Client) Close() { c.end() }

// Program returns the path of archy.
func (c *Client) Program() (string, error) { return c.options.program() }

// Running reports whether the helper is up, and does not start it.
func (c *Client) Running(ctx context.Context) bool {
	return c.options.Transport != nil || c.bus.Running(ctx)
}

// Stop stops the helper, if it is running, and waits until it has gone. Sessions keep running.
func (c *Client) Stop(ctx context.Context) error {
	if c.options.Transport != nil {
		_, err := c.call(ctx, repeatable, "Stop")
		return err
	}
	return c.bus.Stop(ctx)
}

// call invokes a method, and returns the string that it answers with, if any.
func (c *Client) call(ctx context.Context, repeat bus.Repeat, method string, args ...any) (string, error) {
	if err := checkText(stringsIn(args)...); err != nil {
		return "", err
	}
	return c.invoke(ctx, repeat, method, args)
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

func stringsIn(args []any) []string {
	var texts []string
	for _, arg := range args {
		if text, ok := arg.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// checkText refuses what neither the bus nor JSON could carry unchanged. Its error quotes the text.
func checkText(texts ...string) error {
	for _, text := range texts {
		if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
			return wire.Errorf(wire.Invalid, "%q is not plain UTF-8 text. Use a name without those bytes.", text)
		}
	}
	return nil
}

// checkSecrets is checkText with an error that quotes nothing.
func checkSecrets(texts ...string) error {
	if checkText(texts...) != nil {
		return wire.Errorf(wire.Invalid, "That is not plain UTF-8 text. "+retypeAdvice)
	}
	return nil
}

const retypeAdvice = "Check the terminal's encoding and type it again."

func encode(request any) string {
	text, _ := json.Marshal(request) // Requests hold only strings, numbers and booleans.
	return string(text)
}

// decode reads the JSON that a call answered with.
func decode[T any](reply string, err error) (T, error) {
	var value T
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal([]byte(reply), &value); err != nil {
		return value, wire.Errorf(wire.Failed, "The helper's answer could not be read: %v.", err)
	}
	return value, nil
}
