package owner

import "time"

// From the slowFrom-th failure in a row, the wait doubles from firstDelay up to maxDelay.
const (
	slowFrom   = 3
	firstDelay = 2 * time.Second
	maxDelay   = 5 * time.Minute
)

// failures are the wrong tries since the last unlock, whatever their proof and connection.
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

// resume returns when tries are heard again after a start. Only here is the
// wall clock believed, and one that was set back costs a single delay.
func (f failures) resume() time.Time {
	return time.Now().Add(f.delay() - max(time.Since(f.Last), 0))
}
