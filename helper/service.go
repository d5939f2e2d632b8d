package helper

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"io/fs"
	"log"
	"os"
	"syscall"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/agents/changes"
	"archipelago-terminal/agents/drafts"
	"archipelago-terminal/agents/roster"
	"archipelago-terminal/api/bus"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps/workshop"
	"archipelago-terminal/backup"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/notify"
	"archipelago-terminal/runs"
	"archipelago-terminal/sessions"
	"archipelago-terminal/sessions/clone"
	"archipelago-terminal/sessions/reserve"
	"archipelago-terminal/setup"
)

//go:embed interface.xml
var interfaceXML string

// service is the object on the bus. Its exported methods are the interface's, and nothing else is exported.
type service struct {
	dirs        paths.Dirs
	bus         *bus.Server
	shared      bool // On a node, where other accounts call it too.
	store       *store.Store
	sessions    *sessions.Manager
	roster      *roster.Roster
	drafts      *drafts.Store
	keeper      *changes.Keeper
	setup       *setup.Engine
	runs        *runs.Engine
	workshop    *workshop.Workshop
	backup      *backup.Keeper
	reserve     *reserve.Guard
	cloner      *clone.Cloner
	notifier    *notify.Notifier
	stop        func()
	changes     chan struct{}
	streams     chan struct{}
	runsWake    chan struct{}
	reserveWake chan struct{}
	notifyWake  chan struct{}
	watchers    watchers
	keptPrompts keptPrompts
}

func (s *service) publish(ctx context.Context) error {
	go s.announceChanges(ctx)
	if err := s.watchSettings(ctx); err != nil {
		log.Printf("edits to the config file will not be announced: %v", err)
	}
	return s.bus.Publish(bus.Offer{
		Interfaces: map[string]any{wire.Interface: s},
		XML:        interfaceXML,
		Departed:   s.watchers.remove,
	})
}

// admit identifies a caller by what the bus says of it. It is the one place that decides who may use the helper.
func (s *service) admit(sender dbus.Sender) (sessions.Actor, error) {
	caller, known := s.bus.Identify(sender)
	if !known || !s.serves(caller.UID) {
		return sessions.Actor{}, wire.Errorf(wire.Denied, "These sessions belong to another account.")
	}
	process, _ := proc.Read(caller.PID) // Its name is only for the audit trail.
	return sessions.Actor{Account: sessions.AccountName(caller.UID), Program: process.Name, PID: caller.PID}, nil
}

func (s *service) serves(uid int) bool {
	if uid == os.Getuid() || uid == 0 {
		return true
	}
	return s.shared && accounts.MayUseHelper(uid)
}

// do runs a method for an admitted caller.
func (s *service) do(sender dbus.Sender, method func(sessions.Actor) error) *dbus.Error {
	actor, err := s.admit(sender)
	if err == nil {
		err = method(actor)
	}
	if err != nil {
		return bus.Refusal(explain(err))
	}
	return nil
}

// report is do for a method that answers with JSON.
func (s *service) report(sender dbus.Sender, method func(sessions.Actor) (any, error)) (string, *dbus.Error) {
	var text []byte
	failure := s.do(sender, func(actor sessions.Actor) error {
		value, err := method(actor)
		if err != nil {
			return err
		}
		text, err = json.Marshal(value)
		return err
	})
	return string(text), failure
}

// fill is do for a method that writes a terminal's contents to the caller's file.
func (s *service) fill(sender dbus.Sender, fd dbus.UnixFD, method func() ([]byte, error)) *dbus.Error {
	file := os.NewFile(uintptr(fd), "contents")
	defer file.Close()
	return s.do(sender, func(sessions.Actor) error {
		// A pipe that nobody reads would hold the contents here for ever.
		if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
			return wire.Errorf(wire.Invalid, "The descriptor must be a regular file, such as a memfd.")
		}
		defer releaseMemory().Reset(time.Second)
		contents, err := method()
		if err != nil {
			return err
		}
		if _, err := file.WriteAt(contents, 0); err != nil {
			return err
		}
		return file.Truncate(int64(len(contents)))
	})
}

func parse(text string, request any) error {
	if err := json.Unmarshal([]byte(text), request); err != nil {
		return wire.Errorf(wire.Invalid, "The request is not the JSON that this method takes: %v.", err)
	}
	return nil
}

// explain gives any error a kind, and words fit for the owner.
func explain(err error) *wire.Error {
	if known, ok := errors.AsType[*wire.Error](err); ok {
		return known
	}
	if database, ok := errors.AsType[*store.Error](err); ok {
		return &wire.Error{Kind: wire.Storage, Message: database.Error()}
	}
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		message := "The disk is full (" + err.Error() + "). Free some space and try again. Sessions keep running."
		return &wire.Error{Kind: wire.Storage, Message: message}
	case errors.Is(err, syscall.EROFS):
		message := "The disk is read-only (" + err.Error() + "). Repair or remount it. Sessions keep running."
		return &wire.Error{Kind: wire.Storage, Message: message}
	case errors.Is(err, fs.ErrPermission):
		return &wire.Error{Kind: wire.Denied, Message: "This account lacks a permission (" + err.Error() + ")."}
	}
	return &wire.Error{Kind: wire.Failed, Message: "The helper could not do that: " + err.Error() + "."}
}
