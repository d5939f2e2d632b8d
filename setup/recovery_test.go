package setup_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/machine"
	"archipelago-terminal/test/testrig"
)

var withNgit = wire.Answers{"ngit": "yes"}

// stall sends half of an archive, and holds the rest until the client leaves or release is closed.
func stall(archive []byte, release chan struct{}) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(archive)))
		_, _ = w.Write(archive[:len(archive)/2])
		w.(http.Flusher).Flush()
		select {
		case <-release:
			_, _ = w.Write(archive[len(archive)/2:])
		case <-r.Context().Done():
		}
	}
}

func downloading(p wire.Progress) bool { return p.Done > 0 }

func (a *account) hasNoNgit() {
	a.t.Helper()
	if left, _ := filepath.Glob(filepath.Join(a.ArchyHome, "data", "payload", "*", "*")); left != nil {
		a.t.Errorf("a failure left %q", left)
	}
}

func TestABadDownloadInstallsNothingAndBlocksNothing(t *testing.T) {
	a := newAccount(t)
	ngit := a.ServeDownload("ngit", "2.6.3")
	for reason, handler := range map[string]http.HandlerFunc{
		"503":            func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"unexpected EOF": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "999") },
		"pinned hash": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(a.Archive(map[string]string{"ngit": "#!/bin/sh\ntouch " + a.Dir + "/ran"}))
		},
	} {
		ngit.Misbehave(handler)
		a.runs("tools", withNgit, wire.StepFailed, reason)
		a.hasNoNgit()
		a.runs("workspace", nil, wire.StepDone, "~/Work")
	}
	if _, err := os.Stat(a.Dir + "/ran"); err == nil {
		t.Error("the tampered program was run")
	}
	ngit.Misbehave(nil)
	a.runs("tools", withNgit, wire.StepDone, "")
	same(t, a.shell("ngit"), "ngit 2.6.3")
	if escaped, _ := filepath.Glob(filepath.Join(a.ArchyHome, "data", "payload", "*", "escape")); escaped != nil {
		t.Errorf("the archive wrote %q", escaped)
	}
}

func TestADownloadShowsItsProgressAndCanBeCancelled(t *testing.T) {
	a := newAccount(t)
	ngit := a.ServeDownload("ngit", "2.6.3")
	ngit.Misbehave(stall(ngit.Archive, nil))
	ticket := a.start("tools", withNgit)
	p := a.awaitProgress("tools", downloading)
	named := strings.Contains(p.What, "ngit 2.6.3") && strings.HasPrefix(p.Source, "127.0.0.1")
	if p.Total != int64(len(ngit.Archive)) || !named {
		t.Errorf("the progress is %+v", p)
	}
	same(t, wire.KindOf(a.helper().SkipStep(t.Context(), "tools")), wire.Busy)
	a.must(a.helper().CancelStep(t.Context(), "tools"))
	a.ends("tools", ticket, wire.StepPending, "Cancelled")
	a.hasNoNgit()
}

func TestAHeldLockFailsTheStepUntilItIsFree(t *testing.T) {
	a := newAccount(t)
	a.ServeDownload("ngit", "2.6.3")
	a.Write(filepath.Join(a.ArchyHome, "data", "payload", ".lock"), "")
	lock := flock.New(filepath.Join(a.ArchyHome, "data", "payload", ".lock"))
	a.must(lock.Lock())
	a.runs("tools", withNgit, wire.StepFailed, "Another program")
	a.must(lock.Close())
	a.runs("tools", withNgit, wire.StepDone, "")

	identity := wire.Answers{"name": "-o'Neil $(id)", "email": "o@example.org"}
	a.Write(".gitconfig.lock", "")
	a.runs("git", identity, wire.StepFailed, ".gitconfig.lock")
	a.must(os.Remove(a.Dir + "/.gitconfig.lock"))
	a.runs("git", identity, wire.StepDone, "")
	same(t, a.shell("git config user.name"), identity["name"])
}

func TestTwoSetupsTakeTurns(t *testing.T) {
	a := newAccount(t)
	ngit, release := a.ServeDownload("ngit", "2.6.3"), make(chan struct{})
	ngit.Misbehave(stall(ngit.Archive, release))
	first := a.start("tools", withNgit)
	a.awaitProgress("tools", downloading)
	second, other := a.start("tools", withNgit), a.start("workspace", nil)
	a.awaitProgress("workspace", func(p wire.Progress) bool { return strings.Contains(p.What, "Waiting") })
	if _, err := os.Stat(a.Dir + "/Work"); err == nil {
		t.Error("a step ran beside another")
	}
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() { _ = a.Command("setup", "--yes").Run() }) // The network step fails where there is none.
	}
	close(release)
	both.Wait()
	a.ends("tools", first, wire.StepDone, "")
	a.ends("tools", second, wire.StepDone, "")
	a.ends("workspace", other, wire.StepDone, "")
	same(t, ngit.Requests.Load(), 1)
	same(t, strings.Count(a.read(".bash_profile"), "# Archipelago Terminal"), 1)
	same(t, a.step("editor").State, wire.StepDone)
}

func TestKillingTheHelperDuringEachStepLeavesNothingFalselyDone(t *testing.T) {
	testrig.Slow(t)
	a := newAccount(t)
	a.InstallCodex()
	a.ServeDownload("ngit", "2.6.3")
	a.serveNode()
	random := rand.New(rand.NewPCG(5, 0))
	for _, c := range []struct {
		id      string
		answers wire.Answers
		lasts   time.Duration
		isSo    func() bool // Looks for the step's result without asking the step.
	}{
		{"keyboard", wire.Answers{"layout": "de"}, 5 * time.Millisecond, func() bool {
			settings, _ := a.helper().Settings(t.Context())
			return settings.Comfort.KeyboardLayout == "de"
		}},
		{"network", nil, time.Millisecond, func() bool { return len(machine.Addresses()) > 0 }},
		{"host", nil, time.Millisecond, func() bool { return machine.Describe().Hostname != "" }},
		{"workspace", wire.Answers{"folder": "~/My work"}, 5 * time.Millisecond, func() bool {
			return a.shell("test -d My\\ work && echo y || echo n") == "y"
		}},
		{"git", wire.Answers{"name": "O", "email": "o@example.org"}, 30 * time.Millisecond, func() bool {
			return strings.Contains(a.read(".gitconfig"), "o@example.org")
		}},
		{"editor", wire.Answers{"editor": "nano"}, 5 * time.Millisecond, func() bool {
			node, _ := a.helper().Node(t.Context())
			return node.Editor == "nano"
		}},
		{"tools", withNgit, 300 * time.Millisecond, func() bool {
			return a.shell("ngit || echo none") == "ngit 2.6.3"
		}},
		{"toolchains", wire.Answers{"profiles": "node"}, 600 * time.Millisecond, func() bool {
			return a.shell("node --version || echo none") == "v1.2.3"
		}},
		{"codex", wire.Answers{"method": "key", "key": "sk-fake-test"}, 400 * time.Millisecond, func() bool {
			return strings.Contains(a.read(".codex/auth.json"), "sk-fake-test")
		}},
		{"task", wire.Answers{"task": "system"}, time.Second, func() bool {
			return strings.Contains(a.Archy("session", "list"), "detached")
		}},
	} {
		if c.id == "network" && !c.isSo() {
			a.runs(c.id, nil, wire.StepFailed, "no network address")
			continue
		}
		for _, delay := range []time.Duration{0, time.Duration(random.Int64N(int64(c.lasts)))} {
			status, err := a.helper().Status(t.Context())
			a.must(err)
			a.start(c.id, c.answers)
			time.Sleep(delay)
			a.must(syscall.Kill(status.PID, syscall.SIGKILL))
			testrig.Eventually(t, func() error {
				if now, err := a.helper().Status(t.Context()); err != nil || now.PID == status.PID {
					return fmt.Errorf("the helper has not been replaced: %w", err)
				}
				return nil
			})
			if step := a.step(c.id); step.State != wire.StepFailed && (step.State != wire.StepDone || !c.isSo()) {
				t.Errorf("killed after %v, %s is %+v", delay, c.id, step)
			}
		}
		a.runs(c.id, c.answers, wire.StepDone, "")
		if !c.isSo() {
			t.Errorf("%s is done, and its result is not there", c.id)
		}
	}
}
