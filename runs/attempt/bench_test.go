//go:build bench

package attempt

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/runs/sandbox"
	"archipelago-terminal/test/testrig"
	"archipelago-terminal/test/verdict"
)

// inTurn runs some functions in turn, and returns the times of each.
func inTurn(rounds int, contenders ...func() time.Duration) [][]time.Duration {
	times := make([][]time.Duration, len(contenders))
	for range rounds {
		for i, contender := range contenders {
			times[i] = append(times[i], contender())
		}
	}
	return times
}

// timed returns a function that supervises a job, which must pass, and says how long that took.
func timed(t *testing.T, job Job) func() time.Duration {
	dir := filepath.Join(t.TempDir(), "attempt")
	job.Patience = 10 * time.Minute
	return func() time.Duration {
		if err := job.Write(dir); err != nil {
			t.Fatal(err)
		}
		began := time.Now()
		err := Supervise(dir, agents.Config{}, io.Discard)
		took := time.Since(began)
		if result := ReadResult(dir); err != nil || result.ExitCode != 0 || result.LaunchError != "" {
			t.Fatalf("%v: %+v", err, result)
		}
		return took
	}
}

// TestBenchConfinement times a small Go module's tests, with warm caches.
func TestBenchConfinement(t *testing.T) {
	home := testrig.NewHome(t)
	repository := home.Repository("tides", map[string]string{
		"go.mod":        "module tides\n\ngo 1.24\n",
		"tides_test.go": "package tides\n\nimport \"testing\"\n\nfunc TestTide(*testing.T) {}\n",
	})
	worktree := filepath.Join(home.Dir, "worktree")
	home.Git(repository, "worktree", "add", worktree)
	plain := Job{Argv: []string{"/bin/sh", "-c", "go test -count 1 ./..."}, Dir: worktree}
	confined := plain
	confined.Sandbox = &sandbox.Policy{Worktree: worktree, Repository: repository + "/.git", Cache: t.TempDir()}
	plain.Env = sandbox.CacheVariables(t.TempDir())
	times := inTurn(21, timed(t, confined), timed(t, plain))
	verdict.Compare(t, "a warm check confined %v, unconfined %v", times[0], times[1], 1.1)
}

// TestBenchCheckOutput times the whole of a supervisor's work on a check that prints 10 MB.
func TestBenchCheckOutput(t *testing.T) {
	var text strings.Builder
	for n := 0; text.Len() < 10<<20; n++ {
		fmt.Fprintf(&text, "\x1b[32mok\x1b[m  tides/table_test.go:%d: the row for day %d parses (0.01s)\n", n%900, n)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "output"), []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	pipe := func() time.Duration {
		cmd := exec.Command("/bin/sh", "-c", fmt.Sprint("cat output | tail -c ", keptOutput))
		cmd.Dir = dir
		began := time.Now()
		if err := cmd.Run(); err != nil {
			t.Fatal(err)
		}
		return time.Since(began)
	}
	times := inTurn(21, timed(t, Job{Argv: []string{"/bin/sh", "-c", "cat output"}, Dir: dir}), pipe)
	verdict.Compare(t, "10 MB of check output %v, a pipe to tail %v", times[0], times[1], 3)
}
