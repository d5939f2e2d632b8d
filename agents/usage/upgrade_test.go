package usage

import (
	"database/sql"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// openReleased gives the logs the database in testdata/released, which the first release
// wrote from the logs beside it. Those named in gone are not copied.
func openReleased(t *testing.T, gone ...string) *logs {
	l := newLogs(t)
	l.must(os.CopyFS(l.dir, os.DirFS("testdata/released")))
	dump, err := os.ReadFile(filepath.Join(l.dir, "usage.sql"))
	l.must(err)
	db, err := sql.Open("sqlite", filepath.Join(l.dir, "usage.db"))
	l.must(err)
	defer db.Close()
	_, err = db.Exec(strings.ReplaceAll(string(dump), "/LOGS", l.dir))
	l.must(err)

	// As on the owner's machine, no log has changed since it was read.
	rows, err := db.Query("SELECT path, modified FROM logs")
	l.must(err)
	for rows.Next() {
		var path string
		var modified int64
		l.must(rows.Scan(&path, &modified))
		l.must(os.Chtimes(path, time.Now(), time.Unix(0, modified)))
	}
	l.must(rows.Err())
	for _, pattern := range gone {
		paths, _ := filepath.Glob(filepath.Join(l.dir, pattern))
		for _, path := range paths {
			l.must(os.RemoveAll(path))
		}
	}
	return l
}

func TestTheReleasesTotalsAreCorrectedWhereLogsExistAndKeptWhereTheyDoNot(t *testing.T) {
	// Days 1 and 2 are a parent and its subagent, 3 and 4 an archived parent and its fork,
	// 5 has only running totals, 6 an advisor, 7 a cache of an hour, and 8 usage records.
	corrected := map[int]int64{1: 50_000, 2: 700, 3: 40_000, 4: 600, 5: 2000, 6: 5610, 7: 100_000, 8: 300}
	asStored := map[int]int64{1: 50_000, 2: 50_700, 4: 40_600, 6: 110, 7: 100_000, 8: 300}

	l := openReleased(t)
	l.wantDays("with every log", corrected)
	l.restart()
	l.wantDays("after a restart", corrected)
	for _, model := range l.report().Prices {
		if want := 0.60 + (100*3+10*15)/1e6; model.Model == "claude-sonnet-4-5" && math.Abs(*model.Cost-want) > 1e-9 {
			t.Errorf("Sonnet cost $%v, want $%v", *model.Cost, want)
		}
	}

	l = openReleased(t, "codex", "claude")
	l.wantDays("with no log", asStored)
	l.must(os.CopyFS(l.dir+"/codex/sessions/restored", os.DirFS("testdata/released/codex")))
	l.must(os.CopyFS(l.dir+"/claude", os.DirFS("testdata/released/claude")))
	l.restart()
	l.wantDays("with the logs restored elsewhere", corrected)

	l = openReleased(t, "codex/*/*parent.jsonl", "codex/*/records.jsonl")
	l.wantDays("without the parents", corrected)

	l = openReleased(t, "codex/*/subagent.jsonl", "codex/*/fork.jsonl")
	corrected[2] = asStored[2]
	l.wantDays("without the children", corrected)
}
