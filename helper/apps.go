package helper

import (
	"net"
	"os"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps/workshop"
	"archipelago-terminal/sessions"
	"archipelago-terminal/skills"
)

// These methods only carry calls to the workshop and the skills. docs/dbus.md describes each.

func (s *service) Apps(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.workshop.List(), nil })
}

func (s *service) App(sender dbus.Sender, dir string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.workshop.Show(dir) })
}

func (s *service) NewApp(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		var request wire.NewApp
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		return s.workshop.New(actor, request)
	})
}

func (s *service) CheckApp(sender dbus.Sender, dir string) *dbus.Error {
	return s.do(sender, func(sessions.Actor) error { return s.workshop.Check(dir) })
}

func (s *service) PreviewApp(sender dbus.Sender, dir string, on bool) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) { return s.workshop.Preview(actor, dir, on) })
}

func (s *service) AppScreenshot(sender dbus.Sender, dir, name string, fd dbus.UnixFD) *dbus.Error {
	return s.fill(sender, fd, func() ([]byte, error) {
		p, err := workshop.Open(dir)
		if err != nil {
			return nil, err
		}
		return p.Screenshot(name)
	})
}

func (s *service) AppBundle(sender dbus.Sender, dir string, fd dbus.UnixFD) *dbus.Error {
	return s.fill(sender, fd, func() ([]byte, error) {
		p, err := workshop.Open(dir)
		if err != nil {
			return nil, err
		}
		return p.Bundle(s.workshop.Life)
	})
}

func (s *service) ViewApp(sender dbus.Sender, dir string, fd dbus.UnixFD) *dbus.Error {
	file := os.NewFile(uintptr(fd), "viewer")
	defer file.Close()
	return s.do(sender, func(sessions.Actor) error {
		conn, err := net.FileConn(file)
		if err != nil {
			return wire.Errorf(wire.Invalid, "The descriptor must be one end of a socket pair.")
		}
		if err := s.workshop.View(dir, conn); err != nil {
			conn.Close()
			return err
		}
		return nil
	})
}

func (s *service) Contribute(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		var request wire.Contribution
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		return s.workshop.Contribute(actor, request)
	})
}

func (s *service) Skills(sender dbus.Sender, action string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		shelf := skills.For(s.dirs)
		var err error
		switch action {
		case "status":
		case "install":
			err = shelf.Install()
		case "remove":
			err = shelf.Remove()
		default:
			return nil, wire.Errorf(wire.Invalid, "The action must be status, install or remove.")
		}
		return shelf.Status(), err
	})
}
