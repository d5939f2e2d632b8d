package helper

import (
	"encoding/json"
	"os"

	"github.com/godbus/dbus/v5"
	"golang.org/x/term"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
)

// These methods only carry calls to the session manager. docs/dbus.md describes each.

func (s *service) List(sender dbus.Sender, measure bool) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		if measure {
			s.sessions.Measure()
		}
		list := s.sessions.List()
		for i := range list {
			s.roster.Describe(&list[i])
		}
		return list, nil
	})
}

func (s *service) Get(sender dbus.Sender, ref string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		session, err := s.sessions.Get(ref)
		s.roster.Describe(&session)
		return session, err
	})
}

func (s *service) Create(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		var request wire.NewSession
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		return s.sessions.Create(actor, request)
	})
}

func (s *service) Rename(sender dbus.Sender, ref, name string) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error { return s.sessions.Rename(actor, ref, name) })
}

func (s *service) SetPinned(sender dbus.Sender, ref string, pinned bool) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error { return s.sessions.SetPinned(actor, ref, pinned) })
}

func (s *service) End(sender dbus.Sender, ref, requestID string, force bool) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error { return s.sessions.End(actor, ref, requestID, force) })
}

func (s *service) Reopen(sender dbus.Sender, ref, dir string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) { return s.sessions.Reopen(actor, ref, dir) })
}

func (s *service) Forget(sender dbus.Sender, ref string) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error {
		defer s.roster.Refresh()
		defer s.sweepAttachments()
		defer s.sweepDrafts()
		id, err := s.sessions.ID(ref)
		if err != nil {
			return err
		}
		if err := s.sessions.Forget(actor, id); err != nil {
			return err
		}
		return s.keeper.Forget(id)
	})
}

func (s *service) SetRecording(sender dbus.Sender, ref string, on bool) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error { return s.sessions.SetRecording(actor, ref, on) })
}

func (s *service) Attach(sender dbus.Sender, ref, text string, fd dbus.UnixFD) (id string, failure *dbus.Error) {
	tty := os.NewFile(uintptr(fd), "terminal")
	defer tty.Close()
	failure = s.do(sender, func(actor sessions.Actor) (err error) {
		var request wire.Attach
		if err := parse(text, &request); err != nil {
			return err
		}
		if !term.IsTerminal(int(fd)) {
			return wire.Errorf(wire.Invalid, "The descriptor must be the slave of a pseudo-terminal.")
		}
		id, err = s.sessions.Attach(actor, ref, request, tty)
		return err
	})
	return id, failure
}

func (s *service) Outcome(sender dbus.Sender, id string) (string, *dbus.Error) {
	var outcome wire.Outcome
	failure := s.do(sender, func(sessions.Actor) (err error) {
		outcome, err = s.sessions.Outcome(id)
		return err
	})
	return string(outcome), failure
}

func (s *service) Panes(sender dbus.Sender, ref string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.sessions.Panes(ref) })
}

func (s *service) ChangePanes(sender dbus.Sender, ref, action, pane string) *dbus.Error {
	return s.do(sender, func(sessions.Actor) error {
		return s.sessions.ChangePanes(ref, wire.PaneAction(action), pane)
	})
}

func (s *service) ResizePane(sender dbus.Sender, ref, pane string, cols, rows int64) *dbus.Error {
	return s.do(sender, func(sessions.Actor) error { return s.sessions.ResizePane(ref, pane, int(cols), int(rows)) })
}

func (s *service) History(sender dbus.Sender, ref, pane string, fd dbus.UnixFD) *dbus.Error {
	return s.fill(sender, fd, func() ([]byte, error) {
		history, err := s.sessions.History(ref, pane)
		if err != nil {
			return nil, err
		}
		return json.Marshal(history)
	})
}

func (s *service) StyledRows(
	sender dbus.Sender, ref, pane string, scrolled, first, count int64, fd dbus.UnixFD,
) *dbus.Error {
	return s.fill(sender, fd, func() ([]byte, error) {
		rows, err := s.sessions.StyledRows(ref, pane, int(scrolled), int(first), int(count))
		return []byte(rows), err
	})
}

func (s *service) Audit(sender dbus.Sender, limit int64) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		stored, err := s.store.Audit(int(limit))
		entries := make([]wire.AuditEntry, len(stored))
		for i, entry := range stored {
			entries[i] = wire.AuditEntry(entry)
		}
		return entries, err
	})
}

func (s *service) Status(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		status := s.sessions.Status()
		status.PID = os.Getpid()
		status.BusAddress = s.bus.Address
		if _, err := s.config(); err != nil {
			status.Warnings = append(status.Warnings, err.Error())
		}
		status.Warnings = append(status.Warnings, s.careWarnings()...)
		return status, nil
	})
}

func (s *service) Stop(sender dbus.Sender) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error {
		_ = s.store.Apply(actor.Entry("helper-stop", "")) // A full disk is no reason to refuse.
		s.bus.MarkStopped()
		s.stop()
		return nil
	})
}
