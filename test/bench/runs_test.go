//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/test/testrig"
)

// storeRuns writes real ledgers of 100 events each. One run in a hundred is still held, and the rest are cancelled.
func storeRuns(t *testing.T, home *testrig.Home, count int) {
	dirs := paths.Resolve(home.ArchyHome)
	must(t, os.MkdirAll(dirs.State, 0o700))
	db, err := store.Open(dirs.Database())
	must(t, err)
	defer db.Close()
	phases, _ := ledger.Route("delivery")
	for n := range count {
		var r ledger.Run
		var changes []store.Change
		for i := range 100 {
			var e event.Event = event.Launched{Attempt: event.Launch{Account: "codex"}}
			switch {
			case i == 0:
				e = event.Started{Start: event.Start{
					ID: fmt.Sprintf("%08x", n), Goal: "Show the next high tide above the table", Route: "delivery",
					Phases: phases, Charter: event.Charter{Agents: []string{"codex"}},
				}}
			case i == 99 && n%100 == 0:
				e = event.Halted{Intent: event.Pause, Reason: "That is enough."}
			case i == 99:
				e = event.Halted{Intent: event.Cancel, Reason: "That is enough."}
			case i%2 == 0:
				ending := event.Ending{Number: i / 2, Outcome: string(wire.AtLimit), Detail: "codex reached its limit."}
				e = event.Ended{Attempt: ending}
			}
			must(t, ledger.Decide(r, e))
			record := event.Record{At: time.Now(), Event: e}
			r = ledger.Fold(r, record)
			text, _ := event.Encode(record)
			summary, _ := json.Marshal(r.RunSummary)
			row := store.Run{ID: r.ID, Open: r.State.Open(), Changed: record.At.UnixMilli(), Summary: string(summary)}
			changes = append(changes, store.AppendRunEvent(row, r.Revision, string(text)))
		}
		must(t, db.Apply(changes...))
	}
}

func TestBenchRunList(t *testing.T) {
	const command, window, few, many = "archy run list (ms)", "launch to the Runs screen (ms)", "100 runs", "1,000 runs"
	r, display := newReport(t), testrig.NewDisplay(t, 1280, 800)
	homes := map[string]*testrig.Home{}
	for name, count := range map[string]int{few: 100, many: 1000} {
		homes[name] = testrig.NewHome(t)
		storeRuns(t, homes[name], count)
		homes[name].Archy("run", "list")
		testrig.OpenWindow(t, display, homes[name]).Kill()
	}
	for range 9 {
		for name, home := range homes {
			began := time.Now()
			home.Archy("run", "list")
			r.add(command, name, millisecondsSince(began))
			began = time.Now()
			w := testrig.OpenWindow(t, display, home, "--screen", "runs")
			w.See("finished runs")
			r.add(window, name, millisecondsSince(began))
			w.Kill()
		}
	}
	for _, measure := range []string{command, window} {
		r.expect(measure, r.ratio(measure, many, few).AtMost(2, "times as long"))
	}
}
