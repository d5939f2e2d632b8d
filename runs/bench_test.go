//go:build bench

package runs

import (
	"fmt"
	"testing"
	"time"

	"archipelago-terminal/internal/git"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/test/testrig"
	"archipelago-terminal/test/verdict"
)

// TestBenchAudit is here because the audit is no command of its own.
func TestBenchAudit(t *testing.T) {
	home, files := testrig.NewHome(t), map[string]string{}
	for n := range 20_000 {
		files[fmt.Sprintf("src/%d/%d/%d.go", n/1000, n/20%50, n)] = fmt.Sprintln("package p //", n)
	}
	repository := home.Repository("large", files)
	base, err := baseAt(git.Repository{Dir: repository}, "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	start := event.Start{ID: "bench", Workspace: repository, Base: base}
	start.Charter = event.Charter{Worktree: home.Dir + "/worktree", Scope: []string{"src/1"}}
	start.Phases, _ = ledger.Route("task")
	r := &run{dir: t.TempDir(), Run: ledger.Fold(ledger.Run{}, event.Record{Event: event.Started{Start: start}})}
	if err := r.makeWorktree(t.Context()); err != nil {
		t.Fatal(err)
	}
	audit := func() {
		if seen, held, err := new(Engine).audit(r); err != nil || held || seen.Tree != base.Tree {
			t.Fatal(err, held, seen)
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
	verdict.Compare(t, "audit of 20,000 unchanged files %v, git status %v", times[0], times[1], 3)
}
