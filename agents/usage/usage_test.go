package usage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/prices"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/madeup/fakelogs"
	"archipelago-terminal/test/testrig"
)

// logs is a folder with a Codex home and a Claude Code home, and an index of them.
type logs struct {
	t     *testing.T
	dir   string
	index *Index
}

func newLogs(t *testing.T) *logs {
	l := &logs{t: t, dir: t.TempDir()}
	l.restart()
	t.Cleanup(func() { l.index.Close() })
	return l
}

func (l *logs) restart() {
	if l.index != nil {
		l.index.Close()
	}
	l.index = New(filepath.Join(l.dir, "usage.db"), func() {})
}

func (l *logs) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *logs) write(name string, text []byte) {
	path := filepath.Join(l.dir, name)
	l.must(os.MkdirAll(filepath.Dir(path), 0o700))
	l.must(os.WriteFile(path, text, 0o600))
}

func (l *logs) generate(conversations int) wire.Tokens {
	truth, err := fakelogs.History{
		Codex:         l.dir + "/codex",
		Claude:        l.dir + "/claude",
		Workspaces:    []string{"/a", "/b"},
		Conversations: conversations,
		Days:          40,
		End:           time.Now(),
		Bulk:          300,
	}.Write()
	l.must(err)
	return truth
}

func (l *logs) report() (usage wire.Usage) {
	l.t.Helper()
	config, _ := agents.ReadConfig("")
	homes := []Home{{l.dir + "/codex", config.Adapter("codex")}, {l.dir + "/claude", config.Adapter("claude")}}
	l.must(l.index.Sync(homes))
	l.must(l.index.Report(&usage, time.Unix(0, 0).UTC(), prices.Book{}, nil))
	return usage
}

func (l *logs) reaches(want wire.Tokens, coverage wire.Coverage) {
	l.t.Helper()
	testrig.Eventually(l.t, func() error {
		if got := l.report(); got.Totals != want || got.Coverage != coverage {
			return fmt.Errorf("got %+v (%s), want %+v (%s)", got.Totals, got.Coverage, want, coverage)
		}
		return nil
	})
}

func TestTotalsOfRealLogsAreTheTrueOnes(t *testing.T) {
	samples := filepath.Join(testrig.Root(), "..", "shared", "data", "agent-logs")
	truths, err := os.ReadFile(filepath.Join(samples, "README.md"))
	if err != nil {
		t.Skip("the agents' real logs are not beside the checkout")
	}
	tableRow := regexp.MustCompile("(?m)^\\| `([^`/]+jsonl)` \\|[^|]+\\| \\d+ \\|(.*)")
	rows := tableRow.FindAllStringSubmatch(string(truths), -1)
	if len(rows) != 22 {
		t.Fatalf("found the totals of %d logs", len(rows))
	}
	records := regexp.MustCompile(`(?m)^.*"token_usage_record".*\n`)
	for _, format := range []string{"today's", "without usage records"} {
		l, want := newLogs(t), wire.Tokens{}
		// A fork is listed after its parent, so each log must add just its own row.
		for _, row := range rows {
			var own wire.Tokens
			counts := strings.ReplaceAll(row[2], "|", "")
			_, _ = fmt.Sscan(counts, &own.Input, &own.CachedInput, &own.CacheWrite, &own.Output, &own.Reasoning)
			name := "codex/sessions/2026/12/25/" + row[1]
			if !strings.HasPrefix(row[1], "rollout") {
				name = "claude/projects/-home-dev-proj/" + row[1]
				own.Input += own.CachedInput + own.CacheWrite
			}
			text, err := os.ReadFile(filepath.Join(samples, name))
			l.must(err)
			if format != "today's" {
				text = records.ReplaceAll(text, nil)
			}
			own.Total = own.Input + own.Output
			want.Add(own)
			l.write(name, text)
			l.reaches(want, wire.Measured)
		}
	}
}

func TestTotalsEqualCcusages(t *testing.T) {
	l := newLogs(t)
	l.reaches(l.generate(90), wire.Measured)
	theirs := map[string]int64{}
	for _, agent := range []string{"codex", "claude"} {
		output, err := testrig.Ccusage(t, l.dir, agent).Output()
		var report struct {
			Daily []struct {
				Date        string
				TotalTokens int64
			}
		}
		l.must(err)
		l.must(json.Unmarshal(output, &report))
		for _, day := range report.Daily {
			theirs[day.Date] += day.TotalTokens
		}
	}
	var usage wire.Usage
	l.must(l.index.Report(&usage, time.Unix(0, 0).UTC(), prices.Book{}, nil))
	for _, day := range usage.Days {
		if theirs[day.Date] != day.Total || len(theirs) != len(usage.Days) {
			t.Errorf("on %s we have %d of %d days, and ccusage %d of %d",
				day.Date, day.Total, len(usage.Days), theirs[day.Date], len(theirs))
		}
	}
}

func TestNoMishapLosesHistoryOrCountsTwice(t *testing.T) {
	source := newLogs(t)
	truth := source.generate(12)
	codex, _ := filepath.Glob(source.dir + "/codex/sessions/*/*/*/*")
	claude, _ := filepath.Glob(source.dir + "/claude/projects/*/*")
	l, random := newLogs(t), rand.New(rand.NewPCG(6, 6))
	for _, path := range slices.Concat(codex, claude) {
		name := strings.TrimPrefix(path, source.dir)
		text, _ := os.ReadFile(path)
		// It grows by pieces that end anywhere, and the helper sometimes restarts.
		for size := 0; size < len(text); {
			size = min(size+1+random.IntN(len(text)/2), len(text))
			l.write(name, text[:size])
			if random.IntN(3) == 0 {
				l.restart()
			}
			l.report()
		}
	}
	l.reaches(truth, wire.Measured)

	squeeze, _ := zstd.NewWriter(nil)
	for i, path := range slices.Concat(codex, claude) {
		name := strings.TrimPrefix(path, source.dir)
		text, _ := os.ReadFile(path)
		l.must(os.Remove(l.dir + name))
		switch {
		case i%4 == 0 && i < len(codex):
			l.write("codex/archived_sessions/"+filepath.Base(name), text)
		case i%4 == 1:
			l.write(name+".zst", squeeze.EncodeAll(text, nil))
		case i%4 == 2:
			l.write(name, append([]byte("\uFEFF"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n\r\n"))...))
		}
	}
	l.restart()
	l.reaches(truth, wire.Measured)

	// A line that is corrupt, or far too long, costs only itself.
	late := `{"timestamp":"2026-01-01T00:00:00Z","type":"token_usage_record",` +
		`"payload":{"response_id":"late","usage":{"input_tokens":5,"output_tokens":2}}}`
	damaged := late[:90] + "\n\x00\xff\n" + strings.Repeat("x", 20<<20) + "\n"
	l.write("codex/sessions/new/rollout-x.jsonl", []byte(damaged+late+"\n"))
	truth.Add(wire.Tokens{Input: 5, Output: 2, Total: 7})
	l.reaches(truth, wire.Partial)
	stored, _ := exec.Command("sh", "-c", `cat "$0"/usage.db*`, l.dir).Output()
	if len(stored) == 0 || bytes.Contains(stored, []byte("build(")) {
		t.Error("the database is empty, or holds a conversation's text")
	}
}

func TestDaysAreLocalAndAnUnpricedModelIsNotFree(t *testing.T) {
	l := newLogs(t)
	line := `{"message":{"id":%q,"model":%q,"usage":{"input_tokens":1000000,"output_tokens":%d}},` +
		`"timestamp":"2026-03-01T18:20:00Z"}` + "\n"
	log := fmt.Appendf(nil, line, "a", "claude-haiku-4-5-20251001", 1)
	log = fmt.Appendf(log, line, "a", "claude-haiku-4-5-20251001", 200000)
	log = fmt.Appendf(log, line, "b", "new", 0)
	l.write("claude/projects/p/a.jsonl", log)
	l.report()
	var usage wire.Usage
	l.must(l.index.Report(&usage, time.Unix(0, 0).In(time.FixedZone("Kathmandu", 5*3600+45*60)), prices.Book{}, nil))
	if usage.Days[0].Date != "2026-03-02" || *usage.EstimatedCost != 2 || usage.UnpricedTokens != 1000000 {
		t.Errorf("got %+v, at $%v", usage, *usage.EstimatedCost)
	}
}

func TestADamagedDatabaseIsReportedKeptAndAnnouncesNothing(t *testing.T) {
	l := newLogs(t)
	l.generate(3)
	damage := bytes.Repeat([]byte("not SQLite "), 500)
	l.write("usage.db", damage)
	l.index.changed = func() { t.Error("a failure was announced as a change") }
	config, _ := agents.ReadConfig("")
	err := l.index.Sync([]Home{{l.dir + "/codex", config.Adapter("codex")}})
	left, _ := os.ReadFile(l.dir + "/usage.db")
	if err == nil || !strings.Contains(err.Error(), "corrupt") || !bytes.Equal(left, damage) {
		t.Errorf("got %v, and %d bytes are left", err, len(left))
	}
}
