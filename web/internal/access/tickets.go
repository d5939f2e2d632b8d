package access

import (
	"maps"
	"sync"
	"time"
)

// Tickets are secrets that stand for something for a while. They are held only in memory.
type Tickets[T any] struct {
	Life time.Duration
	Most int // Past that, the oldest is dropped.

	mu   sync.Mutex
	held map[string]ticket[T]
}

type ticket[T any] struct {
	value T
	until time.Time
}

// Put makes secret stand for value, and returns until when.
func (t *Tickets[T]) Put(secret string, value T) time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.held == nil {
		t.held = map[string]ticket[T]{}
	}
	until := time.Now().Add(t.Life)
	if len(t.held) >= t.Most {
		oldest := until
		for _, other := range t.held {
			if other.until.Before(oldest) {
				oldest = other.until
			}
		}
		maps.DeleteFunc(t.held, func(_ string, other ticket[T]) bool { return !other.until.After(oldest) })
	}
	t.held[digest(secret)] = ticket[T]{value, until}
	return until
}

// Look returns what a secret stands for, and until when.
func (t *Tickets[T]) Look(secret string) (value T, until time.Time, good bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	found := t.held[digest(secret)]
	return found.value, found.until, time.Now().Before(found.until)
}

// Take is Look for a secret that works once.
func (t *Tickets[T]) Take(secret string) (value T, good bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	found := t.held[digest(secret)]
	delete(t.held, digest(secret))
	return found.value, time.Now().Before(found.until)
}

// Clear voids them all.
func (t *Tickets[T]) Clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	clear(t.held)
}
