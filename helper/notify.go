package helper

import (
	"context"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/notify"
	"archipelago-terminal/sessions"
)

// The exported methods only carry calls to the notifier. docs/dbus.md describes each.

func (s *service) openNotifier(ctx context.Context) {
	sources := notify.Sources{
		Sessions: s.sessions, Roster: s.roster, Runs: s.runs, Backup: s.backup.Status, Disk: s.reserve.Status,
	}
	s.notifier = notify.Open(ctx, notify.Options{
		Store: s.store, Alerts: sources.Alerts, InUse: s.sessions.InUse, Wake: s.notifyWake,
	})
}

func (s *service) Notifications(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.notifier.Status(), nil })
}

func (s *service) SetNotifications(sender dbus.Sender, text string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		var request wire.NotifyRequest
		if err := parse(text, &request); err != nil {
			return nil, err
		}
		defer s.changed()
		err := s.notifier.Set(request, actor.Entry("notifications", ""))
		return s.notifier.Status(), err
	})
}

func (s *service) SendTestNotification(sender dbus.Sender) *dbus.Error {
	return s.do(sender, func(sessions.Actor) error {
		defer s.changed()
		return s.notifier.Test(context.Background())
	})
}

func (s *service) Looking(sender dbus.Sender, text string) *dbus.Error {
	return s.do(sender, func(sessions.Actor) error {
		var looking wire.Looking
		if err := parse(text, &looking); err != nil {
			return err
		}
		s.notifier.Looking(looking)
		return nil
	})
}
