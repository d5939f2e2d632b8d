// Package testrig finds and starts the real programs that tests and benchmarks drive.
package testrig

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"
)

// Root returns the checkout's top directory.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// heavyPrograms are the X server, the browser and the agents.
var heavyPrograms = []string{"Xvfb", "chromium", "codex", "claude"}

// Slow leaves a test out of `make quick`. A test that needs X, the browser, an agent or another
// version of tmux is left out by itself.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("`make test` runs this")
	}
}

// Need returns the path of a program. A missing one fails the test in CI and skips it elsewhere.
func Need(t testing.TB, program string) string {
	t.Helper()
	otherTmux := filepath.IsAbs(program) && filepath.Base(program) == "tmux"
	if otherTmux || slices.Contains(heavyPrograms, filepath.Base(program)) {
		Slow(t)
	}
	path, err := exec.LookPath(program)
	if err == nil {
		return path
	}
	stop := t.Skipf
	if os.Getenv("CI") != "" {
		stop = t.Fatalf
	}
	stop("%s is not installed; `make test` installs it", program)
	return ""
}

// NewerTmux returns a tmux of version 3.5 or later, as nodes have.
func NewerTmux(t testing.TB) string {
	t.Helper()
	return Need(t, filepath.Join(Root(), ".tools", "conda", "bin", "tmux"))
}

// OnEveryTmux runs a test in parallel on the system's tmux, Debian 13's and a newer one.
// Each encodes keys in its own way.
func OnEveryTmux(t *testing.T, test func(t *testing.T, tmux string)) {
	t.Parallel()
	debian13 := filepath.Join(Root(), ".tools", "tmux-3.5a", "bin", "tmux")
	t.Run("system", func(t *testing.T) { test(t, Need(t, "tmux")) })
	t.Run("3.5a", func(t *testing.T) { test(t, Need(t, debian13)) })
	t.Run("newer", func(t *testing.T) { test(t, NewerTmux(t)) })
}

// Codex returns the pinned Codex binary.
func Codex(t testing.TB) string {
	t.Helper()
	return Need(t, filepath.Join(Root(), ".tools", "payload", "codex", "current", "bin", "codex"))
}

// Mise returns the pinned mise.
func Mise(t testing.TB) string {
	t.Helper()
	return Need(t, filepath.Join(Root(), ".tools", "payload", "mise", "current", "bin", "mise"))
}

// ReleasedCommit is the last release. scripts/install-tools names it too.
const ReleasedCommit = "33a3dcd"

// Released returns the archy of the last release. It is built from the repository's history,
// so in a copy of the source that has none the test is skipped.
func Released(t testing.TB) string {
	t.Helper()
	program := filepath.Join(Root(), ".tools", "released", ReleasedCommit, "archy")
	if _, err := os.Stat(program); err != nil {
		if exec.Command("git", "-C", Root(), "cat-file", "-e", ReleasedCommit+"^{commit}").Run() != nil {
			t.Skip("the last release is built from the repository's history, which this copy lacks")
		}
	}
	return Need(t, program)
}

// patience is how long Eventually waits. It only bounds a failure, so it allows for a loaded machine.
const patience = time.Minute

// Eventually polls until check returns nil, and fails the test with its last error otherwise.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	began := time.Now()
	for {
		err := check()
		if err == nil {
			return
		}
		if time.Since(began) > patience {
			t.Fatalf("still failing after %v: %v", patience, err)
		}
		// Looking costs the processor that the awaited thing needs, so a long wait looks less often.
		time.Sleep(min(20*time.Millisecond+time.Since(began)/6, 300*time.Millisecond))
	}
}
