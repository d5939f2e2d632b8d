package helper

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/paths"
)

// One helper holds the lock, and records beside it the address where clients find it. A client that finds
// nothing there starts another helper. That one touches the lock, which makes the holder check
// that it can still be found, and leave if it cannot: its home was moved, or its socket deleted.

func takeLock(dirs paths.Dirs) (*flock.Flock, error) {
	if err := os.MkdirAll(dirs.State, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(dirs.Lock())
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		_ = os.Chtimes(dirs.Lock(), time.Now(), time.Now()) // If this fails, the client gives up in time.
		return nil, wire.Errorf(wire.Conflict, "A helper is already running. `archy helper status` describes it.")
	}
	if err := os.MkdirAll(dirs.Runtime, 0o700); err != nil && !errors.Is(err, unix.EROFS) {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

// yieldWhenUnreachable stops the helper if, when its lock is touched, clients can no longer find it.
func (s *service) yieldWhenUnreachable(ctx context.Context) {
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close()
		err = watcher.Add(s.dirs.Lock())
	}
	if err != nil {
		log.Printf("watching the lock: %v", err)
		return
	}
	for {
		select {
		case <-watcher.Events:
		case <-watcher.Errors:
		case <-ctx.Done():
			return
		}
		if !s.reachable() {
			log.Print("stopping, because clients can no longer find this helper")
			s.stop()
		}
	}
}

func (s *service) reachable() bool {
	if _, err := os.Stat(s.bus.socket); s.bus.socket != "" && err != nil {
		return false
	}
	for _, file := range []string{s.dirs.Address(), s.dirs.SpareAddress()} {
		recorded, _ := os.ReadFile(file)
		if strings.TrimSpace(string(recorded)) == s.bus.address {
			return true
		}
	}
	return false
}

func readOnly(dir string) bool {
	err := unix.Access(dir, unix.W_OK)
	return errors.Is(err, unix.EROFS) || errors.Is(err, unix.ENOENT)
}

// busFolder returns where the private bus listens.
func busFolder(dirs paths.Dirs) (string, error) {
	if readOnly(dirs.Runtime) {
		return dirs.MakeMemory()
	}
	return dirs.Runtime, nil
}

// recordAddress tells clients where the helper is. It reuses the file's block, so it works on a full disk.
func recordAddress(dirs paths.Dirs, address string) error {
	_ = os.Rename(dirs.Stopped(), dirs.Address())
	path := dirs.Address()
	if readOnly(dirs.State) {
		if _, err := dirs.MakeMemory(); err != nil {
			return err
		}
		path = dirs.SpareAddress()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	n, err := fmt.Fprintln(file, address)
	if err != nil {
		return err
	}
	return file.Truncate(int64(n))
}
