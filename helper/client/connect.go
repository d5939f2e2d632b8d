package client

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/accounts"
	"archipelago-terminal/internal/daemon"
	"archipelago-terminal/internal/fence"
	"archipelago-terminal/internal/paths"
)

const (
	// startRetry is the pause while another helper holds the lock but is not on the bus.
	startRetry = 25 * time.Millisecond
	// maxSilentStarts is how often a helper may die without a word before the client gives up.
	maxSilentStarts = 3
	// fenceRetry is how long a node whose firewall rules have failed gets to load them after all.
	fenceRetry = 2 * time.Second
)

// connect returns a new connection to the helper, which it starts if need be.
func (c *Client) connect(ctx context.Context) (*dbus.Conn, error) {
	for silent := 0; ; {
		if c.life.Err() != nil {
			return nil, wire.Errorf(wire.Unavailable, "The connection to the helper is closed.")
		}
		if conn := c.dial(ctx); conn != nil {
			return conn, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if ctx.Value(unaskedKey{}) != nil && c.stoppedOnPurpose() {
			return nil, errStopped
		}
		switch err := c.start(ctx); wire.KindOf(err) {
		case "":
			if silent++; silent > maxSilentStarts {
				return nil, wire.Errorf(wire.Unavailable, "The helper exits as soon as it starts. Run `archy helper` to see why.")
			}
		case wire.Conflict:
			sleep(ctx, startRetry)
		default:
			return nil, err
		}
	}
}

// dial connects to a running helper, and returns nil if there is none.
func (c *Client) dial(ctx context.Context) *dbus.Conn {
	if c.onNode() {
		return c.dialAddress(ctx, accounts.SystemBus)
	}
	for _, file := range []string{c.dirs.Address(), c.dirs.SpareAddress()} {
		recorded, err := os.ReadFile(file)
		if err != nil {
			continue
		}
		if conn := c.dialAddress(ctx, strings.TrimSpace(string(recorded))); conn != nil {
			return conn
		}
	}
	return nil
}

func (c *Client) dialAddress(ctx context.Context, address string) *dbus.Conn {
	conn, err := dbus.Dial(address, dbus.WithContext(c.life))
	if err != nil {
		return nil
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	var present bool
	if conn.Auth(nil) != nil || conn.Hello() != nil ||
		conn.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, wire.BusName).Store(&present) != nil || !present {
		conn.Close()
		return nil
	}
	return conn
}

// start runs a helper and waits until it closes its end of a pipe: silently once it
// serves, or after writing why it cannot. Conflict means that another one is running.
func (c *Client) start(ctx context.Context) error {
	if os.Getenv(wire.ConfinedVariable) != "" && c.dirs.Home == "" {
		return wire.Errorf(wire.Unavailable, "A confined run cannot reach the helper, and only the owner may do this. "+
			"Use `archy run submit`, or `archy run ask`.")
	}
	if c.onNode() {
		return activateHelper(ctx)
	}
	archy, err := c.Program()
	if err != nil {
		return wire.Errorf(wire.Unavailable, "The archy program is neither beside this one nor on PATH. Install both programs in one folder.")
	}
	report, reporter, err := os.Pipe()
	if err != nil {
		return wire.Errorf(wire.Unavailable, "The helper could not be started: %v.", err)
	}
	defer report.Close()
	cmd := daemon.Command(c.helperSlice(), c.helperEnv(), archy, "helper", "--ready-fd=3")
	cmd.ExtraFiles = []*os.File{reporter}
	err = daemon.Start(cmd)
	reporter.Close()
	if err != nil {
		return wire.Errorf(wire.Unavailable, "The helper could not be started: %v.", err)
	}
	defer context.AfterFunc(ctx, func() { report.Close() })()
	text, _ := io.ReadAll(report)
	if failure := new(wire.Error); json.Unmarshal(text, failure) == nil {
		return failure
	}
	return ctx.Err()
}

// log says where the helper's diagnostics are.
func (c *Client) log() string {
	if c.onNode() {
		return "~" + accounts.Sessions + "/.local/state/archy/helper.log"
	}
	return c.dirs.Log()
}

// onNode reports whether the helper is the machine's shared one, which only systemd starts.
func (c *Client) onNode() bool { return c.dirs.Home == "" && accounts.Shared() }

func activateHelper(ctx context.Context) error {
	// The start tries the firewall rules again. If they fail once more, the bus only says so by timing out.
	if fence.Failed() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, fenceRetry)
		defer cancel()
	}
	conn, err := dbus.Connect(accounts.SystemBus, dbus.WithContext(ctx))
	if err == nil {
		defer conn.Close()
		err = conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.StartServiceByName", 0, wire.BusName, uint32(0)).Err
	}
	if err != nil && fence.Failed() {
		return fence.Check()
	}
	if err != nil {
		return wire.Errorf(wire.Unavailable, "The helper could not be started (%v). Sessions keep running; see `systemctl status archy-helper`.", err)
	}
	return nil
}

func (c *Client) helperSlice() string {
	if daemon.Systemd() {
		return "archy.slice"
	}
	return ""
}

func (c *Client) helperEnv() []string {
	env := slices.Clone(c.options.Env)
	if env == nil {
		env = os.Environ()
	}
	if c.dirs.Home != "" {
		env = append(env, paths.HomeVariable+"="+c.dirs.Home)
	}
	return env
}

// Program returns the path of archy.
func (c *Client) Program() (string, error) {
	if c.options.Archy != "" {
		return filepath.Abs(c.options.Archy)
	}
	if self, err := os.Executable(); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), "archy")); err == nil {
			return beside, nil
		}
	}
	return exec.LookPath("archy")
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
