// Package poll waits for things that do not announce themselves.
package poll

import "time"

const shortestPause, longestPause = time.Millisecond, 250 * time.Millisecond

// Until reports whether done came true within patience. The pause grows with the wait, since on
// a loaded machine looking takes the processor from the very thing that is awaited.
func Until(patience time.Duration, done func() bool) bool {
	for began := time.Now(); !done(); time.Sleep(min(shortestPause+time.Since(began)/16, longestPause)) {
		if time.Since(began) >= patience {
			return false
		}
	}
	return true
}
