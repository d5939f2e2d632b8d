package snapshot

import (
	"bytes"
	"encoding/gob"
	"io/fs"
	"path"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// The limits of a snapshot.
const (
	MaxFileBytes = 10 << 20 // A larger file is left out.
	MaxFiles     = 100_000  // With more files and folders, or more bytes, a workspace is refused.
	MaxBytes     = 1 << 30
)

// Kind is what a path holds.
type Kind uint8

// The kinds. Those after Folder are there, but are not covered.
const (
	Absent Kind = iota
	Regular
	Link
	Folder
	Ignored
	Large
	Unreadable // Also a socket, a pipe or a device.
)

// File is what a path holds, without regard to when that was written.
type File struct {
	Kind Kind
	Perm fs.FileMode // Of a regular file or a folder.
	Size int64
	ID   ID // The contents, or a link's target.
}

// Stored reports whether the file's contents are in the store.
func (f File) Stored() bool { return f.Kind == Regular || f.Kind == Link }

// Covered reports whether a snapshot knows all about the path.
func (f File) Covered() bool { return f.Kind <= Folder }

// stamp changes whenever a file does. Times are in nanoseconds.
type stamp struct {
	Inode             uint64
	Modified, Changed int64
}

func stampOf(stat *unix.Stat_t) stamp {
	return stamp{Inode: stat.Ino, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano()}
}

// entry is one path of a snapshot.
type entry struct {
	Path  string
	File  File
	Stamp stamp
	Born  int64 // When the file was created, or 0 if the file system does not say.
}

// Snapshot is a workspace at one time.
type Snapshot struct {
	Dir     string
	Listing ID        // Its entries, in the store.
	Began   time.Time // By the clock that stamps files.
	Ended   time.Time
	Newest  time.Time // The last change to anything that it saw.
}

// Predates reports whether the snapshot holds nothing that was done from some time on.
func (s Snapshot) Predates(at time.Time) bool { return s.Ended.Before(at) || s.Newest.Before(at) }

// now reads the clock that stamps files, which is a few milliseconds behind the usual one.
func now() time.Time {
	var at unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &at) // Every Linux has this clock.
	return time.Unix(at.Unix())
}

// listing is a snapshot's entries.
type listing struct {
	id      ID // Once it is stored.
	entries []entry
	places  map[string]int
}

func newListing(entries []entry) listing {
	places := make(map[string]int, len(entries))
	for i := range entries {
		places[entries[i].Path] = i
	}
	return listing{entries: entries, places: places}
}

// at returns a path's entry. Below a folder that is not covered, that is the folder's.
func (l listing) at(file string) entry {
	for above := file; above != "."; above = path.Dir(above) {
		i, found := l.places[above]
		if !found {
			continue
		}
		kind := l.entries[i].File.Kind
		if above == file || kind == Ignored || kind == Unreadable {
			return l.entries[i]
		}
		break
	}
	return entry{}
}

func (s *Store) load(snapshot Snapshot) (listing, error) {
	if last := s.last.Load(); last != nil && last.id == snapshot.Listing {
		return *last, nil
	}
	encoded, err := s.Get(snapshot.Listing)
	if err != nil || encoded == nil {
		return listing{}, err
	}
	var entries []entry
	err = gob.NewDecoder(bytes.NewReader(encoded)).Decode(&entries)
	return newListing(entries), err
}

func (s *Store) save(entries []entry) (ID, error) {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(entries); err != nil {
		return ID{}, err
	}
	return s.Put(encoded.Bytes())
}

// Mark adds to a set all that a snapshot needs of the store.
func (s *Store) Mark(snapshot Snapshot, needed map[ID]bool) error {
	if needed[snapshot.Listing] {
		return nil
	}
	needed[snapshot.Listing] = true
	files, err := s.load(snapshot)
	for _, next := range files.entries {
		needed[next.File.ID] = true
	}
	return err
}

// Take makes a snapshot of a folder, whose path has no link in it. It reads only the files that have changed
// since an earlier snapshot of that folder, which may be the zero value.
func (s *Store) Take(dir string, earlier Snapshot) (Snapshot, error) {
	if err := s.Init(); err != nil {
		return Snapshot{}, err
	}
	w := s.newWalk(dir)
	if last := s.last.Load(); last != nil {
		w.entries = make([]entry, 0, len(last.entries))
	}
	taken := Snapshot{Dir: dir, Began: now()}
	if err := w.run(); err != nil {
		return Snapshot{}, err
	}

	known, err := s.load(earlier)
	if err != nil {
		known = listing{} // Every file is read again.
	}
	unread := w.reuse(known, earlier.Began)
	if err := w.checkRoom(unread); err != nil {
		return Snapshot{}, err
	}
	if err := w.read(unread); err != nil {
		return Snapshot{}, err
	}
	taken.Ended = time.Now()
	taken.Newest = time.Unix(0, w.newest)

	taken.Listing = earlier.Listing
	if known.entries == nil || !slices.Equal(known.entries, w.entries) {
		known = newListing(w.entries)
		taken.Listing, err = s.save(w.entries)
		if err != nil {
			return Snapshot{}, err
		}
	}
	known.id = taken.Listing
	s.last.Store(&known)
	return taken, nil
}

// Files is the present state of a few paths, and of the folders above them.
type Files struct{ listing }

// At returns what one of the paths holds.
func (f Files) At(path string) File { return f.at(path).File }

// Look stores a few of a workspace's files as they are now. With ignored set, the ignore rules do not apply.
func (s *Store) Look(dir string, paths []string, ignored bool) (Files, error) {
	w := s.newWalk(dir)
	w.everything = ignored
	w.only = map[string]bool{}
	for _, file := range paths {
		for ; file != "."; file = path.Dir(file) {
			w.only[file] = true
		}
	}
	if err := w.run(); err != nil {
		return Files{}, err
	}
	err := w.read(w.reuse(listing{}, time.Time{}))
	return Files{newListing(w.entries)}, err
}
