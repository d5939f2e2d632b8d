//go:build bench

package bench

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/agents/changes/snapshot"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/test/testrig"
)

func timed(work func()) (milliseconds float64) {
	began := time.Now()
	work()
	return float64(time.Since(began)) / float64(time.Millisecond)
}

// plantFiles makes some small files, twenty to a folder.
func plantFiles(t *testing.T, dir string, count int) {
	for i := range count {
		folder := filepath.Join(dir, fmt.Sprint(i/1000), fmt.Sprint(i/20))
		if i%20 == 0 {
			must(t, os.MkdirAll(folder, 0o755))
		}
		must(t, os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".go")), fmt.Appendln(nil, "package p", i), 0o644))
	}
}

func newStore(t *testing.T) *snapshot.Store {
	return &snapshot.Store{
		Private: git.Private(t.TempDir()),
		Room:    func() int64 { return math.MaxInt64 },
		Skip:    func(string) bool { return false },
	}
}

func TestBenchSnapshot(t *testing.T) {
	const first, unchanged = "first snapshot of 20,000 files (ms)", "20,000 unchanged files (ms)"
	r, home, store := newReport(t), testrig.NewHome(t), newStore(t)
	plantFiles(t, filepath.Join(home.Dir, "project"), 20_000)
	dir := home.Repository("project", map[string]string{".gitignore": "*.log\n/dist\n**/tmp/\n"})
	time.Sleep(3 * time.Second) // Neither trusts what it knows of a file that has only just been written.

	var last snapshot.Snapshot
	take := func() {
		var err error
		last, err = store.Take(dir, last)
		must(t, err)
	}
	status := func() { home.Git(dir, "status", "--porcelain") }
	r.add(first, "ours", timed(take))
	status()
	for range 15 {
		r.add(unchanged, "ours", timed(take))
		r.add(unchanged, "git status", timed(status))
	}
	r.expect(unchanged, r.ratio(unchanged, "ours", "git status").AtMost(3, "times git status"))
}

func TestBenchSnapshotRefusal(t *testing.T) {
	const measure = "refusing 150,000 files (ms)"
	r, store := newReport(t), newStore(t)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for i := range 150 {
		// Links are much quicker to make than files, and no quicker to list.
		folder := filepath.Join(dir, fmt.Sprint(i))
		must(t, os.Mkdir(folder, 0o755))
		must(t, os.WriteFile(folder+"/0", nil, 0o644))
		for n := 1; n < 1000; n++ {
			must(t, os.Link(folder+"/0", fmt.Sprint(folder, "/", n)))
		}
	}
	for range 5 {
		r.add(measure, "ours", timed(func() { _, err = store.Take(dir, snapshot.Snapshot{}) }))
		if wire.KindOf(err) != wire.Limit {
			t.Fatalf("the snapshot gave %v", err)
		}
	}
	r.expect(measure, r.figure(measure, "ours").AtMost(1000, "ms"))
}

func TestBenchDiff(t *testing.T) {
	const opening, middle = "a change's list and first page (ms)", "a page from its middle (ms)"
	const recording, short, long = "recording the turn (ms)", "500 lines", "50,000 lines"
	r, home := newReport(t), testrig.NewHome(t)
	dir := home.Repository("project", map[string]string{"README": ""})
	client := home.Client()
	puppet := home.StartPuppet(client, dir)
	subject := wire.Subject{Session: puppet.Session}
	list := func(turn int) wire.Change {
		change, err := client.Change(t.Context(), wire.ChangeRequest{Subject: subject, Turn: turn})
		must(t, err)
		return change
	}
	page := func(change wire.Change, from int) {
		request := wire.DiffRequest{Subject: subject, Change: change.ID, Path: change.Files[0].Path, From: from}
		_, err := client.Diff(t.Context(), request)
		must(t, err)
	}

	columns := []string{short, long}
	for i, lines := range []int{500, 50_000} {
		var source strings.Builder
		for line := range lines {
			fmt.Fprintf(&source, "var tide%d = height(%d, \"metres\") // At noon.\n", line, line)
		}
		puppet.Report("working")
		list(0)
		home.Write(filepath.Join(dir, fmt.Sprint(lines, ".go")), source.String())
		r.add(recording, columns[i], timed(func() {
			puppet.Report("done")
			list(0)
		}))
	}
	for range 15 {
		for i, column := range columns {
			r.add(opening, column, timed(func() { page(list(i+1), 0) }))
			change := list(i + 1)
			r.add(middle, column, timed(func() { page(change, change.Files[0].Lines/2) }))
		}
	}
	r.expect(opening, r.ratio(opening, long, short).AtMost(2, "times"))
}
