package owner

import (
	"math"
	"testing"
	"time"
)

func TestTheDelayDoublesUpToFiveMinutes(t *testing.T) {
	seconds := map[int]time.Duration{0: 0, 2: 0, 3: 2, 4: 4, 10: 256, 11: 300, 70: 300, math.MaxInt: 300}
	for count, want := range seconds {
		if got := (failures{Count: count}).delay(); got != want*time.Second {
			t.Errorf("delay after %d failures = %v, want %v", count, got, want*time.Second)
		}
	}
}
