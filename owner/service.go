package owner

import (
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/introspect"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/accounts"
	"archipelago-terminal/owner/gateway"
	"archipelago-terminal/owner/node"
)

//go:embed interface.xml
var interfaceXML string

// service is the object on the bus. Its exported methods are the interface's, and nothing else is exported.
type service struct {
	conn      *dbus.Conn
	shared    bool   // On a node's system bus.
	address   string // Of a preview's bus.
	stateFile string
	backend   *node.Backend // Nil on a plain machine.
	logouts   sync.WaitGroup
	gateway   gateway.Gateway

	screen, network *door
	reviewPassword  chan struct{}

	mu       sync.Mutex // Guards the rest, and is never held across a slow check.
	saved    state
	visits   map[dbus.Sender]*visit
	machine  surroundings
	grant    *grant
	witness  *node.Session // Shows when the dashboard's password changes.
	password wire.PasswordWatch
}

// publish takes the bus name last, so a client that finds the name finds everything.
func (s *service) publish() error {
	departures := make(chan *dbus.Signal, 16)
	s.conn.Signal(departures)
	go func() {
		for signal := range departures {
			if signal.Name == "org.freedesktop.DBus.NameOwnerChanged" && signal.Sender == "org.freedesktop.DBus" {
				s.leave(dbus.Sender(signal.Body[0].(string)))
			}
		}
	}()
	err := errors.Join(
		s.conn.Export(s, wire.OwnerObjectPath, wire.OwnerInterface),
		s.conn.Export(operations{s}, wire.OwnerObjectPath, wire.SystemInterface),
		s.conn.Export(introspect.Introspectable(interfaceXML), wire.OwnerObjectPath, "org.freedesktop.DBus.Introspectable"),
		s.conn.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(2, "")))
	if err != nil {
		return err
	}
	reply, err := s.conn.RequestName(wire.OwnerBusName, dbus.NameFlagDoNotQueue)
	if err == nil && reply != dbus.RequestNameReplyPrimaryOwner {
		return errRunning
	}
	return err
}

// changed tells every connection to ask again. The signal itself says nothing, since anyone may hear it.
func (s *service) changed() {
	_ = s.conn.Emit(wire.OwnerObjectPath, wire.OwnerInterface+"."+wire.ChangedSignal)
}

// admit is the one place that decides who may use the service, and who administers it.
func (s *service) admit(sender dbus.Sender) (administrator bool, _ error) {
	var caller uint32
	err := s.conn.BusObject().Call("org.freedesktop.DBus.GetConnectionUnixUser", 0, string(sender)).Store(&caller)
	switch uid := int(caller); {
	case err == nil && s.shared && accounts.MayUseOwner(uid):
		return accounts.IsAdministrator(uid), nil
	case err == nil && !s.shared && (uid == os.Getuid() || uid == 0):
		return true, nil
	}
	return false, wire.Errorf(wire.Denied, "This account may not use the lock.")
}

// do runs a method for an admitted caller.
func (s *service) do(sender dbus.Sender, method func(administrator bool) error) *dbus.Error {
	administrator, err := s.admit(sender)
	if err == nil {
		err = method(administrator)
	}
	if err == nil {
		return nil
	}
	return onBus(err)
}

func onBus(err error) *dbus.Error {
	failure := explain(err)
	return dbus.NewError(wire.ErrorPrefix+string(failure.Kind), []any{strings.ToValidUTF8(failure.Message, "\uFFFD")})
}

// report is do for a method that answers with JSON.
func (s *service) report(sender dbus.Sender, method func() any) (string, *dbus.Error) {
	var text []byte
	failure := s.do(sender, func(bool) (err error) {
		text, err = json.Marshal(method())
		return err
	})
	return string(text), failure
}

// explain gives any error a kind, and words fit for the owner.
func explain(err error) *wire.Error {
	if known, ok := errors.AsType[*wire.Error](err); ok {
		return known
	}
	return &wire.Error{Kind: wire.Failed, Message: "The owner service could not do that: " + err.Error() + "."}
}
