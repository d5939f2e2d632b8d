package runs

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
)

// resolve returns the id that a unique prefix stands for.
func (e *Engine) resolve(ref string) (string, error) {
	ids, err := e.Store.RunIDs(ref)
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0 || ref == "":
		return "", wire.Errorf(wire.NotFound, "There is no run %q. `archy run list` shows them.", ref)
	case len(ids) > 1:
		return "", wire.Errorf(wire.Conflict, "%q matches more than one run. Give more of the id.", ref)
	}
	return ids[0], nil
}

func (e *Engine) newRun(id string) *run {
	return &run{dir: filepath.Join(e.Dirs.Runs(), id), checkDir: filepath.Join(e.Dirs.Worktrees(), id+".check")}
}

// load replays a run. With an error it may still return the run as far as it could be read.
func (e *Engine) load(id string) (*run, error) {
	lines, err := e.Store.RunEvents(id)
	if err != nil {
		return nil, err
	}
	r := e.newRun(id)
	r.Run, err = ledger.Replay(lines)
	r.ID = id
	if err != nil {
		return r, wire.Errorf(wire.Storage,
			"The ledger of the run %s cannot be read (%v), and was left as it is. "+
				"`archy run diagnose` says what remains.", id, err)
	}
	return r, nil
}

// read returns a reader's own copy of a run, given its id or a unique prefix. It waits for no step.
func (e *Engine) read(ref string) (*run, error) {
	id, err := e.resolve(ref)
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	var copied *run
	if r := e.open[id]; r != nil {
		copied = new(*r)
	}
	e.mu.Unlock()
	if copied != nil {
		return copied, nil
	}
	return e.load(id)
}

// record adds an event to a ledger, if the rules allow it. Nothing happens that was not stored.
// The caller has the run's turn.
func (e *Engine) record(r *run, happened event.Event, with ...store.Change) error {
	err := ledger.Decide(r.Run, happened)
	if errors.Is(err, ledger.ErrRepeat) {
		return nil
	}
	if err != nil {
		return err
	}
	line, err := event.Encode(event.Record{At: time.Now().UTC().Truncate(time.Millisecond), Event: happened})
	if err != nil {
		return err
	}
	// What is folded is what a replay will read.
	stored, err := event.Decode(line)
	if err != nil {
		return err
	}
	next := ledger.Fold(r.Run, stored)
	summary, _ := json.Marshal(next.RunSummary) // It is plain.
	row := store.Run{ID: next.ID, Open: next.State.Open(), Changed: stored.At.UnixMilli(), Summary: string(summary)}
	if err := e.Store.Apply(append(with, store.AppendRunEvent(row, next.Revision, string(line)))...); err != nil {
		return err
	}

	e.mu.Lock()
	r.Run = next
	e.turnOf(next.ID).claim = nil // Each step ends with one event. After a launch, the attempt holds the slot.
	if row.Open {
		e.open[next.ID] = r
	} else {
		delete(e.open, next.ID)
	}
	e.mu.Unlock()
	e.Changed()
	e.wake()
	return nil
}
