package owner

import (
	"sync"
	"time"
)

// From the slowFrom-th failure in a row, the wait doubles from firstDelay up to maxDelay.
const (
	slowFrom   = 3
	firstDelay = 2 * time.Second
	maxDelay   = 5 * time.Minute
)

// failures are the wrong tries at one door since its last unlock, whatever their proof and connection.
type failures struct {
	Count int       `json:"count"`
	Last  time.Time `json:"last,omitzero"`
}

func (f failures) oneMore() failures { return failures{Count: f.Count + 1, Last: time.Now()} }

func (f failures) delay() time.Duration {
	if f.Count < slowFrom {
		return 0
	}
	const enoughDoublings = 16
	return min(firstDelay<<min(f.Count-slowFrom, enoughDoublings), maxDelay)
}

// resume returns when tries are accepted again after the service starts. This is the only use
// of the wall clock. If that was set back, the owner waits one delay at most.
func (f failures) resume() time.Time {
	return time.Now().Add(f.delay() - max(time.Since(f.Last), 0))
}

// door is one way of reaching the lock. Each has its own count and its own turn, so that wrong
// passwords from the network neither delay the screen nor keep it busy.
type door struct {
	name string
	// count returns where in the state this door's failures are kept.
	count func(*state) *failures
	// checking is held while a secret is checked, so that tries come one at a time.
	checking sync.Mutex
	retryAt  time.Time // On the monotonic clock. The service's mu guards it.
}

func screenDoor() *door {
	return &door{name: "at the screen", count: func(s *state) *failures { return &s.Failures }}
}

func networkDoor() *door {
	return &door{name: "from the network", count: func(s *state) *failures { return &s.NetworkFailures }}
}
