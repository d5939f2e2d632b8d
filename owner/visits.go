package owner

import (
	"os"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/node"
)

// visit is what the service knows of one connection. Locking replaces it with a new one, so a
// check that is still running unlocks nothing.
type visit struct {
	unlocked bool
	// byPassphrase is set once the passphrase has been given, so a new password does not lock the visit.
	byPassphrase bool
	pending      *node.Session // Awaits its second factor.
	session      *node.Session // Nil when the passphrase unlocked.
}

// everyone stands for all connections.
const everyone dbus.Sender = ""

// visit returns the caller's visit, which begins locked. s.mu must be held.
func (s *service) visit(sender dbus.Sender) *visit {
	if s.visits[sender] == nil {
		s.visits[sender] = new(visit)
	}
	return s.visits[sender]
}

// relock gives a connection a new, locked visit, and signs the old one out of the node.
func (s *service) relock(who dbus.Sender) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for sender, v := range s.visits {
		if who == everyone || who == sender {
			s.visits[sender] = new(visit)
			s.logout(v.session)
		}
	}
	s.reviewPasswordSoon()
}

// leave forgets a connection that has closed.
func (s *service) leave(sender dbus.Sender) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if v := s.visits[sender]; v != nil {
		delete(s.visits, sender)
		s.reviewPasswordSoon()
		s.logout(v.session)
	}
}

// logout does not make the lock wait for the backend.
func (s *service) logout(session *node.Session) {
	if session != nil {
		s.logouts.Go(session.Logout)
	}
}

func (s *service) Lock(sender dbus.Sender) *dbus.Error { return s.lock(sender, sender) }

func (s *service) LockAll(sender dbus.Sender) *dbus.Error { return s.lock(sender, everyone) }

func (s *service) lock(sender, who dbus.Sender) *dbus.Error {
	return s.do(sender, func(bool) error {
		s.relock(who)
		s.changed()
		return nil
	})
}

func (s *service) State(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func() any { return s.describe(sender) })
}

func (s *service) Status(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func() any {
		status := wire.OwnerStatus{Lock: s.describe(sender), PID: os.Getpid()}
		if !s.shared {
			status.BusAddress = s.bus.Address
		}

		s.mu.Lock()
		defer s.mu.Unlock()
		for _, v := range s.visits {
			status.Locked = status.Locked && !v.unlocked
		}
		return status
	})
}

func (s *service) describe(sender dbus.Sender) wire.Lock {
	s.lookIfUnwatched()
	s.mu.Lock()
	defer s.mu.Unlock()
	v := s.visit(sender)
	lock := wire.Lock{
		Locked:        !v.unlocked,
		NeedsCode:     v.pending != nil,
		NodeName:      s.machine.name,
		Addresses:     s.machine.addresses,
		Node:          s.machine.login,
		HasPassphrase: s.saved.Passphrase != nil,
		ClaimCommand:  s.claimCommand(),
		Timers:        s.saved.Timers,
		Keyboard:      s.saved.Keyboard,
		ShowWaiting:   s.saved.ShowWaiting,
		Password:      s.password,
	}
	if wait := time.Until(s.screen.retryAt); wait > 0 {
		lock.RetryAt = new(time.Now().Add(wait))
	}
	return lock
}
