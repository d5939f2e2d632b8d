package owner_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

const (
	passphrase = "café on the pier"
	password   = "dashboard-secret"
)

// machine is a throwaway home whose owner service never looks for a real backend.
type machine struct {
	*testrig.Home
	t *testing.T
}

func newMachine(t *testing.T) machine {
	t.Parallel()
	m := machine{testrig.NewHome(t), t}
	m.Setenv("ARCHY_NODE_URL", "off")
	return m
}

func (m machine) stateFile() string {
	return filepath.Join(m.ArchyHome, "state", "owner", "state.json")
}

// run returns the command's output and exit code.
func (m machine) run(stdin string, args ...string) (string, int) {
	cmd := m.Command(append([]string{"owner"}, args...)...)
	cmd.Stdin = strings.NewReader(stdin)
	output, _ := cmd.CombinedOutput()
	return string(output), cmd.ProcessState.ExitCode()
}

func (m machine) claim() {
	m.t.Helper()
	if output, code := m.run(passphrase+"\n", "set-passphrase"); code != 0 {
		m.t.Fatalf("set-passphrase exited with %d: %s", code, output)
	}
}

func (m machine) status() (status wire.OwnerStatus) {
	m.t.Helper()
	must(m.t, json.Unmarshal([]byte(m.Archy("owner", "status", "--json")), &status))
	return status
}

func (m machine) killService() { kill(m.t, m.status().PID) }

func kill(t *testing.T, pid int) {
	t.Helper()
	process, found := proc.Read(pid)
	if !found {
		t.Fatalf("process %d is not running", pid)
	}
	process.Signal(syscall.SIGKILL)
	must(t, process.Wait(t.Context()))
}

func (m machine) saved() (state map[string]any) {
	m.t.Helper()
	text, err := os.ReadFile(m.stateFile())
	must(m.t, errors.Join(err, json.Unmarshal(text, &state)))
	return state
}

func (m machine) wantFailures(want int) {
	m.t.Helper()
	if got := m.saved()["failures"].(map[string]any)["count"]; got != float64(want) {
		m.t.Fatalf("failures on disk = %v, want %d", got, want)
	}
}

// try offers a proof, and checks the kind of the answer and whether it left the client locked.
func try(t *testing.T, o *client.Owner, proof wire.Proof, secret string, want wire.Kind, locked bool) wire.Lock {
	t.Helper()
	lock, err := o.Unlock(t.Context(), proof, secret)
	if wire.KindOf(err) != want || lock.Locked != locked {
		t.Fatalf("Unlock(%s, %q) = locked %v, %q (%v); want locked %v, %q",
			proof, secret, lock.Locked, wire.KindOf(err), err, locked, want)
	}
	return lock
}

func state(t *testing.T, o *client.Owner) wire.Lock {
	t.Helper()
	lock, err := o.State(t.Context())
	must(t, err)
	return lock
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantKind(t *testing.T, err error, want wire.Kind) {
	t.Helper()
	if wire.KindOf(err) != want {
		t.Fatalf("got %q (%v), want %q", wire.KindOf(err), err, want)
	}
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	testrig.Eventually(t, func() error {
		if !done() {
			return fmt.Errorf("waiting until %s", what)
		}
		return nil
	})
}

// screen is what a watching window would show.
type screen struct {
	mu      sync.Mutex
	lock    wire.Lock
	err     error
	outages int // Errors that came with a locked Lock.
}

func watch(t *testing.T, o *client.Owner) *screen {
	s := &screen{err: errors.New("nothing yet")}
	go o.Watch(t.Context(), func(lock wire.Lock, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.lock = lock
		s.err = err
		if err != nil && lock.Locked {
			s.outages++
		}
	})
	return s
}

func (s *screen) await(t *testing.T, what string, shows func(wire.Lock) bool) {
	t.Helper()
	await(t, "the screen shows "+what, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.err == nil && shows(s.lock)
	})
}

func isLocked(lock wire.Lock) bool   { return lock.Locked }
func isUnlocked(lock wire.Lock) bool { return !lock.Locked }

// startAndAwait starts `archy owner --ready-fd=3`, and returns once it serves.
func startAndAwait(t *testing.T, service *exec.Cmd) {
	t.Helper()
	ready, reporter, err := os.Pipe()
	must(t, err)
	defer ready.Close()
	service.ExtraFiles = []*os.File{reporter}
	must(t, errors.Join(service.Start(), reporter.Close()))
	if failure, _ := io.ReadAll(ready); len(failure) > 0 {
		t.Fatalf("the service did not start: %s", failure)
	}
}
