package changes

import (
	"errors"
	"io/fs"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/agents/changes/snapshot"
	"archipelago-terminal/api/wire"
)

const (
	day = 24 * time.Hour
	// maxAge is how long a turn or an undo is kept, and maxBytes how much disk all of them may take.
	maxAge   = 30 * day
	maxBytes = 4 << 30
	// viewLife is how long after it was last read a change is kept that no turn needs, such as a run's.
	viewLife = time.Hour

	sweepAfterStart  = time.Minute
	sweepAfterChange = 10 * time.Minute
	sweepRetry       = time.Second
)

// Forget removes all that is kept of a session, with the contents that nothing else needs.
func (k *Keeper) Forget(session string) error {
	if _, err := os.Stat(k.subject(session).path("")); err != nil {
		return nil // It had no agent.
	}
	err := <-k.enqueue(session, func(s *subject) error { return os.RemoveAll(s.path("")) })
	if err != nil { // Its record may be damaged.
		err = os.RemoveAll(k.subject(session).path(""))
	}
	k.sweep()
	return err
}

// sweepWithin arranges a sweep, unless one is due sooner.
func (k *Keeper) sweepWithin(delay time.Duration) {
	k.mu.Lock()
	defer k.mu.Unlock()
	at := time.Now().Add(delay)
	if k.sweeper != nil && k.sweepsAt.After(time.Now()) && k.sweepsAt.Before(at) {
		return
	}
	if k.sweeper != nil {
		k.sweeper.Stop()
	}
	k.sweepsAt = at
	k.sweeper = time.AfterFunc(delay, k.sweep)
}

// sweep keeps the store within its bounds.
func (k *Keeper) sweep() {
	if k.ctx.Err() != nil {
		return
	}
	// Waiting for the lock would hold up every new job until the slowest was done.
	if !k.inUse.TryLock() {
		k.sweepWithin(sweepRetry)
		return
	}
	defer k.inUse.Unlock()
	if err := k.shrink(time.Now(), maxBytes); err != nil {
		log.Printf("removing old snapshots: %v", err)
	}
	if len(k.folders()) > 0 {
		k.sweepWithin(day)
	}
}

// shrink drops what is too old, and then ever newer things until the rest fits.
func (k *Keeper) shrink(now time.Time, limit int64) error {
	for _, age := range []time.Duration{maxAge, 14 * day, 7 * day, 3 * day, day, 6 * time.Hour, time.Hour, 0} {
		used, err := k.expire(now, age)
		if err != nil || used <= limit {
			return err
		}
	}
	return nil
}

// expire drops what is older than an age, and returns the disk space that the rest takes.
func (k *Keeper) expire(now time.Time, age time.Duration) (used int64, err error) {
	k.mu.Lock()
	clear(k.latest)
	k.mu.Unlock()

	needed := map[snapshot.ID]bool{}
	for _, name := range k.folders() {
		s, err := k.load(name)
		isRun := strings.HasPrefix(name, runPrefix)
		if !isRun && !k.Exists(name) {
			if err := os.RemoveAll(s.path("")); err != nil {
				return 0, err
			}
			continue
		}
		if isDamage(err) {
			continue
		}
		if err != nil {
			return 0, err
		}
		if err := s.expire(now.Add(-age), now.Add(-maxAge)); err != nil {
			return 0, err
		}
		if err := s.markNeeded(needed); err != nil {
			return 0, err
		}
		size, err := s.retain(now.Add(-min(age, viewLife)), needed)
		if err != nil {
			return 0, err
		}
		used += size
		s.announce()
		_ = os.Remove(s.path("")) // That works only if it is empty.
	}
	stored, err := k.store.Sweep(needed)
	if errors.Is(err, fs.ErrNotExist) {
		return used, nil
	}
	return used + stored, err
}

// expire drops the turns and undos from before a time. The last of each stays until the limit, as does a
// turn that a redo needs.
func (s *subject) expire(before, limit time.Time) error {
	if s.Applying != nil {
		return nil
	}
	count := func() int { return len(s.Undos) + len(s.Turns) + len(s.Prepared) + len(s.Latest.Dir) }
	had := count()

	var lastUndo *undo
	if len(s.Undos) > 0 {
		lastUndo = s.Undos[len(s.Undos)-1]
	}
	s.Undos = slices.DeleteFunc(s.Undos, func(u *undo) bool {
		return u.At.Before(limit) || u.At.Before(before) && u != lastUndo
	})
	lastTurn := s.lastTurn(hasFiles)
	s.Turns = slices.DeleteFunc(s.Turns, func(t *turn) bool {
		isUndone := slices.ContainsFunc(s.Undos, func(u *undo) bool { return u.Turns[t.Number] != nil })
		isOld := t.Ended.Before(limit) || t.Ended.Before(before) && t != lastTurn
		return isOld && !t.running() && !isUndone
	})
	s.Prepared = s.preparedAfter(before)
	if s.Latest.Began.Before(before) {
		s.Latest = snapshot.Snapshot{}
	}
	if count() == had {
		return nil
	}
	return s.save()
}

// isDamage tells a file that will never be read again from a passing failure, which must stop a sweep.
func isDamage(err error) bool { return wire.KindOf(err) == wire.Storage }

// markNeeded adds to a set the contents of the subject's snapshots and undos.
func (s *subject) markNeeded(needed map[snapshot.ID]bool) error {
	for _, u := range s.Undos {
		markEdits(u.Steps, needed)
	}
	if s.Applying != nil {
		markEdits(s.Applying.Steps, needed)
	}

	snapshots := []snapshot.Snapshot{s.Latest}
	for _, t := range s.Turns {
		snapshots = append(snapshots, t.Before)
	}
	for _, early := range s.Prepared {
		snapshots = append(snapshots, early.Snapshot)
	}
	for _, taken := range snapshots {
		if err := s.store.Mark(taken, needed); err != nil && !isDamage(err) {
			return err
		}
	}
	return nil
}

func markEdits(edits []snapshot.Edit, needed map[snapshot.ID]bool) {
	for _, edit := range edits {
		needed[edit.Before.ID] = true
		needed[edit.After.ID] = true
	}
}

// retain deletes the changes that nothing needs and nobody has read since a time. It adds to a set the contents
// of the others, and returns the disk space of the subject's own files.
func (s *subject) retain(readSince time.Time, needed map[snapshot.ID]bool) (used int64, err error) {
	wanted := map[string]bool{recordName: true}
	for _, t := range s.Turns {
		if t.Change != "" {
			wanted[t.Change] = true
		}
	}
	for _, c := range s.Comments {
		wanted[c.Change] = true
	}

	// A change's list sorts before its rows.
	files, err := os.ReadDir(s.path(""))
	if err != nil {
		return 0, err
	}
	for _, entry := range files {
		info, err := entry.Info()
		if err != nil {
			return 0, err
		}
		id, _, _ := strings.Cut(entry.Name(), ".")
		isList := strings.HasSuffix(entry.Name(), listSuffix)
		if isList && info.ModTime().After(readSince) {
			wanted[id] = true
		}
		if !wanted[id] {
			if err := os.Remove(s.path(entry.Name())); err != nil {
				return 0, err
			}
			continue
		}
		used += snapshot.OnDisk(info.Size())
		if !isList {
			continue
		}
		var c change
		if err := readGob(s.path(entry.Name()), &c); err != nil && !isDamage(err) {
			return 0, err
		}
		markEdits(c.Edits, needed)
	}
	return used, nil
}
