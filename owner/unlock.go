package owner

import (
	"context"
	"fmt"
	"log"
	"math"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/owner/node"
)

// try is one attempt to unlock. It holds copies, so that its check can run without s.mu.
type try struct {
	proof      wire.Proof
	secret     string
	visit      *visit
	passphrase *hash
	session    *node.Session // The sign-in that a code continues, or that a password has begun.
	before     failures
	recorded   bool // The try is on disk.
}

func (s *service) Unlock(sender dbus.Sender, proof, secret string) *dbus.Error {
	return s.do(sender, func(bool) error {
		if !s.checking.TryLock() {
			return wire.Errorf(wire.Busy, "Another try is being checked. Try again in a moment.")
		}
		defer s.checking.Unlock()
		t := &try{proof: wire.Proof(proof), secret: secret}
		if err := s.begin(sender, t); err != nil {
			return err
		}
		defer s.changed()
		return s.finish(sender, t, s.check(t))
	})
}

// begin records the try as a failure before it is checked, so that killing the service earns no free try.
func (s *service) begin(sender dbus.Sender, t *try) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	t.visit, t.passphrase, t.before = s.visit(sender), s.saved.Passphrase, s.saved.Failures
	t.session = t.visit.pending
	if err := s.hearable(t); err != nil {
		return err
	}
	t.recorded = s.record(t.before.oneMore())
	return nil
}

// hearable refuses, without counting it, a try that could not succeed.
func (s *service) hearable(t *try) error {
	switch wait := time.Until(s.retryAt); {
	case t.proof != wire.Passphrase && t.proof != wire.NodePassword && t.proof != wire.NodeCode:
		return wire.Errorf(wire.Invalid, "The proof must be %q, %q or %q.", wire.NodePassword, wire.NodeCode, wire.Passphrase)
	case t.secret == "":
		return wire.Errorf(wire.Invalid, "Type the %s first.", t.proof)
	case len(t.secret) > wire.MaxSecretBytes:
		return wire.Errorf(wire.Invalid, "That is too long for a %s: the limit is %d bytes.", t.proof, wire.MaxSecretBytes)
	case t.proof == wire.Passphrase && t.passphrase == nil:
		return wire.Errorf(wire.Conflict, "No passphrase has been set. An administrator sets one with: %s", s.claimCommand())
	case t.proof != wire.Passphrase && s.backend == nil:
		return wire.Errorf(wire.Conflict, "This machine has no Archipelago dashboard. Use the local passphrase.")
	case t.proof == wire.NodeCode && (t.session == nil || !t.session.NeedsCode()):
		t.visit.pending = nil
		s.changed()
		return wire.Errorf(wire.Conflict, "No code is due, or the sign-in has expired. Enter the dashboard's password first.")
	case wait > 0:
		return wire.Errorf(wire.Limit, "There have been too many wrong tries. Try again in %s.", seconds(wait))
	}
	return nil
}

// check returns nil for the right secret, Denied for a wrong one, and another kind if nobody judged it.
func (s *service) check(t *try) (err error) {
	if !t.recorded {
		time.Sleep(firstDelay) // A restart would forget this try, so it pays in advance.
	}
	switch t.proof {
	case wire.NodePassword:
		t.session, err = s.backend.Login(context.Background(), t.secret)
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
		s.retryAt = time.Now().Add(s.saved.Failures.delay())
		log.Printf("wrong %s, %d in a row", t.proof, s.saved.Failures.Count)
		return verdict
	case verdict != nil, t.visit.pending != nil:
		// The password alone clears nothing, or whoever has it could guess codes without end.
		s.record(t.before)
		return verdict
	}
	s.record(failures{})
	if s.visits[sender] != t.visit {
		s.logout(t.session)
		return wire.Errorf(wire.Conflict, "The screen was locked during the check. Sign in again.")
	}
	s.logout(t.visit.session)
	t.visit.unlocked, t.visit.session = true, t.session
	log.Printf("unlocked by %s", t.proof)
	return nil
}

// record counts in memory even if the disk fails, since a full disk must not shut the owner out.
func (s *service) record(count failures) (saved bool) {
	s.saved.Failures = count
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
