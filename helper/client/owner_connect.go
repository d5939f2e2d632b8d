package client

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/accounts"
	"archipelago-terminal/internal/daemon"
)

var errOwnerSilent = wire.Errorf(wire.Unavailable, "The owner service did not answer within %v. Sessions keep running.", callTimeout)

// call invokes a method and returns the string that it answers with, if any.
func (o *Owner) call(ctx context.Context, again repeat, method string, args ...any) (string, error) {
	for _, arg := range args {
		// Not checkText's own message, which would quote a secret.
		if text, ok := arg.(string); ok && checkText(text) != nil {
			return "", wire.Errorf(wire.Invalid, "That is not plain UTF-8 text. Check the terminal's encoding and type it again.")
		}
	}
	if fake := o.base.options.Transport; fake != nil {
		return fake.Call(ctx, method, args...)
	}
	limited, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := o.deliver(limited, again, method, args)
	if err != nil && ctx.Err() != nil {
		return "", ctx.Err()
	} else if err != nil && limited.Err() != nil {
		return "", errOwnerSilent
	}
	return reply, err
}

func (o *Owner) deliver(ctx context.Context, again repeat, method string, args []any) (reply string, _ error) {
	for attempt := 1; ; attempt++ {
		conn, err := o.connection(ctx)
		if err != nil {
			return "", err
		}
		call := conn.Object(wire.OwnerBusName, wire.OwnerObjectPath).CallWithContext(ctx, member(method), 0, args...)
		if call.Err == nil {
			_ = call.Store(&reply) // Most methods answer with nothing.
			return reply, nil
		}
		refusal, _ := errors.AsType[dbus.Error](call.Err)
		switch {
		case strings.HasPrefix(refusal.Name, wire.ErrorPrefix):
			return "", answered(refusal)
		case refusal.Name == "org.freedesktop.DBus.Error.AccessDenied":
			return "", wire.Errorf(wire.Denied, "This account may not use the lock. Use sudo, or an account in the group %s.", accounts.Operators)
		}
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		// Whatever became of the service, the next connection is locked.
		conn.Close()
		if attempt == maxAttempts || (again == onlyOnce && !undelivered(call.Err)) {
			return "", wire.Errorf(wire.Unavailable, "The owner service did not answer (%v). Sessions keep running. Try again; on a node, `systemctl status archy-owner` says more.", call.Err)
		}
	}
}

// member names a method in full. One of the lock's may be given by its own name.
func member(method string) string {
	if strings.Contains(method, ".") {
		return method
	}
	return wire.OwnerInterface + "." + method
}

// connection returns the one connection, and makes another, which is locked, if that has closed.
func (o *Owner) connection(ctx context.Context) (*dbus.Conn, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case o.base.turn <- struct{}{}:
	}
	defer func() { <-o.base.turn }()
	if conn := o.conn.Load(); conn != nil && conn.Connected() {
		return conn, nil
	}
	conn, err := o.connect(ctx)
	o.conn.Store(conn)
	return conn, err
}

func (o *Owner) connect(ctx context.Context) (*dbus.Conn, error) {
	for silent := 0; silent <= maxSilentStarts; {
		if ctx.Err() != nil || o.base.life.Err() != nil {
			return nil, wire.Errorf(wire.Unavailable, "The connection to the owner service is closed.")
		}
		if o.base.onNode() {
			return o.joinSystemBus(ctx)
		}
		if conn := o.joinPreview(ctx); conn != nil {
			return conn, nil
		}
		if err := o.start(ctx); wire.KindOf(err) == wire.Conflict {
			sleep(ctx, startRetry)
		} else if err != nil {
			return nil, err
		} else {
			silent++
		}
	}
	return nil, wire.Errorf(wire.Unavailable, "The owner service exits as soon as it starts. Run `archy owner` to see why.")
}

// joinSystemBus needs no service yet: the first call activates it.
func (o *Owner) joinSystemBus(ctx context.Context) (*dbus.Conn, error) {
	conn, err := dbus.Dial(accounts.SystemBus, dbus.WithContext(o.base.life))
	if err == nil {
		err = subscribe(ctx, conn)
	}
	if err != nil {
		return nil, wire.Errorf(wire.Unavailable, "The system bus cannot be reached (%v). Check `systemctl status dbus`.", err)
	}
	return conn, nil
}

// joinPreview returns nil unless the service is on the bus that it recorded.
func (o *Owner) joinPreview(ctx context.Context) *dbus.Conn {
	address, _ := os.ReadFile(filepath.Join(o.base.dirs.State, wire.OwnerAddressFile))
	conn, err := dbus.Dial(string(address), dbus.WithContext(o.base.life))
	if err != nil || subscribe(ctx, conn) != nil {
		return nil
	}
	if conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetNameOwner", 0, wire.OwnerBusName).Err != nil {
		conn.Close()
		return nil
	}
	return conn
}

// subscribe greets the bus and asks for the service's signals. It closes conn if it fails.
func subscribe(ctx context.Context, conn *dbus.Conn) error {
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	err := conn.Auth(nil)
	if err == nil {
		err = errors.Join(conn.Hello(),
			conn.AddMatchSignal(dbus.WithMatchSender(wire.OwnerBusName), dbus.WithMatchInterface(wire.OwnerInterface)),
			conn.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, wire.OwnerBusName)))
	}
	if err != nil {
		conn.Close()
	}
	return err
}

// start runs a preview's service, which reports through a pipe as the helper does.
func (o *Owner) start(ctx context.Context) error {
	archy, err := o.base.Program()
	if err != nil {
		return wire.Errorf(wire.Unavailable, "The lock needs the archy program, beside this one or on PATH. Install both programs in one folder.")
	}
	report, reporter, err := os.Pipe()
	if err == nil {
		defer report.Close()
		cmd := daemon.Command(o.base.helperSlice(), o.base.helperEnv(), archy, "owner", "--ready-fd=3")
		cmd.ExtraFiles = []*os.File{reporter}
		err = errors.Join(daemon.Start(cmd), reporter.Close())
	}
	if err != nil {
		return wire.Errorf(wire.Unavailable, "The owner service could not be started: %v.", err)
	}
	defer context.AfterFunc(ctx, func() { report.Close() })()
	var failure wire.Error
	if json.NewDecoder(report).Decode(&failure) == nil {
		return &failure
	}
	return ctx.Err()
}
