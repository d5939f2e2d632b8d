package usage

import (
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
)

var (
	parent   = codexLog("parent", meta(day(1, 0), "p", ""), tokenCount(day(1, 9), 50_000, 50_000))
	recorded = codexLog("parent", meta(day(1, 0), "p", ""),
		record(day(1, 9), "p", "r1", 50_000, 50_000), tokenCount(day(1, 9), 50_000, 50_000))
)

// child returns a log of day 2 that repeats the parent's 50,000 tokens, and then uses 700.
func child(name, firstLine string, ownAfter float64) logFile {
	return codexLog(name, firstLine, copiedMeta(day(2, 0), day(1, 0), "p"),
		tokenCount(day(2, 0.01), 50_000, 50_000), tokenCount(day(2, ownAfter), 50_700, 700))
}

func subagent(id string, ownAfter float64) logFile {
	return child(id, subagentMeta(day(2, 0), id, "p"), ownAfter)
}

func fork(id string, ownAfter float64) logFile { return child(id, meta(day(2, 0), id, "p"), ownAfter) }

var countingCases = []struct {
	name  string
	files []logFile
	want  map[int]int64
}{
	{"a subagent repeats its parent", []logFile{parent, subagent("c", 9)}, map[int]int64{1: 50_000, 2: 700}},
	{
		"a fork repeats its archived parent",
		[]logFile{{"codex/archived_sessions/parent.jsonl", parent.lines}, fork("c", 9)},
		map[int]int64{1: 50_000, 2: 700},
	},
	{"the parent has records", []logFile{recorded, subagent("c", 9)}, map[int]int64{1: 50_000, 2: 700}},
	{"the fork answers at once", []logFile{parent, fork("c", 0.2)}, map[int]int64{1: 50_000, 2: 700}},
	{
		"siblings use the same amount",
		[]logFile{parent, subagent("c", 9), subagent("d", 10)}, map[int]int64{1: 50_000, 2: 1400},
	},
	{
		"the parent's log is gone",
		[]logFile{subagent("c", 9), fork("d", 10), fork("e", 11)}, map[int]int64{1: 50_000, 2: 2100},
	},
	{
		"records are repeated under new times and ids",
		[]logFile{recorded, codexLog("c", meta(day(2, 0), "c", "p"),
			record(day(2, 0), "c", "r1", 50_000, 50_000), record(day(2, 9), "c", "r2", 50_700, 700))},
		map[int]int64{1: 50_000, 2: 700},
	},
	{
		"a fork of a fork repeats slowly, and names only its parent",
		[]logFile{parent, fork("c", 9), codexLog("g", meta(day(3, 0), "g", "c"), tokenCount(day(3, 2), 50_000, 50_000),
			tokenCount(day(3, 5), 50_700, 700), tokenCount(day(3, 30), 50_730, 30))},
		map[int]int64{1: 50_000, 2: 700, 3: 30},
	},
	{
		"a fork starts from its parent's total",
		[]logFile{parent, codexLog("c", meta(day(2, 0), "c", "p"),
			tokenCount(day(2, 0), 50_000, 0), totalOnly(day(2, 9), 50_700))},
		map[int]int64{1: 50_000, 2: 700},
	},
	{
		"a subagent's own turn is the size of its parent's",
		[]logFile{parent, codexLog("c", subagentMeta(day(2, 0), uuidAt(day(2, 0)), "p"),
			turn(day(2, 0), day(2, 0)), tokenCount(day(2, 9), 50_000, 50_000))},
		map[int]int64{1: 50_000, 2: 50_000},
	},
	{
		"a copied turn's id dates the history of a log that is gone",
		[]logFile{codexLog("c", meta(day(2, 0), uuidAt(day(2, 0)), "p"), turn(day(2, 0), day(1, 0)),
			tokenCount(day(2, 5), 50_000, 50_000), turn(day(2, 6), day(2, 6)), tokenCount(day(2, 9), 50_700, 700))},
		map[int]int64{1: 50_000, 2: 700},
	},
	{
		"a branch copies lines and names no parent",
		[]logFile{parent, codexLog("c", meta(day(2, 0), "c", ""), parent.lines[1], tokenCount(day(2, 9), 50_700, 700))},
		map[int]int64{1: 50_000, 2: 700},
	},
	{
		"strangers use the same amount",
		[]logFile{parent, codexLog("c", meta(day(2, 0), "c", ""), tokenCount(day(2, 9), 50_000, 50_000))},
		map[int]int64{1: 50_000, 2: 50_000},
	},
	{
		"a resume repeats the log's own history",
		[]logFile{codexLog("p", parent.lines[0], tokenCount(day(1, 9), 800, 800), tokenCount(day(1, 19), 2000, 1200),
			tokenCount(day(2, 0), 800, 800), tokenCount(day(2, 0), 2000, 1200), tokenCount(day(2, 9), 2050, 50))},
		map[int]int64{1: 2000, 2: 50},
	},
	{
		"there are only running totals, which start again",
		[]logFile{codexLog("p", parent.lines[0], totalOnly(day(1, 9), 800), totalOnly(day(1, 19), 2000),
			totalOnly(day(1, 29), 2000), totalOnly(day(2, 0), 500), totalOnly(day(2, 9), 900))},
		map[int]int64{1: 2000, 2: 900},
	},
	{
		"an advisor is consulted between two blocks",
		[]logFile{claudeLog("a", claudeLine(day(1, 0), "m", "q", `{"input_tokens":40,"output_tokens":10}`),
			claudeLine(day(1, 5), "m", "q", advised), claudeLine(day(1, 6), "m", "q", advised))},
		map[int]int64{1: 5610},
	},
	{
		"a compaction is listed beside the answer",
		[]logFile{claudeLog("a", claudeLine(day(1, 0), longID, "q",
			`{"input_tokens":100,"iterations":[{"type":"compaction","input_tokens":900}]}`))},
		map[int]int64{1: 1000},
	},
	{
		"a side question repeats answers under new requests",
		[]logFile{
			claudeLog("a", claudeLine(day(1, 0), longID, "q1", advised), claudeLine(day(1, 9), "m", "q2", input(5))),
			claudeLog("b", claudeLine(day(2, 0), longID, "q3", advised), claudeLine(day(2, 0), "m", "q4", input(5))),
		},
		map[int]int64{1: 5615},
	},
	{
		"a relay gives every answer one id",
		[]logFile{
			claudeLog("a", claudeLine(day(1, 0), "relay", "", input(100)),
				claudeLine(day(1, 1), "relay", "", input(100)),
				claudeLine(day(1, 9), "relay", "", input(200))),
			claudeLog("b", claudeLine(day(2, 0), "relay", "", input(100))),
		},
		map[int]int64{1: 300, 2: 100},
	},
	{
		"a subagent's answers are in lines of progress",
		[]logFile{
			claudeLog("a", progress(claudeLine(day(1, 0), longID, "q", input(100))),
				progress(claudeLine(day(1, 0), longID+"2", "q2", input(20)))),
			claudeLog("b", claudeLine(day(1, 0), longID, "q", input(100))),
		},
		map[int]int64{1: 120},
	},
}

func progress(line string) string {
	return `{"type":"progress","timestamp":"` + stamp(day(1, 0)) + `","data":{"message":` + line + `}}`
}

func TestEachResponseCountsOnceOnItsOwnDayHoweverTheLogsArrive(t *testing.T) {
	for _, c := range countingCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			l := newLogs(t)
			l.put(c.files...)
			l.wantDays("all at once", c.want)

			l = newLogs(t)
			for _, file := range slices.Backward(c.files) {
				for n := range file.lines {
					l.put(logFile{file.name, file.lines[:n+1]})
					l.report()
				}
				l.restart()
			}
			l.wantDays("line by line, the last log first", c.want)

			for _, file := range c.files {
				l.put(logFile{file.name + ".copy.jsonl", file.lines})
			}
			l.wantDays("with a copy of each", c.want)
			l.restart()
			l.wantDays("after a restart", c.want)
		})
	}
}

func TestEachResponseIsPricedByItsOwnModelSizeAndCache(t *testing.T) {
	for usage, want := range map[string]float64{
		cachedForAnHour: 0.60,

		`{"cache_creation":{"ephemeral_5m_input_tokens":60000,"ephemeral_1h_input_tokens":40000}}`: 0.465,

		`{"cache_creation_input_tokens":100000}`: 0.375,
		advised:                                  (100*3 + 10*15 + 5000*5 + 500*25) / 1e6,
		input(150_000):                           0.45,
		input(250_000):                           1.50,
	} {
		l := newLogs(t)
		l.put(claudeLog("a", claudeLine(day(1, 0), "m1", "q1", usage), claudeLine(day(1, 1), longID, "q2", usage)))
		for range 2 {
			if got := *l.report().EstimatedCost / 2; math.Abs(got-want) > 1e-9 {
				t.Errorf("%s cost $%v, want $%v", usage, got, want)
			}
			l.restart()
		}
	}
}

func (l *logs) codexAccount() wire.Account {
	l.report()
	accounts := []wire.Account{{Home: l.dir + "/codex"}}
	l.must(l.index.Allowances(accounts, time.Now()))
	return accounts[0]
}

func TestAWrongOrCopiedStampHidesNoTrueReading(t *testing.T) {
	now := time.Now()
	ahead, truth := reading(now.Add(2*time.Hour), 10), reading(now.Add(-5*time.Minute), 95)
	copied := codexLog("c", meta(now, "c", "p"), reading(now, 10))
	for name, files := range map[string][]logFile{
		"one log":         {codexLog("a", ahead, truth)},
		"one log, grown":  {codexLog("a", ahead), codexLog("a", ahead, truth)},
		"two logs":        {codexLog("a", ahead), codexLog("b", truth)},
		"the true first":  {codexLog("a", truth), codexLog("b", ahead)},
		"a fork's replay": {codexLog("a", truth), copied},
	} {
		l := newLogs(t)
		for _, file := range files {
			l.put(file)
			l.report()
			l.restart()
		}
		if got, _ := l.codexAccount().Fullest(); got.Percent != 95 {
			t.Errorf("%s: got %+v", name, got)
		}
	}

	// The stamp was ahead when its log was written, and has since passed.
	l := newLogs(t)
	old := codexLog("a", reading(now.Add(-time.Minute), 10))
	l.put(old, codexLog("b", truth))
	l.must(os.Chtimes(l.dir+"/"+old.name, now, now.Add(-2*time.Hour)))
	l.restart()
	if got, _ := l.codexAccount().Fullest(); got.Percent != 95 {
		t.Errorf("after the stamp has passed: got %+v", got)
	}
}

func TestAnAnswerStampedAheadHidesNoLimit(t *testing.T) {
	l := newLogs(t)
	l.put(codexLog("a", tokenCount(time.Now().Add(2*time.Hour), 5, 5)))
	if l.codexAccount().WallUntil != nil {
		t.Error("an answer was taken for a limit")
	}
	l.must(l.index.Observe(l.dir+"/codex", agents.UsageLimitFrom(time.Now())))
	if l.codexAccount().WallUntil == nil {
		t.Error("the limit was ignored")
	}
}
