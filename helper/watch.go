package helper

import (
	"context"
	"log"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/godbus/dbus/v5"

	"archipelago-terminal/sessions"
)

// signalGap is the least time between two Changed signals, so that a burst becomes few.
// A card waits this long at worst.
const signalGap = 5 * time.Millisecond

// changed asks for a Changed signal and for a look at the runs, the disk and the alerts, and never blocks.
func (s *service) changed() {
	for _, listener := range []chan struct{}{s.changes, s.runsWake, s.reserveWake, s.notifyWake} {
		select {
		case listener <- struct{}{}:
		default:
		}
	}
}

// streamed asks for a Streamed signal, and never blocks.
func (s *service) streamed() {
	select {
	case s.streams <- struct{}{}:
	default:
	}
}

// announceChanges sends a Changed signal whenever one is asked for. At rest it sets no timer.
func (s *service) announceChanges(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-s.changes:
			s.bus.Changed()
			time.Sleep(signalGap)
		case <-s.streams:
			s.bus.Streamed()
		case <-ctx.Done():
		}
	}
}

// watchSettings announces edits to the settings files. It watches their folder, because editors replace files.
func (s *service) watchSettings(ctx context.Context) error {
	if err := os.MkdirAll(s.dirs.Config, 0o700); err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	go s.followEdits(ctx, watcher)
	return watcher.Add(s.dirs.Config)
}

// followEdits loads the settings after each edit, so that a good edit becomes the last good one
// even if nobody asks for it.
func (s *service) followEdits(ctx context.Context, watcher *fsnotify.Watcher) {
	defer watcher.Close()
	settingsFiles := []string{s.dirs.ConfigFile(), s.dirs.AgentsFile(), s.dirs.PinsFile()}
	_, _ = s.config() // The files may have been written while no helper ran.
	for ctx.Err() == nil {
		select {
		case event := <-watcher.Events:
			if slices.Contains(settingsFiles, event.Name) {
				_, _ = s.config()
				s.changed()
			}
		case err := <-watcher.Errors:
			log.Printf("watching files: %v", err)
		case <-ctx.Done():
		}
	}
}

func (s *service) WatchUsage(sender dbus.Sender, on bool) *dbus.Error {
	failure := s.do(sender, func(sessions.Actor) error {
		if on {
			s.watchers.add(sender, s.sample)
		} else {
			s.watchers.remove(sender)
		}
		return nil
	})
	// If the caller left before it was added, no later departure will remove it.
	if _, err := s.admit(sender); err != nil {
		s.watchers.remove(sender)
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
	names map[dbus.Sender]bool
	stop  func() // Stops the sampling.
}

// add starts sample for the first watcher.
func (w *watchers) add(name dbus.Sender, sample func(context.Context)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.names) == 0 {
		ctx, stop := context.WithCancel(context.Background())
		w.names = map[dbus.Sender]bool{}
		w.stop = stop
		go sample(ctx)
	}
	w.names[name] = true
}

// remove stops the sampling when the last watcher goes.
func (w *watchers) remove(name dbus.Sender) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.names[name] {
		return
	}
	delete(w.names, name)
	if len(w.names) == 0 {
		w.stop()
	}
}
