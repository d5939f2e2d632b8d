package runs

import (
	"encoding/json"
	"errors"
	"time"

	"archipelago-terminal/helper/store"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/runs/ledger"
)

// load replays a run, given its id or a unique prefix. With an error it may still return the run as far as it could be read.
func (e *Engine) load(ref string) (*run, error) {
	ids, err := e.Store.RunIDs(ref)
	switch {
	case err != nil:
		return nil, err
	case len(ids) == 0 || ref == "":
		return nil, wire.Errorf(wire.NotFound, "There is no run %q. `archy run list` shows them.", ref)
	case len(ids) > 1:
		return nil, wire.Errorf(wire.Conflict, "%q matches more than one run. Give more of the id.", ref)
	}
	stored, err := e.Store.RunEvents(ids[0])
	if err != nil {
		return nil, err
	}
	events := make([]ledger.Event, len(stored))
	for i, text := range stored {
		if json.Unmarshal([]byte(text), &events[i]) != nil {
			events[i] = ledger.Event{Kind: "unreadable"}
		}
	}
	r := e.newRun(ids[0])
	if r.Run, err = ledger.Replay(events); err != nil || len(events) == 0 {
		err = wire.Errorf(wire.Storage, "The ledger of the run %s cannot be read (%v), and was left as it is. `archy run diagnose` says what remains.", ids[0], err)
	}
	r.ID = ids[0]
	return r, err
}

// record adds an event to a ledger, if the rules allow it. Nothing happens that was not stored.
func (e *Engine) record(r *run, event ledger.Event, with ...store.Change) error {
	event.At = time.Now().UTC().Truncate(time.Millisecond)
	text, err := event.Encode()
	if err != nil {
		return err
	}
	// What is applied is what a replay will read.
	var stored ledger.Event
	if err := json.Unmarshal(text, &stored); err != nil {
		return err
	}
	next, err := ledger.Apply(r.Run, stored)
	if errors.Is(err, ledger.ErrRepeat) {
		return nil
	} else if err != nil {
		return err
	}
	summary, _ := json.Marshal(next.RunSummary) // It is plain.
	row := store.Run{ID: next.ID, Open: next.State.Open(), Changed: event.At.UnixMilli(), Summary: string(summary)}
	if err := e.Store.Apply(append(with, store.AppendRunEvent(row, next.Revision, string(text)))...); err != nil {
		return err
	}
	if r.Run, e.open[next.ID] = next, r; !row.Open {
		delete(e.open, next.ID)
	}
	e.Changed()
	e.wake()
	return nil
}
