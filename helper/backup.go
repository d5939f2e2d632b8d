package helper

import (
	"context"
	"log"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/backup"
	"archipelago-terminal/runs"
	"archipelago-terminal/sessions"
)

// The exported methods only carry calls to the backup's keeper. docs/dbus.md describes each.

func (s *service) openBackup(ctx context.Context) {
	s.backup = backup.Open(ctx, backup.Options{
		Dirs: s.dirs, Store: s.store, Places: s.places, MoveRuns: runs.MoveRestored,
		Disk:    func() wire.Disk { return s.reserve.Status() },
		Restart: s.stop, Explain: explain, Changed: s.changed,
	})
}

func (s *service) places() (backup.Places, error) {
	places := backup.Places{DefaultWorkspace: s.sessions.DefaultWorkspace(), Workspaces: s.sessions.Workspaces()}
	list, err := s.runs.List(-1)
	for _, run := range list.Runs {
		places.Workspaces = append(places.Workspaces, run.Workspace)
	}
	accounts, _ := s.roster.Accounts() // They are all listed, even if their usage cannot be read.
	for _, account := range accounts {
		places.Logins = append(places.Logins, account.Home)
	}
	return places, err
}

func (s *service) Backup(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.backup.Status(), nil })
}

func (s *service) StartBackupJob(sender dbus.Sender, text string) (id string, failure *dbus.Error) {
	failure = s.do(sender, func(actor sessions.Actor) error {
		var request wire.BackupRequest
		err := parse(text, &request)
		if err != nil {
			return err
		}
		id, err = s.backup.Start(request)
		if err == nil && request.Action.Writes() {
			s.noteAction(actor, "backup-"+string(request.Action))
		}
		return err
	})
	return id, failure
}

func (s *service) BackupJob(sender dbus.Sender, id string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.backup.Job(id) })
}

func (s *service) CancelBackupJob(sender dbus.Sender, id string) *dbus.Error {
	return s.do(sender, func(sessions.Actor) error {
		s.backup.Cancel(id)
		return nil
	})
}

func (s *service) TurnOffBackup(sender dbus.Sender) *dbus.Error {
	return s.do(sender, func(actor sessions.Actor) error {
		if err := s.backup.TurnOff(); err != nil {
			return err
		}
		s.noteAction(actor, "backup-off")
		return nil
	})
}

// noteAction adds to the audit trail something that has happened, whether or not that can be stored.
func (s *service) noteAction(actor sessions.Actor, action string) {
	if err := s.store.Apply(actor.Entry(action, "")); err != nil {
		log.Printf("recording %s: %v", action, err)
	}
}

// careWarnings are the failed backup and the paused sessions, for those who have no window.
func (s *service) careWarnings() (warnings []string) {
	if problem := s.backup.Status().Problem; problem != "" {
		warnings = append(warnings, problem)
	}
	disk := s.reserve.Status()
	if len(disk.Paused) > 0 {
		return append(warnings, disk.Message+" `archy disk resume` does that.")
	}
	if disk.Level == wire.DiskInReserve {
		return append(warnings, disk.Message)
	}
	return warnings
}
