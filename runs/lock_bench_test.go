//go:build bench

package runs_test

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"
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
	median := func(r *rig) time.Duration { return slices.Sorted(slices.Values(times[r]))[rounds/2] }
	ratio := float64(median(beside)) / float64(median(alone))
	fmt.Fprintf(os.Stdout, "archy run cancel beside a stalled checkout %v, alone %v: %.2f times (at most %.1f)\n",
		median(beside), median(alone), ratio, allowed)
	if ratio > allowed {
		t.Error("MISSED")
	}
}
