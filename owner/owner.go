// Package owner is the service that holds the kiosk's lock. It checks the dashboard's password or a
// local passphrase, and unlocks only the bus connection that gave it, so any restart locks again.
package owner

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
	"github.com/godbus/dbus/v5"
	"github.com/gofrs/flock"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/accounts"
	"archipelago-terminal/internal/paths"
	"archipelago-terminal/owner/gateway"
	"archipelago-terminal/owner/node"
	"archipelago-terminal/owner/privatebus"
)

var errRunning = wire.Errorf(wire.Conflict, "An owner service is already running. `archy owner status` describes it.")

// Run serves until ctx is done, its bus goes away, or a preview's home is removed. It calls ready once
// clients can reach it. Its error is a *wire.Error, of kind Conflict if another service is running.
func Run(ctx context.Context, dirs paths.Dirs, ready func()) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	addressFile := filepath.Join(dirs.State, wire.OwnerAddressFile)
	s := &service{
		shared:         accounts.Shared(),
		stateFile:      filepath.Join(cmp.Or(os.Getenv("STATE_DIRECTORY"), filepath.Dir(addressFile)), "state.json"),
		visits:         map[dbus.Sender]*visit{},
		screen:         screenDoor(),
		network:        networkDoor(),
		password:       wire.PasswordWatch{Service: rand.Text()},
		reviewPassword: make(chan struct{}, 1),
	}
	s.gateway = gateway.Gateway{Files: dirs.Web(s.shared), Shared: s.shared}
	var err error
	if s.backend, err = node.Find(); err != nil {
		return err
	}
	if s.shared {
		err = s.serveNode(ctx, ready)
	} else {
		err = s.servePreview(ctx, addressFile, ready)
	}
	if err != nil {
		return explain(err)
	}
	return nil
}

func (s *service) serveNode(ctx context.Context, ready func()) (err error) {
	if !accounts.Is(os.Getuid(), accounts.Owner) {
		return wire.Errorf(wire.Denied, "On this machine the owner service runs as %s, and starts when it is needed. `archy owner status` describes it.", accounts.Owner)
	}
	if s.conn, err = dbus.Connect(accounts.SystemBus); err != nil {
		return err
	}
	return s.serve(ctx, ready)
}

// servePreview has a bus of its own, because the helper's may die with the helper.
func (s *service) servePreview(ctx context.Context, addressFile string, ready func()) error {
	dir := filepath.Dir(addressFile)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	defer lock.Close()
	if locked, err := lock.TryLock(); !locked {
		return cmp.Or(err, errRunning)
	}
	ctx, err := untilRemoved(ctx, lock.Path())
	if err != nil {
		return err
	}
	bus, err := privatebus.Start(dir)
	if err != nil {
		return err
	}
	defer bus.Close()
	s.address = bus.Address
	if err := os.WriteFile(addressFile, []byte(bus.Address), 0o600); err != nil {
		return err
	}
	if s.conn, err = dbus.Connect(bus.Address); err != nil {
		return err
	}
	return s.serve(ctx, ready)
}

func (s *service) serve(ctx context.Context, ready func()) (err error) {
	defer s.conn.Close()
	if s.saved, err = load(s.stateFile); err != nil {
		return err
	}
	s.screen.retryAt = s.saved.Failures.resume()
	s.network.retryAt = s.saved.NetworkFailures.resume()
	if err := s.publish(); err != nil {
		return err
	}
	go s.watchMachine(ctx)
	go s.watchPassword(ctx)
	ready()
	if err := s.gateway.Resume(); err != nil {
		log.Print(err)
	}
	select {
	case <-ctx.Done():
	case <-s.conn.Context().Done():
	}
	s.relock(everyone)
	s.replaceGrant(nil, nil)
	s.mu.Lock()
	s.setWitness(nil)
	s.mu.Unlock()
	s.logouts.Wait()
	return nil
}

// untilRemoved returns a context that ends when file is deleted. It watches
// the folder, because a file that is held open does not report its own removal.
func untilRemoved(ctx context.Context, file string) (context.Context, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer watcher.Close()
		for ctx.Err() == nil {
			select {
			case <-watcher.Events:
				if _, err := os.Stat(file); errors.Is(err, os.ErrNotExist) {
					stop()
				}
			case err := <-watcher.Errors:
				log.Printf("watching %s: %v", file, err)
			case <-ctx.Done():
			}
		}
	}()
	return ctx, watcher.Add(filepath.Dir(file))
}
