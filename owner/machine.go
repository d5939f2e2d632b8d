package owner

import (
	"context"
	"os"
	"reflect"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/machine"
)

const (
	lookInterval = 3 * time.Second
	probeTimeout = 2 * time.Second
)

// surroundings are what a locked screen shows of this machine.
type surroundings struct {
	name      string
	addresses []string
	login     wire.NodeLogin
}

// watchMachine announces a new address, or the backend's coming and going, while anyone is connected.
func (s *service) watchMachine(ctx context.Context) {
	for tick := time.Tick(lookInterval); ctx.Err() == nil; <-tick {
		if s.visited() {
			s.look()
		}
	}
}

// lookIfUnwatched refreshes the surroundings for the first connection, since nothing does while there is none.
func (s *service) lookIfUnwatched() {
	s.mu.Lock()
	unwatched := len(s.visits) == 0 || s.machine.login == ""
	s.mu.Unlock()
	if unwatched {
		s.look()
	}
}

func (s *service) visited() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.visits) > 0
}

func (s *service) look() {
	seen := surroundings{addresses: machine.Addresses(), login: s.probe()}
	seen.name, _ = os.Hostname()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !reflect.DeepEqual(seen, s.machine) {
		s.machine = seen
		s.changed()
	}
}

func (s *service) probe() wire.NodeLogin {
	if s.backend == nil {
		return wire.NodeAbsent
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	chosen, err := s.backend.HasPassword(ctx)
	switch {
	case err != nil:
		return wire.NodeDown
	case !chosen:
		return wire.NodeAbsent
	}
	return wire.NodeReady
}
