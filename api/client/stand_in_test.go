package client_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/bus"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
)

// startVariable makes the stand-in fail to start: "silent" gives no reason, and "explained" gives one.
const startVariable = "STAND_IN_START"

// TestMain lets the client run this program in place of archy. It is then a stand-in
// service on a real private bus, in a process that can be killed.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[2] != "--ready-fd=3" {
		m.Run()
		return
	}

	syscall.CloseOnExec(3)
	report := os.NewFile(3, "ready")
	if err := serve(os.Args[1], func() { report.Close() }); err != nil {
		_ = json.NewEncoder(report).Encode(wire.Error{Kind: wire.KindOf(err), Message: err.Error()})
	}
}

func serve(command string, ready func()) error {
	switch os.Getenv(startVariable) {
	case "silent":
		return nil
	case "explained":
		return wire.Errorf(wire.Storage, "The disk is on fire.")
	}

	dirs := paths.Resolve("")
	service := bus.Helper(dirs)
	if command == "owner" {
		service = bus.Owner(dirs)
	}
	lock, err := service.Claim()
	if err != nil {
		return err
	}
	defer lock.Close()
	server, err := service.Join()
	if err != nil {
		return err
	}
	defer server.Close()

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	s := &standIn{home: dirs.Home, server: server, stop: stop}
	err = server.Publish(bus.Offer{
		Interfaces: map[string]any{wire.Interface: s, wire.OwnerInterface: s},
		Departed:   func(dbus.Sender) {},
	})
	if err != nil {
		return err
	}
	ready()
	server.Wait(ctx)
	return nil
}

// standIn has a few methods of each service. Their first argument says what they do.
type standIn struct {
	home   string
	server *bus.Server
	stop   func()
}

// heard returns the calls that the stand-ins of a home have received.
func heard(home string) []string {
	text, _ := os.ReadFile(filepath.Join(home, "calls")) // There is no file before the first call.
	return strings.Fields(string(text))
}

// note records a call, and returns how many came before it.
func (s *standIn) note(call string) int {
	earlier := heard(s.home)
	text := strings.Join(append(earlier, call), "\n")
	if err := os.WriteFile(filepath.Join(s.home, "calls"), []byte(text), 0o600); err != nil {
		panic(err)
	}
	return len(earlier)
}

// obey carries out "work", "die" or "die-once". Any other order is a kind of error to refuse with.
func (s *standIn) obey(order string) *dbus.Error {
	earlier := s.note(order)
	if order == "die" || (order == "die-once" && earlier == 0) {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}
	if order == "work" || order == "die-once" {
		s.server.Changed()
		return nil
	}
	return bus.Refusal(&wire.Error{Kind: wire.Kind(order), Message: "Refused: 100% \xff."})
}

func (s *standIn) SetPinned(order string, _ bool) *dbus.Error { return s.obey(order) }
func (s *standIn) Forget(order string) *dbus.Error            { return s.obey(order) }
func (s *standIn) SetKeyboard(order string) *dbus.Error       { return s.obey(order) }
func (s *standIn) Unlock(_, order string) *dbus.Error         { return s.obey(order) }
func (s *standIn) WatchUsage(bool) *dbus.Error                { return nil }
func (s *standIn) State() (string, *dbus.Error)               { return `{"locked": false}`, nil }

func (s *standIn) Status() (string, *dbus.Error) {
	return fmt.Sprintf(`{"pid": %d}`, os.Getpid()), nil
}

func (s *standIn) Stop() *dbus.Error {
	s.server.MarkStopped()
	s.stop()
	return nil
}
