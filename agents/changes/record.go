package changes

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"archipelago-terminal/agents/changes/snapshot"
	"archipelago-terminal/api/wire"
)

const recordName = "record"

// record is all that is kept of a subject, beside its changes. It is stored with gob, since JSON would
// mangle a path that is not UTF-8.
type record struct {
	Revision int
	Turns    []*turn         // Oldest first.
	Numbered int             // The turns that there have been, with those that have expired.
	Seen     map[string]span // The latest turn of each agent.
	Latest   snapshot.Snapshot
	Prepared []prepared // Oldest first.
	Problem  string     // Why the last snapshot failed, if it did.
	Undos    []*undo    // Those that can be redone, oldest first.
	Applying *undo      // The journal: an undo or a redo whose files may be half written.
	Notes    []note
	Comments []*comment
}

// prepared is a snapshot that was taken for a turn that was about to begin.
type prepared struct {
	snapshot.Snapshot
	Expires time.Time // It cannot stand for the start of a turn that begins later.
}

type span struct{ Began, Ended time.Time }

// turn is one prompt's worth of an agent's work.
type turn struct {
	Number             int
	Agent, Dir, Prompt string
	Began              time.Time
	Ended              time.Time // Zero while it runs.

	Since  time.Time         // When its agent was last known to be at rest.
	Before snapshot.Snapshot // Only while it runs.
	Away   bool              // It began while no helper was running.

	Change                string
	Files, Added, Removed int
	Undone                map[string]bool // By path.
	Left                  int             // The files that are not undone.
	Foreign               map[string]bool // The files that were last saved while none of the agent's tools ran.

	Problem string // Why it has no snapshots.
	Late    bool   // Its first snapshot may hold some of its edits.
	Overran bool   // Its last snapshot may hold edits from after it.
	Shared  bool   // Another agent was at work in the same files.
}

func (t *turn) running() bool { return t.Ended.IsZero() }

// incomplete reports whether the turn may have done more, or less, than its change says.
func (t *turn) incomplete() bool { return t.Problem != "" || t.Late || t.Overran }

// subject is a record that a job has to itself.
type subject struct {
	record
	keeper *Keeper
	store  *snapshot.Store
	name   string
	run    *Run
}

func (k *Keeper) subject(name string) *subject {
	return &subject{keeper: k, store: k.store, name: name}
}

func (k *Keeper) load(name string) (*subject, error) {
	s := k.subject(name)
	err := readGob(s.path(recordName), &s.record)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if s.Seen == nil {
		s.Seen = map[string]span{}
	}
	return s, err
}

func (s *subject) path(file string) string { return filepath.Join(s.keeper.subjects(), s.name, file) }

func (s *subject) save() error {
	s.Revision++
	if err := writeGob(s.path(recordName), s.record); err != nil {
		return err
	}
	s.announce()
	s.keeper.sweepWithin(sweepAfterChange)
	s.keeper.Changed()
	return nil
}

// announce brings what the keeper knows of the subject up to date.
func (s *subject) announce() {
	standing := Standing{Revision: s.Revision, HasNote: len(s.Notes) > 0}
	if last := s.lastTurn(hasFiles); last != nil {
		standing.Files = last.Left
	}
	open := map[string]string{}
	for _, t := range s.Turns {
		if t.running() {
			open[t.Agent] = t.Dir
		}
	}

	k := s.keeper
	k.mu.Lock()
	defer k.mu.Unlock()
	known := k.stateOf(s.name)
	known.Standing = standing
	known.open = open
	if s.Latest.Began.After(k.latest[s.Latest.Dir].Began) {
		k.latest[s.Latest.Dir] = s.Latest
	}
}

func hasFiles(t *turn) bool { return t.Files > 0 }

func anyTurn(*turn) bool { return true }

// lastTurn returns the newest turn that is as wanted, or nil.
func (s *subject) lastTurn(wanted func(*turn) bool) *turn {
	for _, t := range slices.Backward(s.Turns) {
		if wanted(t) {
			return t
		}
	}
	return nil
}

func (s *subject) turn(number int) (*turn, error) {
	if t := s.lastTurn(func(t *turn) bool { return t.Number == number }); t != nil {
		return t, nil
	}
	switch {
	case number < 1:
		return nil, wire.Errorf(wire.Invalid, "Turns are counted from 1.")
	case number <= s.Numbered:
		return nil, wire.Errorf(wire.NotFound, "The snapshots of turn %d have expired.", number)
	case s.Numbered == 0:
		return nil, wire.Errorf(wire.NotFound, "There is no turn %d. The session has had none yet.", number)
	}
	return nil, wire.Errorf(wire.NotFound, "There is no turn %d. The last is turn %d.", number, s.Numbered)
}

func readGob(path string, value any) error {
	encoded, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(value); err != nil {
		return wire.Errorf(wire.Storage, "%s is damaged (%v). Delete it to start afresh.", path, err)
	}
	return nil
}

func writeGob(path string, value any) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(value); err != nil {
		return err
	}
	return writeFile(path, encoded.Bytes())
}

func writeFile(path string, contents []byte) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, contents, 0o600, renameio.WithTempDir(folder))
}
