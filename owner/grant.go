package owner

import (
	"fmt"
	"strconv"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/node"
)

// grant is the owner's permission for sessions to change the system. It is held
// in memory alone, so a restart ends it, and it outlasts the screen's locking.
type grant struct {
	until   time.Time     // On the monotonic clock, which a change of the time does not move.
	session *node.Session // The owner's sign-in, on a node.
	expiry  *time.Timer
	release func()
}

// allow replaces any earlier grant. Sessions cannot ask for the node's password, so the sign-in must come with it.
func (s *service) allow(who caller, args []string) (any, error) {
	minutes := 0
	if len(args) == 1 {
		minutes, _ = strconv.Atoi(args[0])
	}
	if minutes < 1 || minutes > wire.MaxGrantMinutes {
		return nil, wire.Errorf(wire.Invalid, "Say for how many minutes, from 1 to %d, "+
			"as in `archy system allow 15`.", wire.MaxGrantMinutes)
	}
	s.mu.Lock()
	ready := s.machine.login == wire.NodeReady
	s.mu.Unlock()
	if ready && who.session == nil {
		return nil, wire.Errorf(wire.SignIn, "The node needs the dashboard's password for that.")
	}
	span := time.Duration(minutes) * time.Minute
	g := &grant{until: time.Now().Add(span), session: who.session, release: who.session.Hold()}
	g.expiry = time.AfterFunc(span, func() { s.replaceGrant(g, nil) })
	s.replaceGrant(nil, g)
	return wire.Changed{Message: fmt.Sprintf("Every session may change the system for %d min.", minutes)}, nil
}

// replaceGrant ends the present grant and starts next, which may be nil. If old is given, it
// does so only while old is still the present one.
func (s *service) replaceGrant(old, next *grant) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if old == nil || old == s.grant {
		s.setGrant(next)
	}
}

// setGrant needs s.mu to be held.
func (s *service) setGrant(next *grant) {
	if s.grant != nil {
		s.grant.expiry.Stop()
		s.logouts.Go(s.grant.release)
	}
	s.grant = next
	s.changed()
}
