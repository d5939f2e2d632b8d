package owner

import (
	"context"
	"log"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/node"
)

// The node tells nobody that its password has changed, but it ends its sessions when that happens.
// So while anything that the password opened is still open, the service keeps one session, the
// witness, and asks the node whether it still knows it. The newest sign-in is always the witness:
// any later change ends it too, and it is the last to expire.

// watchPassword checks the witness until ctx is done.
func (s *service) watchPassword(ctx context.Context) {
	tick := time.Tick(lookInterval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		case <-s.reviewPassword:
		}
		s.dropUnneededWitness()
		s.checkWitness()
	}
}

// reviewPasswordSoon makes watchPassword look now, and not at its next tick.
func (s *service) reviewPasswordSoon() {
	select {
	case s.reviewPassword <- struct{}{}:
	default:
	}
}

// checkWitness ends what the password opened if the node has ended the witness. It returns the
// witness if the node vouched for it, and nil if there is none or the node did not answer.
func (s *service) checkWitness() (alive *node.Session) {
	witness := s.currentWitness()
	if witness == nil {
		return nil
	}
	ended, err := witness.Ended(context.Background())
	if err != nil {
		return nil
	}
	if !ended {
		return witness
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.witness == witness {
		s.endWhatThePasswordOpened()
	}
	return nil
}

func (s *service) currentWitness() *node.Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.witness
}

// endWhatThePasswordOpened leaves alone what the passphrase opened. The gateway signs its browsers
// out when it sees the new count. s.mu must be held.
func (s *service) endWhatThePasswordOpened() {
	log.Print("the node ended its sign-in, as a new password does; locking what that opened")
	s.setWitness(nil)
	s.password.Changes++
	for _, v := range s.visits {
		s.logout(v.session)
		v.session = nil
		v.unlocked = v.byPassphrase
	}
	if s.grant != nil && s.grant.session != nil {
		s.setGrant(nil)
	}
	s.changed()
}

// renewWitness takes a new sign-in as the witness. An earlier one stays unless the node has just
// vouched for it, since otherwise a change between the two would go unseen. s.mu must be held.
func (s *service) renewWitness(session, vouchedFor *node.Session) {
	if s.witness == nil || s.witness == vouchedFor {
		s.setWitness(session)
	}
}

// setWitness signs the old witness out, unless something else holds it. s.mu must be held.
func (s *service) setWitness(session *node.Session) {
	session.Hold()
	s.logout(s.witness)
	s.witness = session
	s.password.Watching = session != nil
}

// dropUnneededWitness signs out of the node once nothing that the password opened is left. A
// browser is stored before the visit that let it in ends, so under s.mu one of the two is seen.
func (s *service) dropUnneededWitness() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.witness == nil || s.grant != nil && s.grant.session != nil {
		return
	}
	for _, v := range s.visits {
		if v.session != nil {
			return
		}
	}
	if !s.gateway.DependsOnPassword() {
		s.setWitness(nil)
	}
}

// passwordOpened returns the present state of the watch if the password alone unlocked a visit,
// and otherwise nil. s.mu must be held.
func (s *service) passwordOpened(v *visit) *wire.PasswordWatch {
	if !v.unlocked || v.byPassphrase {
		return nil
	}
	return new(s.password)
}
