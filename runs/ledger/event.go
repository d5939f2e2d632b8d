package ledger

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/wire"
)

// Kind is one of a closed set of events.
type Kind string

// The events. Stored ledgers hold these names, and the fields of Event, for ever.
const (
	Started  Kind = "started"
	Blocked  Kind = "blocked" // What a queued run lacks has changed.
	Launched Kind = "launched"
	Ended    Kind = "ended"
	Sealed   Kind = "sealed"
	Shown    Kind = "shown"
	Decided  Kind = "decided"
	Allowed  Kind = "allowed" // The policy was set or revoked.
	Drifted  Kind = "drifted"
	Strayed  Kind = "strayed"
	Halted   Kind = "halted"
	Resumed  Kind = "resumed"
	Moved    Kind = "moved"
	Restored Kind = "restored" // The home came back from a backup under another path.
	Rebased  Kind = "rebased"
	Synced   Kind = "synced" // The worktree has caught up with a rebase.
	Outpaced Kind = "outpaced"
	Landed   Kind = "landed"
	Pruned   Kind = "pruned"
)

// Intent is why a run halts.
type Intent string

// The intents. The first two let live attempts finish.
const (
	Question Intent = "question"
	Trouble  Intent = "trouble"
	Pause    Intent = "pause"
	HandOff  Intent = "handoff"
	Cancel   Intent = "cancel"
	Retire   Intent = "retire"
	Replace  Intent = "replace"
)

func (i Intent) closes() bool { return i == Cancel || i == Retire || i == Replace }

// Event is one line of a ledger. Each kind uses a few of the fields.
type Event struct {
	Kind       Kind             `json:"kind"`
	At         time.Time        `json:"at"`
	Reason     string           `json:"reason,omitempty"`
	Start      *Start           `json:"start,omitempty"`
	Attempt    *wire.Attempt    `json:"attempt,omitempty"`
	Checkpoint *wire.Checkpoint `json:"checkpoint,omitempty"`
	Decision   wire.Decision    `json:"decision,omitzero"`
	Intent     Intent           `json:"intent,omitempty"`
	Phase      string           `json:"phase,omitempty"` // Whose checkpoint drifted.
	Phases     []string         `json:"phases,omitempty"`
	Agents     []string         `json:"agents,omitempty"`
	Paths      []string         `json:"paths,omitempty"`
	Check      string           `json:"check,omitempty"`
	Models     []string         `json:"models,omitempty"`
	Prepare    *string          `json:"prepare,omitempty"`
	Unconfined bool             `json:"unconfined,omitempty"`
	Discarded  string           `json:"discarded,omitempty"` // Where the patch is.
	Workspace  string           `json:"workspace,omitempty"`
	Worktree   string           `json:"worktree,omitempty"`
	Successor  string           `json:"successor,omitempty"`
	Rebase     *Rebase          `json:"rebase,omitempty"`
	Landed     *wire.Landed     `json:"landed,omitempty"`
}

// Start is all that a run begins with.
type Start struct {
	ID        string       `json:"id"`
	Goal      string       `json:"goal"`
	Route     string       `json:"route"`
	Workspace string       `json:"workspace"`
	Charter   wire.Charter `json:"charter"`
	Phases    []Phase      `json:"phases"`
	Base      Base         `json:"base"`
	Note      string       `json:"note,omitempty"`
}

// Base is the commit of trunk that the work stands on.
type Base struct {
	Commit string `json:"commit"`
	Tree   string `json:"tree"`
}

// Rebase is the work carried onto trunk. With conflicts, Tree holds their markers and Commit is trunk's.
type Rebase struct {
	Onto      Base     `json:"onto"`
	Before    string   `json:"before"` // The tree that was carried.
	Commit    string   `json:"commit"`
	Tree      string   `json:"tree"`
	Conflicts []string `json:"conflicts,omitempty"`
}

// pathFields hold file names, which may look like anything.
var pathFields = []string{"workspace", "worktree", "folder", "trunk", "scope", "paths", "path", "name", "denied", "conflicts", "evidence", "discarded"}

// Encode returns the event as it is stored. It refuses one that holds a secret.
func (e Event) Encode() ([]byte, error) {
	text, err := json.Marshal(e)
	if err == nil && holdsSecret(gjson.ParseBytes(text)) {
		err = wire.Errorf(wire.Invalid, "That text holds what looks like a key or a password, and a run's ledger is kept for good. Take it out, and name a file or a variable instead.")
	}
	return text, err
}

// RefuseSecrets returns an error if a submission holds something that a ledger would refuse.
func RefuseSecrets(s wire.Submission) error {
	_, err := Event{Checkpoint: &wire.Checkpoint{Submission: s}}.Encode()
	return err
}

func holdsSecret(value gjson.Result) (found bool) {
	if value.Type != gjson.JSON {
		return agents.HoldsSecret(value.Str)
	}
	value.ForEach(func(key, member gjson.Result) bool {
		found = !slices.Contains(pathFields, key.Str) && holdsSecret(member)
		return !found
	})
	return found
}
