package backup

import (
	"errors"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
)

// The names of the databases' copies in a snapshot.
const (
	mainCopy  = "archy.db"
	usageCopy = "usage.db"
)

// waitingRecords holds a restore's databases until the next helper has added them.
func (k *Keeper) waitingRecords() string { return filepath.Join(k.folder(), "records") }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// copyRecords copies each database as it is at one instant, while it stays in use. A damaged
// usage database is returned as uncopied, since the work matters more than its figures.
func (k *Keeper) copyRecords(dir string) (uncopied []string, _ error) {
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	if err := store.Copy(k.Dirs.Database(), filepath.Join(dir, mainCopy)); err != nil {
		return nil, err
	}
	if !exists(k.Dirs.UsageDatabase()) {
		return nil, nil
	}
	if err := store.Copy(k.Dirs.UsageDatabase(), filepath.Join(dir, usageCopy)); err != nil {
		log.Printf("backup: %v", err)
		return []string{k.Dirs.UsageDatabase()}, os.RemoveAll(filepath.Join(dir, usageCopy))
	}
	return nil, nil
}

// prepareRecords brings the restored databases up to date, and makes their paths this home's.
// It comes before any file is placed, so a backup from a newer version changes nothing.
func (k *Keeper) prepareRecords(p *plan) error {
	dir := k.waitingRecords()
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.Rename(k.staging()+p.mover.from.records(), dir); err != nil {
		return err
	}
	main, err := store.Open(filepath.Join(dir, mainCopy))
	if err != nil {
		return err
	}
	defer main.Close()
	if err := main.Apply(store.InterruptSessions(), store.MovePaths(p.mover.path, p.mover.text)); err != nil {
		return err
	}
	if err := k.MoveRuns(main, p.mover.path); err != nil {
		return err
	}
	if !exists(filepath.Join(dir, usageCopy)) {
		return nil
	}
	usage, err := store.OpenUsage(filepath.Join(dir, usageCopy))
	if err != nil {
		return err
	}
	defer usage.Close()
	return usage.Apply(store.MoveSources(p.mover.path))
}

// addRecords adds the prepared records to ours. Repeating it adds nothing more.
func (k *Keeper) addRecords() error {
	dir := k.waitingRecords()
	var err error
	if exists(filepath.Join(dir, mainCopy)) {
		err = k.Store.AddRecords(filepath.Join(dir, mainCopy))
	}
	if err == nil && exists(filepath.Join(dir, usageCopy)) {
		err = store.AddUsage(k.Dirs.UsageDatabase(), filepath.Join(dir, usageCopy))
	}
	if err != nil {
		return wire.Errorf(wire.Storage, "The files were restored, but not the records. %v Then restore again.", err)
	}
	return os.RemoveAll(dir)
}
