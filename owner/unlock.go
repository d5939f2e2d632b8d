package owner

import (
	"context"
	"fmt"
	"log"
	"math"
	"net/netip"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/node"
)

// try is one attempt to unlock. It holds copies, so that its check can run without s.mu.
type try struct {
	proof      wire.Proof
	secret     string
	door       *door
	from       netip.Addr // The browser's address, for a try from the network.
	visit      *visit
	passphrase *hash
	session    *node.Session // The sign-in that a code continues, or that a password has begun.
	witness    *node.Session // The earlier sign-in, if the node still knew it after this one.
	before     failures
	recorded   bool // The try is on disk.
}

func (s *service) Unlock(sender dbus.Sender, proof, secret string) *dbus.Error {
	return s.do(sender, func(bool) error {
		return s.unlock(sender, &try{proof: wire.Proof(proof), secret: secret, door: s.screen})
	})
}

// UnlockRemote is Unlock for the gateway, on behalf of a browser at an address.
func (s *service) UnlockRemote(sender dbus.Sender, proof, secret, address string) *dbus.Error {
	return s.do(sender, func(bool) error {
		from, err := netip.ParseAddr(address)
		if err != nil {
			return wire.Errorf(wire.Invalid, "%.80q is not an IP address. Give the browser's.", address)
		}
		return s.unlock(sender, &try{proof: wire.Proof(proof), secret: secret, door: s.network, from: from})
	})
}

func (s *service) unlock(sender dbus.Sender, t *try) error {
	if !t.door.checking.TryLock() {
		return wire.Errorf(wire.Busy, "Another try is being checked. Try again in a moment.")
	}
	defer t.door.checking.Unlock()
	if err := s.begin(sender, t); err != nil {
		return err
	}
	defer s.changed()
	verdict := s.check(t)
	if verdict == nil && t.session != nil {
		// A change of the password must be seen before this sign-in becomes the witness.
		t.witness = s.checkWitness()
	}
	return s.finish(sender, t, verdict)
}

// begin records the try as a failure before it is checked, so that killing the service earns no free try.
func (s *service) begin(sender dbus.Sender, t *try) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	t.visit = s.visit(sender)
	t.passphrase = s.saved.Passphrase
	t.before = *t.door.count(&s.saved)
	t.session = t.visit.pending
	if err := s.precheck(t); err != nil {
		return err
	}
	t.recorded = s.record(t.door, t.before.oneMore())
	return nil
}

// precheck refuses, without counting it, a try that could not succeed.
func (s *service) precheck(t *try) error {
	wait := time.Until(t.door.retryAt)
	switch {
	case t.proof != wire.Passphrase && t.proof != wire.NodePassword && t.proof != wire.NodeCode:
		return wire.Errorf(wire.Invalid, "The proof must be %q, %q or %q.",
			wire.NodePassword, wire.NodeCode, wire.Passphrase)
	case t.secret == "":
		return wire.Errorf(wire.Invalid, "Type the %s first.", t.proof)
	case len(t.secret) > wire.MaxSecretBytes:
		return wire.Errorf(wire.Invalid, "That is too long for a %s: the limit is %d bytes.",
			t.proof, wire.MaxSecretBytes)
	case t.proof == wire.Passphrase && t.passphrase == nil:
		return wire.Errorf(wire.Conflict, "No passphrase has been set. "+
			"An administrator sets one with: %s", s.claimCommand())
	case t.proof != wire.Passphrase && s.backend == nil:
		return wire.Errorf(wire.Conflict, "This machine has no Archipelago dashboard. Use the local passphrase.")
	case t.proof == wire.NodeCode && (t.session == nil || !t.session.NeedsCode()):
		t.visit.pending = nil
		s.changed()
		return wire.Errorf(wire.Conflict, "No code is due, or the sign-in has expired. "+
			"Enter the dashboard's password first.")
	case wait > 0:
		return wire.Errorf(wire.Limit, "There have been too many wrong tries. Try again in %s.", seconds(wait))
	}
	return nil
}

// check returns nil for the right secret, Denied for a wrong one, and another kind if nobody judged it.
func (s *service) check(t *try) (err error) {
	if !t.recorded {
		time.Sleep(firstDelay) // A restart would forget this try, so its delay comes first.
	}
	switch t.proof {
	case wire.NodePassword:
		t.session, err = s.backend.For(t.from).Login(context.Background(), t.secret)
	case wire.NodeCode:
		err = t.session.Confirm(context.Background(), t.secret)
	case wire.Passphrase:
		if !t.passphrase.matches(t.secret) {
			return wire.Errorf(wire.Denied, "That is not the passphrase. Check the keyboard layout and try again.")
		}
		t.session = nil
	}
	return err
}

func (s *service) finish(sender dbus.Sender, t *try, verdict error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	t.visit.pending = nil
	if t.session != nil && t.session.NeedsCode() {
		t.visit.pending = t.session
	}
	switch {
	case wire.KindOf(verdict) == wire.Denied:
		count := t.door.count(&s.saved)
		t.door.retryAt = time.Now().Add(count.delay())
		log.Printf("wrong %s %s, %d in a row", t.proof, t.door.name, count.Count)
		return verdict
	case verdict != nil, t.visit.pending != nil:
		// The password alone clears nothing, or whoever has it could guess codes without end.
		s.record(t.door, t.before)
		return verdict
	}
	s.record(t.door, failures{})
	if s.visits[sender] != t.visit {
		s.logout(t.session)
		return wire.Errorf(wire.Conflict, "The screen was locked during the check. Sign in again.")
	}
	s.logout(t.visit.session)
	t.visit.unlocked = true
	t.visit.session = t.session
	if t.proof == wire.Passphrase {
		t.visit.byPassphrase = true
	} else {
		s.renewWitness(t.session, t.witness)
	}
	log.Printf("unlocked by %s %s", t.proof, t.door.name)
	return nil
}

// record counts in memory even if the disk fails, since a full disk must not shut the owner out.
func (s *service) record(d *door, count failures) (saved bool) {
	*d.count(&s.saved) = count
	err := s.saved.write(s.stateFile)
	if err != nil {
		log.Print(err)
	}
	return err == nil
}

func seconds(wait time.Duration) string {
	if wait <= time.Second {
		return "a second"
	}
	return fmt.Sprintf("%.0f seconds", math.Ceil(wait.Seconds()))
}
