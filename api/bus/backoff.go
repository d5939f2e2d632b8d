package bus

import (
	"context"
	"time"
)

// The pause before each try to reconnect doubles from the shortest to the longest.
const (
	shortestPause = 50 * time.Millisecond
	longestPause  = 2 * time.Second
)

// Backoff paces every kind of reconnecting: to a service, and to a session. The zero value is ready.
type Backoff struct {
	pause    time.Duration
	failures int
}

// Failed records a try that ended after it had lasted so long. One that outlasted the longest
// pause was a working connection, so the count starts again.
func (b *Backoff) Failed(lasted time.Duration) {
	if lasted > longestPause {
		*b = Backoff{}
	}
	b.failures++
	b.pause = min(max(2*b.pause, shortestPause), longestPause)
}

// Failures returns how many tries in a row have failed.
func (b *Backoff) Failures() int { return b.failures }

// Wait pauses before the next try, or until ctx is done.
func (b *Backoff) Wait(ctx context.Context) { sleep(ctx, b.pause) }

func sleep(ctx context.Context, pause time.Duration) {
	select {
	case <-time.After(pause):
	case <-ctx.Done():
	}
}
