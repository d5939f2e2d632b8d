package owner

import (
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"sync"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/bus"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/platform/node"
	"archipelago-terminal/owner/gateway"
)

//go:embed interface.xml
var interfaceXML string

// service is the object on the bus. Its exported methods are the interface's, and nothing else is exported.
type service struct {
	bus       *bus.Server
	shared    bool // On a node's system bus.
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

func (s *service) publish() error {
	return s.bus.Publish(bus.Offer{
		Interfaces: map[string]any{wire.OwnerInterface: s, wire.SystemInterface: operations{s}},
		XML:        interfaceXML,
		Departed:   s.leave,
	})
}

// changed tells every watcher to ask again.
func (s *service) changed() { s.bus.Changed() }

// admit is the one place that decides who may use the service, and who administers it.
func (s *service) admit(sender dbus.Sender) (administrator bool, _ error) {
	caller, known := s.bus.Identify(sender)
	switch {
	case known && s.shared && accounts.MayUseOwner(caller.UID):
		return accounts.IsAdministrator(caller.UID), nil
	case known && !s.shared && (caller.UID == os.Getuid() || caller.UID == 0):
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
	if err != nil {
		return bus.Refusal(explain(err))
	}
	return nil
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
