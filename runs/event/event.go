// Package event is the stored form of a run's ledger. Its types are its own, and it imports no others
// of ours, so that no change to a screen, a request or a rule can change what a stored ledger says.
//
// A kind or a field may be added. Anything else needs a new Version, and a step in upgrade.
package event

import (
	"encoding/json"
	"fmt"
	"reflect"
	"time"
)

// Version is written with every event. One that has none is of version 1.
const Version = 2

// Event is one of the types of this package that a ledger holds.
type Event interface{ kind() string }

// Record is one line of a ledger.
type Record struct {
	At    time.Time
	Event Event
}

// header is what every stored event has, beside the fields of its type.
type header struct {
	Version int       `json:"v"`
	Kind    string    `json:"kind"`
	At      time.Time `json:"at"`
}

var kinds = []Event{
	Started{}, Blocked{}, Launched{}, Ended{}, Sealed{}, Shown{}, Decided{}, Allowed{}, Drifted{}, Strayed{},
	Halted{}, Resumed{}, Moved{}, Rebased{}, Synced{}, Outpaced{}, Landed{}, Pruned{}, Reverted{},
	Restored{},
}

// Encode returns a record as one JSON object.
func Encode(r Record) ([]byte, error) {
	fields := map[string]json.RawMessage{}
	for _, part := range []any{header{Version, r.Event.kind(), r.At}, r.Event} {
		text, err := json.Marshal(part)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(text, &fields); err != nil {
			return nil, err
		}
	}
	return json.Marshal(fields)
}

// Decode reads a record of this version or an earlier one.
func Decode(text []byte) (Record, error) {
	var h header
	if err := json.Unmarshal(text, &h); err != nil {
		return Record{}, err
	}
	if h.Version > Version {
		return Record{}, fmt.Errorf("a later Archipelago Terminal wrote it, in version %d", h.Version)
	}
	for _, kind := range kinds {
		if kind.kind() != h.Kind {
			continue
		}
		value := reflect.New(reflect.TypeOf(kind))
		if err := json.Unmarshal(text, value.Interface()); err != nil {
			return Record{}, err
		}
		return Record{At: h.At, Event: upgrade(value.Elem().Interface().(Event), h.Version)}, nil
	}
	return Record{}, fmt.Errorf("%q is no kind of event", h.Kind)
}

// upgrade spells out what an earlier version took for granted.
func upgrade(e Event, version int) Event {
	if version >= 2 {
		return e
	}
	switch e := e.(type) {
	case Started:
		e.Start.Adopted = true
		return e
	case Launched:
		e.Attempt.InWorktree = e.Attempt.Account == ""
		return e
	case Rebased:
		e.Rebase.BounceAtOnce = true
		return e
	}
	return e
}
