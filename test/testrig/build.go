package testrig

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

var (
	builds sync.Map // A program's name to a func() (string, error) that builds it once.
	// buildEnv is read before a test can change HOME, and with it go's caches.
	buildEnv = os.Environ()
	// goFlags apply to the programs under test too, which is how they get the race detector.
	goFlags = os.Getenv("GOFLAGS")
	racing  = strings.Contains(goFlags, "-race")
)

// Build compiles a program, once in each test process, and returns its path. pkg is
// "./cmd/archy" or "." for the window, or the import path of either. All land in one folder.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	pkg = path.Join("archipelago-terminal", strings.TrimPrefix(pkg, "archipelago-terminal"))
	return buildOnce(t, strings.Replace(path.Base(pkg), "archipelago-", "archy-", 1), pkg)
}

func buildOnce(t testing.TB, name string, args ...string) string {
	t.Helper()
	once, _ := builds.LoadOrStore(name, sync.OnceValues(func() (string, error) { return build(name, args) }))
	program, err := once.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// build keeps one folder for each checkout and set of flags. Test processes and runs reuse it,
// so nothing piles up, and go skips the link when the program is up to date.
func build(name string, args []string) (string, error) {
	owner := sha256.Sum256([]byte(Root() + goFlags))
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("archy-test-%d-%x", os.Getuid(), owner[:6]))
	program := filepath.Join(dir, name)
	turn := flock.New(dir + ".lock")
	defer turn.Close()
	if err := turn.Lock(); err != nil {
		return "", err
	}
	cmd := exec.Command("go", append([]string{"build", "-buildvcs=false", "-o", program}, args...)...)
	cmd.Dir, cmd.Env = Root(), buildEnv
	if name == "archy" && !racing {
		cmd.Env = append(slices.Clone(buildEnv), "CGO_ENABLED=0")
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", name, err, output)
	}
	return program, nil
}

// watchForRaces fails the test for a race in any program of the home, even one that nobody waits for.
func (h *Home) watchForRaces() {
	reports := filepath.Join(h.t.TempDir(), "race")
	h.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+reports)
	h.t.Cleanup(func() {
		files, _ := filepath.Glob(reports + ".*")
		for _, file := range files {
			report, _ := os.ReadFile(file)
			h.t.Errorf("%.8000s", report)
		}
	})
}
