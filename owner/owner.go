// Package owner is the service that holds the kiosk's lock. It checks the dashboard's password or a
// local passphrase, and unlocks only the bus connection that gave it, so any restart locks again.
package owner

import (
	"context"
	"crypto/rand"
	"log"
	"os"
	"path/filepath"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/bus"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/platform/node"
	"archipelago-terminal/owner/gateway"
)

// Run serves until ctx is done, its bus goes away, or a preview's clients can no longer find it. It calls
// ready once they can reach it. Its error is a *wire.Error, of kind Conflict if another service is running.
func Run(ctx context.Context, dirs paths.Dirs, ready func()) error {
	if err := run(ctx, dirs, ready); err != nil {
		return explain(err)
	}
	return nil
}

func run(ctx context.Context, dirs paths.Dirs, ready func()) error {
	onBus := bus.Owner(dirs)
	s, err := newService(dirs, onBus.Shared)
	if err != nil {
		return err
	}
	if s.shared && !accounts.Is(os.Getuid(), accounts.Owner) {
		return wire.Errorf(wire.Denied, "On this machine the owner service runs as %s, "+
			"and starts when it is needed. `archy owner status` describes it.", accounts.Owner)
	}

	// On a node, the bus name is enough to keep a second service out.
	if !s.shared {
		lock, err := onBus.Claim()
		if err != nil {
			return err
		}
		defer lock.Close()
	}
	s.bus, err = onBus.Join()
	if err != nil {
		return err
	}
	defer s.bus.Close()
	return s.serve(ctx, ready)
}

func newService(dirs paths.Dirs, shared bool) (*service, error) {
	backend, err := node.Find()
	if err != nil {
		return nil, err
	}
	stateFolder := os.Getenv("STATE_DIRECTORY")
	if stateFolder == "" {
		stateFolder = filepath.Join(dirs.State, filepath.Dir(wire.OwnerAddressFile))
	}

	return &service{
		shared:         shared,
		stateFile:      filepath.Join(stateFolder, "state.json"),
		backend:        backend,
		gateway:        gateway.Gateway{Files: dirs.Web(shared), Shared: shared},
		visits:         map[dbus.Sender]*visit{},
		screen:         screenDoor(),
		network:        networkDoor(),
		password:       wire.PasswordWatch{Service: rand.Text()},
		reviewPassword: make(chan struct{}, 1),
	}, nil
}

func (s *service) serve(ctx context.Context, ready func()) error {
	var err error
	s.saved, err = load(s.stateFile)
	if err != nil {
		return err
	}
	s.screen.retryAt = s.saved.Failures.resume()
	s.network.retryAt = s.saved.NetworkFailures.resume()
	if err := s.publish(); err != nil {
		return err
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go s.watchMachine(ctx)
	go s.watchPassword(ctx)
	ready()
	if err := s.gateway.Resume(ctx); err != nil {
		log.Print(err)
	}

	s.bus.Wait(ctx)
	stop()
	s.signOutOfNode()
	return nil
}

// signOutOfNode ends every sign-in that the service holds, and waits for the backend to hear of it.
func (s *service) signOutOfNode() {
	s.relock(everyone)
	s.replaceGrant(nil, nil)
	s.mu.Lock()
	s.setWitness(nil)
	s.mu.Unlock()
	s.logouts.Wait()
}
