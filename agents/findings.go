package agents

import (
	"encoding/binary"
	"hash/fnv"
	"time"

	"archipelago-terminal/api/wire"
)

// LogContext is what a log's earlier lines have said that its later ones need.
type LogContext struct {
	Conversation string `json:"c,omitempty"` // The top one, for a subagent's log.
	Workspace    string `json:"w,omitempty"`
	Model        string `json:"m,omitempty"`
	Subagent     bool   `json:"s,omitempty"`

	CodexContext
	ClaudeContext
}

// Findings are the figures of some lines.
type Findings struct {
	// Horizon is the latest that the lines can have been written. A stamp after it is from a wrong clock.
	Horizon time.Time
	// WantFormerIDs asks for FormerIDs.
	WantFormerIDs bool

	Responses []Response
	Windows   []wire.Window // A usage limit is among them, as the family UsageLimit.
	// FormerIDs are what version 1 of the usage database called these lines' responses.
	FormerIDs []string
}

// UsageLimit is the family of a reading that says until when the vendor refuses an account.
// A later answer from the vendor ends it. The value is stored, so it must not change.
const UsageLimit = "wall"

// usualLimit is how long a limit is taken to last if nothing says.
const usualLimit = 5 * time.Hour

// Past these a figure is damage. One such would overflow every sum, or make a report that JSON cannot hold.
const (
	maxTokens  = 1 << 36
	maxPercent = 1000
	maxReset   = 400 * 24 * time.Hour
	lastSecond = 253_402_214_400 // The last day of the year 9999.
)

// Response is one answer of a model.
type Response struct {
	ID                             string // Responses with one ID count once.
	At                             time.Time
	AtInID                         bool // Every response with this ID has this time.
	Conversation, Workspace, Model string
	wire.Tokens
	CacheWriteHour int64 // The part of CacheWrite that is kept for an hour, which costs more.

	Replay
}

// Replay is what tells a Codex response from a copy of it. Codex writes a thread's history
// into the logs of its forks and subagents with new times, so the copies have other IDs.
type Replay struct {
	// Mark is the same in every copy of the line, and no two of a thread's responses share it.
	Mark int64
	// TotalMark is the Mark of the token_count line that reports this response.
	TotalMark int64
	// MaybeCopied is set if the response may be an ancestor's. Only the ancestor's log can tell.
	MaybeCopied bool
	// AncestorAt is set if the line looks copied. It is the date to use if no ancestor's log is found.
	AncestorAt time.Time
}

// markOf hashes what identifies a response within its thread. Marks are stored, so it must not change.
func markOf(id string, total, output int64) int64 {
	var numbers [16]byte
	binary.BigEndian.PutUint64(numbers[:], uint64(total))
	binary.BigEndian.PutUint64(numbers[8:], uint64(output))
	hash := fnv.New64a()
	hash.Write(numbers[:])
	hash.Write([]byte(id))
	return int64(hash.Sum64())
}

func sensible(counts ...int64) bool {
	for _, count := range counts {
		if count < 0 || count > maxTokens {
			return false
		}
	}
	return true
}

// answered takes a response, and reports whether it makes sense.
func (f *Findings) answered(r Response) bool {
	if r.At.IsZero() || !sensible(r.Input, r.CachedInput, r.CacheWrite, r.CacheWriteHour, r.Output, r.Reasoning) {
		return false
	}
	r.Total = r.Input + r.Output
	if r.Total == 0 {
		return true
	}
	// Claude Code writes a response again for each block of it, with the counts so far.
	last := len(f.Responses) - 1
	if last < 0 || f.Responses[last].ID != r.ID {
		f.Responses = append(f.Responses, r)
	} else if previous := &f.Responses[last]; r.Total > previous.Total {
		previous.Tokens, previous.CacheWriteHour = r.Tokens, r.CacheWriteHour
	}
	if r.AncestorAt.IsZero() {
		f.Read(wire.Window{Limit: UsageLimit, ResetsAt: r.At, ObservedAt: r.At})
	}
	return true
}

// refused notes a usage limit. The reset is in Unix seconds, and is ignored if it makes no sense.
func (f *Findings) refused(at time.Time, reset int64) {
	limit := UsageLimitFrom(at)
	if reset > at.Unix() && reset < at.Add(maxReset).Unix() {
		limit.ResetsAt = time.Unix(reset, 0)
	}
	f.Read(limit)
}

// UsageLimitFrom returns a usage limit whose end the vendor has not given.
func UsageLimitFrom(at time.Time) wire.Window {
	return wire.Window{Limit: UsageLimit, ResetsAt: at.Add(usualLimit), ObservedAt: at}
}

// Read keeps the newest reading of each window that makes sense.
func (f *Findings) Read(w wire.Window) {
	reset := w.ResetsAt.Unix()
	inTime := reset >= 0 && reset <= lastSecond && reset-w.ObservedAt.Unix() <= int64(maxReset/time.Second)
	if !inTime || w.Percent < 0 || w.Percent > maxPercent {
		return
	}
	for i := range f.Windows {
		old := &f.Windows[i]
		if old.Limit != w.Limit || old.Minutes != w.Minutes {
			continue
		}
		stampedAhead := !f.Horizon.IsZero() && old.ObservedAt.After(f.Horizon)
		if stampedAhead || !w.ObservedAt.Before(old.ObservedAt) {
			*old = w
		}
		return
	}
	f.Windows = append(f.Windows, w)
}
