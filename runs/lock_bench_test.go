//go:build bench

package runs_test

import (
	"testing"
	"time"

	"archipelago-terminal/test/verdict"
)

func TestBenchCommandBesideAStalledCheckout(t *testing.T) {
	const rounds, allowed = 21, 1.2
	alone, beside := newSerialRig(t), newSerialRig(t)
	rigs := []*rig{alone, beside}
	for _, r := range rigs {
		r.agent("a", "play")
	}
	beside.startStalled()

	// The two helpers take turns, so that whatever else the machine is doing slows both.
	times := map[*rig][]time.Duration{}
	for range rounds {
		for _, r := range rigs {
			id := r.start("--agent", "a", "--draft")
			began := time.Now()
			r.Archy("run", "cancel", id)
			times[r] = append(times[r], time.Since(began))
		}
	}
	verdict.Compare(t, "archy run cancel beside a stalled checkout %v, alone %v", times[beside], times[alone], allowed)
}
