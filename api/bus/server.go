package bus

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/introspect"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
)

// signalBuffer is how many signals may wait for their reader before godbus queues them itself.
const signalBuffer = 16

// Server is a service's own connection to its bus.
type Server struct {
	Address string

	service     *Service
	conn        *dbus.Conn
	daemon      *privateDaemon // Nil on the system bus and the session bus.
	unreachable chan struct{}
}

// Join connects a service to its bus. That is the system bus on a node. Elsewhere it is the session
// bus, if the service may use it and no other home's instance is on it, or else a private one.
func (s *Service) Join() (*Server, error) {
	server := &Server{service: s, unreachable: make(chan struct{})}
	var err error
	if s.Shared {
		server.Address = accounts.SystemBus
		server.conn, err = dbus.Connect(server.Address)
		if err != nil {
			return nil, noSystemBus(err)
		}
		return server, nil
	}

	server.Address = os.Getenv("DBUS_SESSION_BUS_ADDRESS")
	server.conn = s.joinSessionBus(server.Address)
	if server.conn != nil {
		return server, nil
	}

	server.daemon, err = s.startDaemon()
	if err != nil {
		return nil, err
	}
	server.Address = server.daemon.address
	server.conn, err = dbus.Connect(server.Address)
	if err != nil {
		server.daemon.close()
		return nil, err
	}
	return server, nil
}

// joinSessionBus returns nil if the session bus will not do.
func (s *Service) joinSessionBus(address string) *dbus.Conn {
	if !s.usesSessionBus || !strings.HasPrefix(address, "unix:") {
		return nil
	}
	conn, err := dbus.Connect(address)
	if err != nil {
		return nil
	}
	if taken, err := s.isOn(conn); taken || err != nil {
		conn.Close()
		return nil
	}
	return conn
}

// Offer is what a service puts on the bus.
type Offer struct {
	// Interfaces maps each interface's name to the value whose exported methods implement it.
	Interfaces map[string]any
	// XML is the answer to Introspect.
	XML string
	// Departed is told of each connection that leaves the bus.
	Departed func(dbus.Sender)
}

// Publish makes the service available. It takes the bus name last, so that a client which
// finds the name finds everything.
func (s *Server) Publish(offer Offer) error {
	if err := s.export(offer); err != nil {
		return err
	}
	if err := s.reportDepartures(offer.Departed); err != nil {
		return err
	}
	// On a node the address file serves only to be renamed by MarkStopped.
	if files := s.service.locations; !s.service.Shared || files.stopped != "" {
		if err := files.recordAddress(s.Address); err != nil {
			return err
		}
	}
	if !s.service.Shared {
		if err := s.watchReachability(); err != nil {
			log.Printf("watching the lock: %v", err)
		}
	}

	reply, err := s.conn.RequestName(s.service.busName, dbus.NameFlagDoNotQueue)
	if err != nil {
		return err
	}
	if reply != dbus.RequestNameReplyPrimaryOwner {
		return s.service.messages.nameTaken
	}
	return nil
}

func (s *Server) export(offer Offer) error {
	for name, methods := range offer.Interfaces {
		if err := s.conn.Export(methods, s.service.path, name); err != nil {
			return err
		}
	}
	return s.conn.Export(introspect.Introspectable(offer.XML), s.service.path, daemonName+".Introspectable")
}

func (s *Server) reportDepartures(report func(dbus.Sender)) error {
	signals := make(chan *dbus.Signal, signalBuffer)
	s.conn.Signal(signals)
	go func() {
		for signal := range signals {
			if name, ok := departed(signal); ok {
				report(dbus.Sender(name))
			}
		}
	}()
	noNewOwner := dbus.WithMatchArg(2, "")
	return s.conn.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), noNewOwner)
}

// Changed tells every watcher to ask again. The signal carries nothing, since anyone may hear it.
func (s *Server) Changed() {
	_ = s.conn.Emit(s.service.path, s.service.member(wire.ChangedSignal)) // It fails only once the bus has gone.
}

// Streamed tells every watcher that a conversation has grown.
func (s *Server) Streamed() {
	_ = s.conn.Emit(s.service.path, s.service.member(wire.StreamedSignal)) // It fails only once the bus has gone.
}

// Caller is who sent a call, as the bus daemon knows them.
type Caller struct {
	UID int
	PID int // 0 if it is not known.
}

// Identify asks the daemon who is behind a connection. It does not know one that has closed.
func (s *Server) Identify(sender dbus.Sender) (caller Caller, known bool) {
	var credentials map[string]dbus.Variant
	call := s.conn.BusObject().Call(daemonName+".GetConnectionCredentials", 0, string(sender))
	if err := call.Store(&credentials); err != nil {
		return Caller{}, false
	}
	uid, known := credentials["UnixUserID"].Value().(uint32)
	pid, _ := credentials["ProcessID"].Value().(uint32)
	return Caller{UID: int(uid), PID: int(pid)}, known
}

// Wait returns when ctx is done, the bus goes away, or clients can no longer find the service.
func (s *Server) Wait(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-s.conn.Context().Done():
	case <-s.unreachable:
	}
}

// Close leaves the bus, and ends it if it is private.
func (s *Server) Close() {
	s.conn.Close()
	if s.daemon != nil {
		s.daemon.close()
	}
}
