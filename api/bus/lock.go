package bus

import (
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

// A client that cannot find the service starts another. If the first still holds the lock file, the
// second touches that file and exits. The touch makes the holder check that clients can still find it,
// and stop if they cannot, as when its home has been moved. The client's next start then succeeds.

// Claim takes the lock file that lets only one instance run. It fails with wire.Conflict if another has it.
func (s *Service) Claim() (io.Closer, error) {
	if err := os.MkdirAll(filepath.Dir(s.locations.lock), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(s.locations.lock)
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		s.touchLock()
		return nil, s.messages.running
	}

	err = os.MkdirAll(s.locations.socketFolder, 0o700)
	if err != nil && !errors.Is(err, unix.EROFS) {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

func (s *Service) touchLock() {
	now := time.Now()
	_ = os.Chtimes(s.locations.lock, now, now) // If this fails, the client times out.
}

func (s *Service) lockHeld() bool {
	lock := flock.New(s.locations.lock, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// watchReachability closes s.unreachable once clients can no longer find the service.
func (s *Server) watchReachability() error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	go s.checkAtEachEvent(watcher)

	if err := watcher.Add(s.service.locations.lock); err != nil {
		return err
	}
	if s.daemon == nil {
		return nil
	}
	// A socket that is in use does not report its own removal, but its folder does.
	return watcher.Add(filepath.Dir(s.daemon.socket))
}

func (s *Server) checkAtEachEvent(watcher *fsnotify.Watcher) {
	defer watcher.Close()
	needed := s.neededFiles()
	for {
		select {
		case event := <-watcher.Events:
			if !slices.Contains(needed, event.Name) {
				continue
			}
		case err := <-watcher.Errors:
			log.Printf("watching the lock: %v", err) // Events were lost, so check anyway.
		case <-s.conn.Context().Done():
			return
		}
		if !s.reachable() {
			log.Printf("stopping, because clients can no longer find this %s", s.service.title)
			close(s.unreachable)
			return
		}
	}
}

func (s *Server) neededFiles() []string {
	files := []string{s.service.locations.lock}
	if s.daemon != nil {
		files = append(files, s.daemon.socket, filepath.Dir(s.daemon.socket))
	}
	return files
}

func (s *Server) reachable() bool {
	for _, file := range s.neededFiles() {
		if !exists(file) {
			return false
		}
	}
	return slices.Contains(s.service.locations.recordedAddresses(), s.Address)
}
