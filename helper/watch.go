package helper

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/godbus/dbus/v5"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/sessions"
)

// signalGap is the least time between two Changed signals, so that a burst becomes two.
const signalGap = 20 * time.Millisecond

// changed asks for a Changed signal and for a look at the runs and the disk, and never blocks.
func (s *service) changed() {
	for _, listener := range []chan struct{}{s.changes, s.runsWake, s.reserveWake} {
		select {
		case listener <- struct{}{}:
		default:
		}
	}
}

// announce starts sending Changed signals, and noticing watchers that leave. At rest it sets no timer.
func (s *service) announce(ctx context.Context) error {
	conn := s.bus.conn
	departures := make(chan *dbus.Signal, 16)
	conn.Signal(departures)
	go func() {
		for signal := range departures {
			if signal.Name == "org.freedesktop.DBus.NameOwnerChanged" && signal.Sender == "org.freedesktop.DBus" {
				s.watchers.set(signal.Body[0].(string), false, nil)
			}
		}
	}()
	go func() {
		for ctx.Err() == nil {
			select {
			case <-s.changes:
				_ = conn.Emit(wire.ObjectPath, wire.Interface+"."+wire.ChangedSignal)
				time.Sleep(signalGap)
			case <-ctx.Done():
			}
		}
	}()
	if err := s.watchFiles(ctx); err != nil {
		log.Printf("edits to the config file will not be announced: %v", err)
	}
	return conn.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(2, ""))
}

// watchFiles announces edits to the config file. It also stops a helper whose private bus has lost its
// socket: no new client could reach it, or start another. It watches folders, because editors replace files.
func (s *service) watchFiles(ctx context.Context) error {
	if err := os.MkdirAll(s.dirs.Config, 0o700); err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	go func() {
		defer watcher.Close()
		settingsFiles := []string{s.dirs.ConfigFile(), s.dirs.AgentsFile(), s.dirs.PinsFile()}
		_, _ = s.config() // The files may have been written while no helper ran.
		for ctx.Err() == nil {
			select {
			case event := <-watcher.Events:
				if slices.Contains(settingsFiles, event.Name) {
					_, _ = s.config() // A good edit counts as the last good one, even if nobody asks for it.
					s.changed()
				}
				if s.bus.daemon != nil && event.Name == filepath.Join(s.dirs.Runtime, busSocket) && event.Has(fsnotify.Remove|fsnotify.Rename) {
					s.stop()
				}
			case err := <-watcher.Errors:
				log.Printf("watching files: %v", err)
			case <-ctx.Done():
			}
		}
	}()
	return errors.Join(watcher.Add(s.dirs.Config), watcher.Add(s.dirs.Runtime))
}

func (s *service) WatchUsage(sender dbus.Sender, on bool) *dbus.Error {
	failure := s.do(sender, func(sessions.Actor) error {
		s.watchers.set(string(sender), on, s.sample)
		return nil
	})
	// If the caller left before it was added, its departure has already gone by.
	if _, err := s.admit(sender); err != nil {
		s.watchers.set(string(sender), false, nil)
	}
	return failure
}

func (s *service) sample(ctx context.Context) {
	ticker := time.NewTicker(sessions.SampleInterval)
	defer ticker.Stop()
	s.sessions.Sample()
	for {
		select {
		case <-ticker.C:
			if s.sessions.Sample() {
				s.changed()
			}
		case <-ctx.Done():
			return
		}
	}
}

// watchers are the connections that want usage sampled.
type watchers struct {
	mu    sync.Mutex
	names map[string]bool
	stop  func()
}

// set adds or removes a watcher. The first one starts sample, and the last one stops it.
func (w *watchers) set(name string, on bool, sample func(context.Context)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case on && w.names == nil:
		ctx, stop := context.WithCancel(context.Background())
		w.names, w.stop = map[string]bool{name: true}, stop
		go sample(ctx)
	case on:
		w.names[name] = true
	case w.names[name]:
		if delete(w.names, name); len(w.names) == 0 {
			w.stop()
			w.names = nil
		}
	}
}
