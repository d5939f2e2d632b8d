package changes

import (
	"slices"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/changes/snapshot"
)

// A snapshot shows what changed, but not who changed it. The agent's log says when its tools ran, and
// a file's own stamp says when it was saved.

// logLag is how far a line of a log may be from the act that it records.
const logLag = time.Second

// ToolLog is an agent's own account of what it did.
type ToolLog interface {
	// ToolCalls returns the calls made after since, oldest first.
	ToolCalls(since time.Time) ([]agents.ToolCall, error)
}

// beganLate reports whether the agent may have changed a file before the turn's first snapshot saw it.
func beganLate(t *turn, log ToolLog) bool {
	isInTime := t.Before.Predates(t.Began)
	// After an absence, the log may also show whole turns that nobody saw.
	if log == nil || isInTime && !t.Away {
		return !isInTime
	}
	calls, err := log.ToolCalls(t.Since)
	if err != nil {
		return !isInTime
	}
	return len(calls) > 0 && !t.Before.Predates(calls[0].Began)
}

// foreignFiles returns the files of a turn's change that were last saved while none of its tools ran.
// A deleted file has no stamp, and counts as the agent's: to bring it back loses nothing.
func (s *subject) foreignFiles(t *turn, c *change, after snapshot.Snapshot, log ToolLog) (map[string]bool, error) {
	calls, err := log.ToolCalls(t.Since)
	if err != nil {
		return nil, nil // Without the log, nothing says that a file is not the agent's.
	}
	saved, err := s.store.SavedAt(after, c.Edits)
	if err != nil {
		return nil, err
	}
	foreign := map[string]bool{}
	for path, at := range saved {
		wasRunning := func(call agents.ToolCall) bool {
			return at.After(call.Began.Add(-logLag)) && (call.Ended.IsZero() || at.Before(call.Ended.Add(logLag)))
		}
		if !slices.ContainsFunc(calls, wasRunning) {
			foreign[path] = true
		}
	}
	return foreign, nil
}

// onlyForeignLeft reports whether all of a turn's files that are not undone are somebody else's.
func (t *turn) onlyForeignLeft() bool {
	left := t.Left
	for path := range t.Foreign {
		if !t.Undone[path] {
			left--
		}
	}
	return t.Left > 0 && left <= 0
}

// hadCompany reports whether another agent had a turn in the same files at the same time.
func (k *Keeper) hadCompany(t *turn) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, other := range k.agents {
		if other.Agent == t.Agent || other.Began.IsZero() || !nests(other.Dir, t.Dir) {
			continue
		}
		if other.Began.Before(t.Ended) && (other.Ended.IsZero() || other.Ended.After(t.Began)) {
			return true
		}
	}
	return false
}
