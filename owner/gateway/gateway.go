// Package gateway turns the browser gateway on and off, and passes the owner's orders to it.
package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/child"
	"archipelago-terminal/internal/process/daemon"
	"archipelago-terminal/internal/process/poll"
	"archipelago-terminal/owner/system"
)

const (
	patience = 20 * time.Second
	unitLink = "/etc/systemd/system/multi-user.target.wants/archy-web.service"
)

var errOff = wire.Errorf(wire.Conflict, "The gateway is off. "+
	"`archy web enable` turns it on, and `archy web serve` runs it in this terminal.")

// switching is held while the gateway is turned on or off.
var switching sync.Mutex

// Gateway controls this machine's gateway. That is a systemd unit on a node, and in a preview
// a process that the owner service starts.
type Gateway struct {
	Files  paths.Web
	Shared bool
}

// enabledFile exists while the gateway is turned on.
func (g Gateway) enabledFile() string {
	if g.Shared {
		return unitLink
	}
	return filepath.Join(g.Files.Folder, "enabled")
}

func (g Gateway) enabled() bool {
	_, err := os.Lstat(g.enabledFile())
	return err == nil
}

// failureFile holds why the gateway last could not start.
func (g Gateway) failureFile() string { return filepath.Join(g.Files.Folder, "failure") }

func (g Gateway) order(verb, subject string) (wire.Gateway, error) {
	return g.send(wire.GatewayOrder{Verb: verb, Subject: subject})
}

func (g Gateway) send(order wire.GatewayOrder) (wire.Gateway, error) {
	var reply wire.GatewayReply
	err := g.Files.Control(func(socket string) error {
		conn, err := net.Dial("unix", socket)
		if err != nil {
			return err
		}
		defer conn.Close()
		if err := conn.SetDeadline(time.Now().Add(patience)); err != nil {
			return err
		}
		if err := json.NewEncoder(conn).Encode(order); err != nil {
			return err
		}
		return json.NewDecoder(conn).Decode(&reply)
	})

	reply.Gateway.Enabled = g.enabled()
	if err != nil {
		reply.Gateway.URLs = []string{}
		reply.Gateway.Devices = []wire.Device{}
		return reply.Gateway, errOff
	}
	if reply.Error != nil {
		return reply.Gateway, reply.Error
	}
	return reply.Gateway, nil
}

// Perform carries out what follows `archy web`, and returns how the gateway then stands.
func (g Gateway) Perform(verb, subject string) (wire.Gateway, error) {
	var err error
	switch verb {
	case "enable":
		err = g.enable()
	case "disable":
		err = g.disable()
	case "revoke":
		if subject != "all" {
			return g.order(verb, subject)
		}
		err = g.SignOutAll()
	case "unpair":
		return g.order(verb, subject)
	case "status":
	default:
		err = wire.Errorf(wire.NotFound, "The owner service has no operation %q for the gateway.", verb)
	}

	status, off := g.order("status", "")
	if off != nil && status.Enabled {
		status.Problem = cmp.Or(g.lastFailure(), "It is turned on, and not running. Turn it on again.")
	}
	return status, err
}

// SignOutAll works whether or not the gateway is running.
func (g Gateway) SignOutAll() error {
	if _, err := g.order("revoke", "all"); !errors.Is(err, errOff) {
		return err
	}
	if err := os.Remove(g.Files.Devices()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Resume starts a preview's gateway if it was left on, in place of one from before an upgrade.
// On a node, systemd does.
func (g Gateway) Resume(ctx context.Context) error {
	if g.Shared || !g.enabled() {
		return nil
	}
	if status, off := g.order("status", ""); off == nil {
		daemon.RetireIfReplaced(ctx, status.PID)
	}
	return g.enable()
}

func (g Gateway) enable() error {
	switching.Lock()
	defer switching.Unlock()
	_ = os.Remove(g.failureFile())
	if err := g.start(); err != nil {
		return err
	}

	poll.Until(patience, func() bool { return g.lastFailure() != "" || g.serving() })
	if !g.serving() {
		reason := cmp.Or(child.LastLine(g.lastFailure()), "`archy web status` says when it has")
		return wire.Errorf(wire.Failed, "The gateway did not start. %s.", reason)
	}
	return nil
}

func (g Gateway) lastFailure() string {
	text, _ := os.ReadFile(g.failureFile()) // There is no file unless a start has failed.
	return string(text)
}

func (g Gateway) start() error {
	if g.Shared {
		return system.AsRoot("web-on")
	}
	if err := os.MkdirAll(g.Files.Folder, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(g.enabledFile(), nil, 0o600); err != nil {
		return err
	}

	program, err := os.Executable()
	if err != nil || g.serving() {
		return err
	}
	return daemon.Start(daemon.Command("", os.Environ(), program, "web", "serve"))
}

// disable also signs every device out, so that turning it on again lets nobody back unseen.
func (g Gateway) disable() error {
	switching.Lock()
	defer switching.Unlock()
	if err := g.SignOutAll(); err != nil {
		return err
	}
	if g.Shared {
		return system.AsRoot("web-off")
	}
	_ = os.Remove(g.enabledFile())
	_, _ = g.order("stop", "") // It may be off already.
	poll.Until(patience, func() bool { return !g.serving() })
	return nil
}

func (g Gateway) serving() bool {
	_, off := g.order("status", "")
	return off == nil
}
