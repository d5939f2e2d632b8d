package owner

import (
	"log"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/owner/system"
)

// SetPassphrase also clears the failures, so that an administrator can let the owner in at once.
func (s *service) SetPassphrase(sender dbus.Sender, passphrase string) *dbus.Error {
	return s.do(sender, func(administrator bool) error {
		// No try may be checked against the old passphrase and succeed after the change.
		s.screen.checking.Lock()
		defer s.screen.checking.Unlock()
		s.network.checking.Lock()
		defer s.network.checking.Unlock()
		if !administrator && !s.unlocked(sender) {
			return wire.Errorf(wire.Denied, "Only the owner can set the passphrase. "+
				"Unlock first, or have an administrator run: %s", s.claimCommand())
		}
		hashed, err := newHash(passphrase)
		if err != nil {
			return err
		}
		err = s.update(func(next *state) {
			next.Passphrase = hashed
			next.Failures = failures{}
			next.NetworkFailures = failures{}
		})
		if err != nil {
			return err
		}
		log.Print("passphrase set")
		return s.gateway.SignOutAll() // Whoever knew the old one may have a browser signed in.
	})
}

func (s *service) SetTimers(sender dbus.Sender, lock, blank int64) *dbus.Error {
	return s.do(sender, func(bool) error {
		switch {
		case !s.unlocked(sender):
			return wire.Errorf(wire.Denied, "Unlock the screen to change its timers.")
		case min(lock, blank) < 0, max(lock, blank) > wire.MaxTimerMinutes:
			return wire.Errorf(wire.Invalid, "A timer takes 1 to %d minutes, or 0 for never.", wire.MaxTimerMinutes)
		}
		timers := wire.Timers{LockMinutes: int(lock), BlankMinutes: int(blank)}
		return s.update(func(next *state) { next.Timers = timers })
	})
}

// SetShowWaiting needs an unlocked caller, since it changes what a passer-by can see.
func (s *service) SetShowWaiting(sender dbus.Sender, show bool) *dbus.Error {
	return s.do(sender, func(bool) error {
		if !s.unlocked(sender) {
			return wire.Errorf(wire.Denied, "Unlock the screen to change what it shows while locked.")
		}
		return s.update(func(next *state) { next.ShowWaiting = show })
	})
}

// SetKeyboard works while locked, because the owner needs the layout to type a password.
func (s *service) SetKeyboard(sender dbus.Sender, layout string) *dbus.Error {
	return s.do(sender, func(bool) error {
		if !slices.Contains(system.Keyboards, layout) {
			return wire.Errorf(wire.Invalid, "There is no keyboard layout %q. "+
				"Choose one of: %s.", layout, strings.Join(system.Keyboards, ", "))
		}
		return s.update(func(next *state) { next.Keyboard = layout })
	})
}

// update changes nothing unless the change is on disk.
func (s *service) update(change func(*state)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := s.saved
	change(&next)
	if err := next.write(s.stateFile); err != nil {
		return err
	}
	s.saved = next
	for _, d := range []*door{s.screen, s.network} {
		if d.count(&next).Count == 0 {
			d.retryAt = time.Time{}
		}
	}
	s.changed()
	return nil
}

func (s *service) unlocked(sender dbus.Sender) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.visit(sender).unlocked
}

// claimCommand is for a person to type into a shell.
func (s *service) claimCommand() string {
	const command = "archy owner set-passphrase"
	if s.shared {
		return "sudo " + command
	}
	if home := paths.Resolve("").Home; home != "" {
		return paths.HomeVariable + "='" + strings.ReplaceAll(home, "'", `'\''`) + "' " + command
	}
	return command
}
