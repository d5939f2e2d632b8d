// Package helper is the service behind every front end. It owns the database and the
// sessions, and offers them on D-Bus. It needs no privilege, and may be killed at any instant.
package helper

import (
	"context"
	"log"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/roster"
	"archipelago-terminal/api/bus"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps/workshop"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/process/login"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/runs"
	"archipelago-terminal/sessions"
	"archipelago-terminal/setup"
	"archipelago-terminal/skills"
)

const maxLogSize = 1 << 20

// Run serves until ctx is done, a client stops it, or its bus goes away. It calls ready once clients can
// reach it. Its error is a *wire.Error, of kind Conflict if another helper is running.
func Run(ctx context.Context, dirs paths.Dirs, ready func()) error {
	if err := run(ctx, dirs, ready); err != nil {
		return explain(err)
	}
	return nil
}

func run(ctx context.Context, dirs paths.Dirs, ready func()) error {
	onBus := bus.Helper(dirs)
	if onBus.Shared && !accounts.Is(os.Getuid(), accounts.Sessions) {
		return wire.Errorf(wire.Conflict, "This machine has one helper, archy-helper.service, "+
			"which starts when it is needed. For sessions of your own, set ARCHY_HOME.")
	}
	unix.Umask(login.DefaultUmask)
	program, err := os.Executable()
	if err != nil {
		return err
	}
	lock, err := onBus.Claim()
	if err != nil {
		return err
	}
	defer lock.Close()
	openLog(dirs.Log())

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &service{
		dirs:        dirs,
		shared:      onBus.Shared,
		stop:        stop,
		changes:     make(chan struct{}, 1),
		runsWake:    make(chan struct{}, 1),
		streams:     make(chan struct{}, 1),
		reserveWake: make(chan struct{}, 1),
		notifyWake:  make(chan struct{}, 1),
	}

	// The bus takes as long to start as everything else together, so the two overlap.
	joined := make(chan error, 1)
	go func() {
		var err error
		s.bus, err = onBus.Join()
		joined <- err
	}()
	openErr := s.open(ctx, program)
	if openErr == nil {
		defer s.store.Close()
	}
	if err := <-joined; err != nil {
		return err
	}
	defer s.bus.Close()
	if openErr != nil {
		return openErr
	}

	if err := s.publish(ctx); err != nil {
		return err
	}
	ready()

	s.bus.Wait(ctx)
	stop()
	s.cloner.Close()
	s.runs.Close()
	s.sessions.Close()
	return nil
}

func (s *service) open(ctx context.Context, program string) error {
	var err error
	s.store, err = store.Open(s.dirs.Database())
	if err != nil {
		return err
	}
	s.openBackup(ctx)
	if err := s.openSessions(ctx, program); err != nil {
		s.store.Close()
		return err
	}

	s.runs = runs.Open(ctx, runs.Options{
		Dirs:     s.dirs,
		Store:    s.store,
		Sessions: s.sessions,
		Roster:   s.roster,
		Changed:  s.changed,
		Wake:     s.runsWake,
	})
	s.workshop = &workshop.Workshop{
		Life: ctx, Dirs: s.dirs, Store: s.store, Sessions: s.sessions, Roster: s.roster, Changed: s.changed,
	}
	s.openDrafts()
	s.openReserve(ctx)
	s.openCloner(ctx)
	s.openNotifier(ctx)
	s.backup.Schedule()
	go func() {
		s.adoptProfile()
		s.sweepAttachments()
		if err := skills.For(s.dirs).Refresh(); err != nil {
			log.Printf("refreshing the skills: %v", err)
		}
	}()
	return nil
}

// openSessions opens the session manager, and the roster and setup engine that are built on it.
func (s *service) openSessions(ctx context.Context, program string) error {
	var err error
	s.sessions, err = sessions.Open(ctx, sessions.Options{
		Dirs:         s.dirs,
		Store:        s.store,
		Program:      program,
		Changed:      s.changed,
		AgentCommand: func() []string { return s.roster.AgentCommand() },
	})
	if err != nil {
		return err
	}

	s.openChanges(ctx)
	s.roster, err = roster.Open(ctx, roster.Options{
		Dirs:      s.dirs,
		Store:     s.store,
		Sessions:  s.sessions,
		Changes:   s.keeper,
		Changed:   s.changed,
		Streamed:  s.streamed,
		HookFired: func() { s.setup.HookFired() },
		Launched:  func() { s.setup.AgentLaunched() },
	})
	if err != nil {
		return err
	}

	s.setup, err = setup.Open(ctx, setup.Options{
		Dirs:        s.dirs,
		Store:       s.store,
		Sessions:    s.sessions,
		Roster:      s.roster,
		Changed:     s.changed,
		Explain:     explain,
		Keyboard:    s.keyboardLayout,
		SetKeyboard: s.setKeyboardLayout,
		Consents:    s.roster.Consents,
		Consent:     s.roster.Consent,
	})
	return err
}

// adoptProfile takes from the owner's profile what the helper's own work must share with sessions:
// the modes of new files, and where the agents keep their logins.
func (s *service) adoptProfile() {
	profile := login.Current()
	if profile.Problem != nil {
		log.Printf("reading the profile: %v", profile.Problem)
	}
	unix.Umask(profile.Umask)
	for _, agent := range agents.BuiltIn() {
		name := agent.HomeVariable
		value := profile.Getenv(name)
		if value == os.Getenv(name) {
			continue
		}
		// The name is valid, so neither call can fail.
		_ = os.Unsetenv(name)
		if value != "" {
			_ = os.Setenv(name, value)
		}
		s.roster.Refresh()
	}
}

// openLog sends diagnostics and any crash to a file, which starts afresh once it is large.
func openLog(path string) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogSize {
		flags |= os.O_TRUNC
	}
	if file, err := os.OpenFile(path, flags, 0o600); err == nil {
		log.SetOutput(file)
		_ = debug.SetCrashOutput(file, debug.CrashOptions{})
	}
}

// releaseMemory is a timer that returns unused memory to the system. Each large answer sets it again.
var releaseMemory = sync.OnceValue(func() *time.Timer { return time.AfterFunc(time.Hour, debug.FreeOSMemory) })
