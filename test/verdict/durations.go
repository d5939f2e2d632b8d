package verdict

import (
	"fmt"
	"testing"
	"time"
)

// Compare prints two sets of times, and fails the test unless the first takes at most some times as long.
// The description has a %v for each median.
func Compare(t testing.TB, description string, ours, other []time.Duration, times float64) {
	t.Helper()
	first, second := Of(ours), Of(other)
	v := first.Over(second).AtMost(times, "times")
	fmt.Printf(description+": %v\n", time.Duration(first.Value), time.Duration(second.Value), v)
	if v.Failed() {
		t.Fail()
	}
}
