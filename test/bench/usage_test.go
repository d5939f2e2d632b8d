//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/madeup/fakelogs"
	"archipelago-terminal/test/testrig"
)

func TestBenchUsage(t *testing.T) {
	const (
		size, first, later = "logs (MB)", "first report (ms)", "later report, after one more response (ms)"
		peak, cpu          = "peak memory (MB)", "idle CPU (% of a core)"
		ours, small, peer  = "ours", "ours, a tenth", "ccusage"
	)
	r := newReport(t)
	for name, conversations := range map[string]int{small: 262, ours: 2620} {
		dir := t.TempDir()
		truth, err := fakelogs.History{
			Codex: dir + "/codex", Claude: dir + "/claude", Workspaces: []string{"/a", "/b", "/c"},
			Conversations: conversations, Days: 365, End: time.Now(), Bulk: 25_000,
		}.Write()
		must(t, err)
		r.add(size, name, megabytesIn(dir))
		for round := range 5 {
			home := testrig.NewHome(t)
			home.Setenv("CODEX_HOME", dir+"/codex")
			home.Setenv("CLAUDE_CONFIG_DIR", dir+"/claude")
			report := func(measure string) {
				began := time.Now()
				output := home.Archy("usage", "--json")
				r.add(measure, name, millisecondsSince(began))
				var usage wire.Usage
				must(t, json.Unmarshal([]byte(output), &usage))
				if usage.Totals != truth {
					t.Fatalf("got %+v, want %+v", usage.Totals, truth)
				}
			}
			report(first)
			for n := range 5 {
				time.Sleep(300 * time.Millisecond)
				id := fmt.Sprint(round, "-", n)
				response := `{"message":{"id":"%s","usage":{"output_tokens":1}},"timestamp":"2026-01-01T00:00:00Z"}`
				home.Write(dir+"/claude/projects/-a/"+id+".jsonl", fmt.Sprintf(response+"\n", id))
				truth.Add(wire.Tokens{Output: 1, Total: 1})
				report(later)
			}
			status, err := home.Client().Status(t.Context())
			must(t, err)
			r.add(peak, name, statusMB(t, status.PID, "VmHWM:"))
			if name == ours && round == 0 {
				time.Sleep(time.Second)
				r.add(cpu, name, idlePercent(t, status.PID))
			}
			home.KillAll()
			if name == ours {
				began := time.Now()
				must(t, testrig.Ccusage(t, dir, "codex").Run())
				must(t, testrig.Ccusage(t, dir, "claude").Run())
				r.add(first, peer, millisecondsSince(began))
			}
		}
	}
	r.expect(first, r.ratio(first, ours, peer).AtMost(1, "times ccusage"))
	r.expect(later, r.figure(first, peer).Over(r.figure(later, ours)).AtLeast(20, "times as fast as ccusage"))
	growth := r.ratio(first, ours, small).Over(r.ratio(size, ours, small))
	r.expect(size, growth.AtMost(1, "times as much growth in time as in size"))
	r.expect(peak, r.figure(peak, ours).AtMost(150, "MB"))
	r.expect(cpu, r.figure(cpu, ours).AtMost(0.1, "%"))
}

func megabytesIn(dir string) (size float64) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if info, err := os.Stat(path); err == nil {
			size += float64(info.Size()) / 1e6
		}
		return nil
	})
	return size
}
