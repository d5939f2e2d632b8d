package helper

import (
	"context"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/internal/platform/machine"
	"archipelago-terminal/sessions"
	"archipelago-terminal/sessions/reserve"
)

// The exported methods only carry calls to the reserve's guard. docs/dbus.md describes each.

func keepsReserve() bool {
	kind := machine.Kind()
	return kind.Installed || kind.Node
}

func (s *service) openReserve(ctx context.Context) {
	s.reserve = reserve.Open(ctx, reserve.Options{
		Dir: sessions.Home(), Enabled: keepsReserve(),
		Sessions: s.sessions, Changed: s.changed, Wake: s.reserveWake,
	})
}

func (s *service) Disk(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.reserve.Status(), nil })
}

func (s *service) ResumePaused(sender dbus.Sender) *dbus.Error {
	return s.do(sender, s.reserve.Resume)
}
