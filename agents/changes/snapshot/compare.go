package snapshot

import (
	"slices"
	"strings"
	"time"
)

// Edit is how one path changed. Either side may be a folder.
type Edit struct {
	Path          string
	Before, After File
	// Brought means that After is an older file, moved here from a place that the first snapshot did not cover.
	// It may be the only copy of something of the owner's.
	Brought bool
}

// Reversed returns the edit that takes this one back.
func (e Edit) Reversed() Edit { return Edit{Path: e.Path, Before: e.After, After: e.Before} }

// TouchesFile reports whether the edit is more than the making or removing of a folder.
func (e Edit) TouchesFile() bool { return isFile(e.Before) || isFile(e.After) }

func isFile(f File) bool { return f.Kind != Absent && f.Kind != Folder }

// Difference is what happened between two snapshots.
type Difference struct {
	Edits  []Edit   // In the order of their paths.
	Missed []string // Files that changed, but were too large or could not be read.
}

// Compare returns what changed between two snapshots of a folder. A path that either leaves out is no edit:
// a file that has only become ignored was not deleted, and one that has ceased to be was not added.
func (s *Store) Compare(from, to Snapshot) (Difference, error) {
	var found Difference
	if from.Listing == to.Listing {
		return found, nil
	}
	before, err := s.load(from)
	if err != nil {
		return found, err
	}
	after, err := s.load(to)
	if err != nil {
		return found, err
	}

	covered := map[uint64]bool{}
	for _, old := range before.entries {
		covered[old.Stamp.Inode] = old.File.Stored()
	}
	for _, path := range pathsOfBoth(before, after) {
		old, current := before.at(path), after.at(path)
		switch {
		case old.File.Kind == Ignored || current.File.Kind == Ignored:
		case !old.File.Covered() || !current.File.Covered():
			if old.File != current.File || old.Stamp != current.Stamp {
				found.Missed = append(found.Missed, path)
			}
		case old.File.Kind == Folder && current.File.Kind == Folder:
		case old.File != current.File:
			isOlder := current.Born != 0 && current.Born < from.Began.UnixNano()
			edit := Edit{Path: path, Before: old.File, After: current.File}
			edit.Brought = isOlder && !covered[current.Stamp.Inode]
			found.Edits = append(found.Edits, edit)
		}
	}
	return found, nil
}

// SavedAt returns when each file that some edits leave in a snapshot was last changed.
func (s *Store) SavedAt(snapshot Snapshot, edits []Edit) (map[string]time.Time, error) {
	files, err := s.load(snapshot)
	if err != nil {
		return nil, err
	}
	saved := map[string]time.Time{}
	for _, edit := range edits {
		if edit.After.Stored() {
			saved[edit.Path] = time.Unix(0, files.at(edit.Path).Stamp.Changed)
		}
	}
	return saved, nil
}

func pathsOfBoth(one, other listing) []string {
	var paths []string
	for _, next := range slices.Concat(one.entries, other.entries) {
		paths = append(paths, next.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Rewind returns a snapshot like late, but with whatever changed from some time on as early has it.
func (s *Store) Rewind(late, early Snapshot, at time.Time) (Snapshot, error) {
	newer, err := s.load(late)
	if err != nil {
		return early, err
	}
	older, err := s.load(early)
	if err != nil {
		return early, err
	}
	entries := slices.Clone(older.entries)
	for _, next := range newer.entries {
		if !next.File.Stored() || next.Stamp.Changed >= at.UnixNano() {
			continue
		}
		if i, found := older.places[next.Path]; found {
			entries[i] = next
		} else {
			entries = append(entries, next)
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.Path, b.Path) })
	early.Listing, err = s.save(entries)
	return early, err
}
