//go:build bench

package runs

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/testrig"
	"archipelago-terminal/runs/ledger"
)

// TestBenchAudit is here because the audit is no command of its own.
func TestBenchAudit(t *testing.T) {
	home, files := testrig.NewHome(t), map[string]string{}
	for n := range 20_000 {
		files[fmt.Sprintf("src/%d/%d/%d.go", n/1000, n/20%50, n)] = fmt.Sprintln("package p //", n)
	}
	repository := home.Repository("large", files)
	start := ledger.Start{ID: "bench", Charter: wire.Charter{Worktree: home.Dir + "/worktree", Scope: []string{"src/1"}}}
	start.Phases, _ = ledger.Route("task")
	r := &run{dir: t.TempDir()}
	err := locate(&start, repository)
	if err == nil {
		r.Run, err = ledger.Apply(r.Run, ledger.Event{Kind: ledger.Started, Start: &start})
	}
	audit := func() {
		if tree, held, auditErr := new(Engine).audit(r); err != nil || auditErr != nil || held || tree != start.Base.Tree {
			t.Fatal(err, auditErr, held, tree)
		}
	}
	status := func() { home.Git(start.Charter.Worktree, "status") }
	// Git reads a file again while it is as new as the index.
	audit()
	time.Sleep(2 * time.Second)
	audit()
	status()
	var times [2][]time.Duration
	for range 15 {
		for i, do := range []func(){audit, status} {
			began := time.Now()
			do()
			times[i] = append(times[i], time.Since(began))
		}
	}
	slices.Sort(times[0])
	slices.Sort(times[1])
	ratio := float64(times[0][7]) / float64(times[1][7])
	fmt.Fprintf(os.Stdout, "audit of 20,000 unchanged files %v, git status %v: %.2f times (at most 3)\n", times[0][7], times[1][7], ratio)
	if ratio > 3 {
		t.Error("MISSED")
	}
}
