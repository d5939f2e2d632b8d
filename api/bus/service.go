// Package bus is the D-Bus plumbing of the helper and the owner service, for both ends.
//
// On a node the services are on the system bus, and systemd starts them. In a preview a client starts
// them. Each then holds a lock file, so that only one runs, and records beside it the address of its bus.
//
// A service calls Claim, Join, Publish and Wait, in that order. A caller uses a Client.
package bus

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/platform/accounts"
)

// The names that the bus daemon itself uses.
const (
	daemonName       = "org.freedesktop.DBus"
	nameOwnerChanged = daemonName + ".NameOwnerChanged"
	standardError    = daemonName + ".Error."
)

// Service describes one of the two services: where it is found, and how it differs from the other.
type Service struct {
	// Shared is set on a node, where one service on the system bus serves every account.
	Shared bool

	title     string // What messages call it.
	command   string // The subcommand of archy that runs it.
	busName   string
	path      dbus.ObjectPath
	iface     string
	messages  messages
	locations locations

	// usesSessionBus lets a preview's service join the login's bus, rather than start its own.
	usesSessionBus bool
	// remembersConnections is set if the service keeps state for each connection, so that a
	// client must call and watch through the same one.
	remembersConnections bool
	// startsOnCall is set if a client on a node may leave it to its first call to start the service.
	startsOnCall bool
}

// Helper describes the helper.
func Helper(dirs paths.Dirs) *Service {
	shared := isShared(dirs)
	log := dirs.Log()
	if shared {
		log = "~" + accounts.Sessions + "/.local/state/archy/helper.log"
	}
	return &Service{
		Shared:   shared,
		title:    "helper",
		command:  "helper",
		busName:  wire.BusName,
		path:     wire.ObjectPath,
		iface:    wire.Interface,
		messages: helperMessages(dirs.Lock(), log),
		locations: locations{
			dirs:         dirs,
			lock:         dirs.Lock(),
			address:      dirs.Address(),
			stopped:      dirs.Stopped(),
			socketFolder: dirs.Runtime,
		},
		usesSessionBus: dirs.Home == "",
	}
}

// Owner describes the owner service. In a preview it always has a bus of its own, because the
// helper's may die with the helper.
func Owner(dirs paths.Dirs) *Service {
	address := filepath.Join(dirs.State, wire.OwnerAddressFile)
	folder := filepath.Dir(address)
	return &Service{
		Shared:   isShared(dirs),
		title:    "owner service",
		command:  "owner",
		busName:  wire.OwnerBusName,
		path:     wire.OwnerObjectPath,
		iface:    wire.OwnerInterface,
		messages: ownerMessages(),
		locations: locations{
			dirs:         dirs,
			lock:         filepath.Join(folder, "lock"),
			address:      address,
			socketFolder: folder,
			inMemory:     filepath.Base(folder),
		},
		remembersConnections: true,
		startsOnCall:         true,
	}
}

func isShared(dirs paths.Dirs) bool { return dirs.Home == "" && accounts.Shared() }

// member returns the full name of a method or signal. One of the main interface needs no prefix.
func (s *Service) member(name string) string {
	if strings.Contains(name, ".") {
		return name
	}
	return s.iface + "." + name
}

// isOn reports whether the service has taken its name on a bus.
func (s *Service) isOn(conn *dbus.Conn) (present bool, err error) {
	err = conn.BusObject().Call(daemonName+".NameHasOwner", 0, s.busName).Store(&present)
	return present, err
}

// pidOn returns the process that has the service's name on a bus, or 0.
func (s *Service) pidOn(ctx context.Context, conn *dbus.Conn) int {
	var pid uint32
	call := conn.BusObject().CallWithContext(ctx, daemonName+".GetConnectionUnixProcessID", 0, s.busName)
	_ = call.Store(&pid) // It fails if the service has just left.
	return int(pid)
}

// departed returns the name that a signal says has left the bus. Only the daemon is believed.
func departed(signal *dbus.Signal) (name string, ok bool) {
	if signal.Sender != daemonName || signal.Name != nameOwnerChanged {
		return "", false
	}
	var oldOwner, newOwner string
	err := dbus.Store(signal.Body, &name, &oldOwner, &newOwner)
	return name, err == nil && newOwner == ""
}
