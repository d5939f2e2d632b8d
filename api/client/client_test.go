package client_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"archipelago-terminal/api/bus"
	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

// service is what the tests do alike with the helper's client and the owner service's.
type service struct {
	home       string
	socket     string
	repeatable func(order string) error
	onlyOnce   func(order string) error
	pid        func() (int, error)
}

// standInOptions lead to a stand-in service, which ends when the test's folder is removed.
func standInOptions(t *testing.T, home string, env ...string) client.Options {
	testrig.Need(t, "dbus-daemon")
	program, err := os.Executable()
	must(t, err)
	return client.Options{Home: home, Archy: program, Env: append(os.Environ(), env...)}
}

func newClient(t *testing.T, home string, env ...string) *client.Client {
	c := client.New(standInOptions(t, home, env...))
	t.Cleanup(c.Close)
	return c
}

func newOwner(t *testing.T, home string, env ...string) *client.Owner {
	o := client.NewOwner(standInOptions(t, home, env...))
	t.Cleanup(o.Close)
	return o
}

func helperAt(t *testing.T, home string, env ...string) service {
	c := newClient(t, home, env...)
	return service{
		home:       home,
		socket:     filepath.Join(home, "run", "bus"),
		repeatable: func(order string) error { return c.SetPinned(t.Context(), order, true) },
		onlyOnce:   func(order string) error { return c.Forget(t.Context(), order) },
		pid: func() (int, error) {
			status, err := c.Status(t.Context())
			return status.PID, err
		},
	}
}

func ownerAt(t *testing.T, home string, env ...string) service {
	o := newOwner(t, home, env...)
	return service{
		home:       home,
		socket:     filepath.Join(home, "state", "owner", "bus"),
		repeatable: func(order string) error { return o.SetKeyboard(t.Context(), order) },
		onlyOnce: func(order string) error {
			_, err := o.Unlock(t.Context(), wire.Passphrase, order)
			return err
		},
		pid: func() (int, error) {
			status, err := o.Status(t.Context())
			return status.PID, err
		},
	}
}

type opener func(t *testing.T, home string, env ...string) service

func forBothServices(t *testing.T, test func(*testing.T, opener)) {
	t.Parallel()
	t.Run("helper", func(t *testing.T) { test(t, helperAt) })
	t.Run("owner", func(t *testing.T) { test(t, ownerAt) })
}

func (s service) process(t *testing.T) proc.Process {
	t.Helper()
	pid, err := s.pid()
	must(t, err)
	process, found := proc.Read(pid)
	if !found {
		t.Fatalf("the service, process %d, is not running", pid)
	}
	return process
}

func (s service) wantCalls(t *testing.T, want int) {
	t.Helper()
	if calls := heard(s.home); len(calls) != want {
		t.Fatalf("the service heard %q, want %d calls", calls, want)
	}
}

// patience is far more than any step needs, even on a busy machine.
const patience = time.Minute

func awaitExit(t *testing.T, process proc.Process) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	must(t, process.Wait(ctx))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, kind wire.Kind, words string) {
	t.Helper()
	if wire.KindOf(err) != kind || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %q (%v), want %q with %q", wire.KindOf(err), err, kind, words)
	}
}

func TestARepeatableCallIsSentAgain(t *testing.T) {
	forBothServices(t, func(t *testing.T, open opener) {
		s := open(t, t.TempDir())
		must(t, s.repeatable("die-once"))
		s.wantCalls(t, 2)

		wantError(t, s.repeatable("die"), wire.Unavailable, "Sessions keep running")
		if repeats := len(heard(s.home)) - 2; repeats < 2 || repeats > bus.MaxAttempts {
			t.Fatalf("a call that kills the service was heard %d times", repeats)
		}
	})
}

func TestAOnceOnlyCallIsNotSentAgain(t *testing.T) {
	forBothServices(t, func(t *testing.T, open opener) {
		s := open(t, t.TempDir())
		wantError(t, s.onlyOnce("die-once"), wire.Unavailable, "Sessions keep running")
		s.wantCalls(t, 1)

		must(t, s.onlyOnce("work"))
		s.wantCalls(t, 2)
	})
}

func TestARefusalKeepsItsKindAndIsNotRepeated(t *testing.T) {
	forBothServices(t, func(t *testing.T, open opener) {
		s := open(t, t.TempDir())
		kinds := []wire.Kind{wire.NotFound, wire.Conflict, wire.Unavailable, wire.Denied, "OfALaterVersion"}
		for _, kind := range kinds {
			wantError(t, s.repeatable(string(kind)), kind, "Refused: 100% \uFFFD.")
		}
		wantError(t, s.repeatable("not \xff text"), wire.Invalid, "UTF-8")
		s.wantCalls(t, len(kinds))
	})
}

func TestAFailedStartIsExplained(t *testing.T) {
	forBothServices(t, func(t *testing.T, open opener) {
		explained := open(t, t.TempDir(), startVariable+"=explained")
		wantError(t, explained.repeatable("work"), wire.Storage, "The disk is on fire.")

		silent := open(t, t.TempDir(), startVariable+"=silent")
		wantError(t, silent.repeatable("work"), wire.Unavailable, "exits as soon as it starts")
	})
}

func TestAServiceThatCannotBeFoundGivesWay(t *testing.T) {
	forBothServices(t, func(t *testing.T, open opener) {
		folder := t.TempDir()
		before := open(t, filepath.Join(folder, "a"))
		first := before.process(t)
		must(t, os.Rename(before.home, filepath.Join(folder, "b")))

		after := open(t, filepath.Join(folder, "b"))
		second := after.process(t)
		awaitExit(t, first)

		must(t, os.Remove(after.socket))
		awaitExit(t, second)
		must(t, after.repeatable("work"))
	})
}

func TestTheClientsOwnErrors(t *testing.T) {
	t.Parallel()
	c := newClient(t, t.TempDir())
	_, err := c.Node(t.Context()) // The stand-in has no such method.
	wantError(t, err, wire.Unavailable, "older than this program")

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Status(cancelled); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled call gave %v", err)
	}

	c.Close()
	_, err = c.Status(t.Context())
	wantError(t, err, wire.Unavailable, "is closed")
}

func TestAWatcherOutlastsARestartAndRespectsAStop(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	c := newClient(t, home)
	other := helperAt(t, home)
	events := c.Watch(t.Context(), client.WatchOptions{})
	await := func(words string) {
		t.Helper()
		for {
			select {
			case event := <-events:
				present := words == "" && event.Err == nil
				away := words != "" && event.Err != nil && strings.Contains(event.Err.Error(), words)
				if present || away {
					return
				}
			case <-time.After(patience):
				t.Fatalf("no event with the error %q", words)
			}
		}
	}

	await("")
	must(t, other.repeatable("work"))
	await("")

	// Nobody but the watcher can have started the next helper.
	first := other.process(t)
	first.Signal(syscall.SIGKILL)
	awaitExit(t, first)
	await("")
	if !c.Running(t.Context()) {
		t.Fatal("the watcher did not restart the helper")
	}

	must(t, c.Stop(t.Context()))
	await("was stopped")
	_, err := c.Status(client.Unasked(t.Context()))
	wantError(t, err, wire.Unavailable, "was stopped")
	time.Sleep(500 * time.Millisecond) // The watcher tries again meanwhile.
	if c.Running(t.Context()) {
		t.Fatal("a stopped helper was started unasked")
	}

	must(t, other.repeatable("work"))
	await("")
	c.Close()
	for range events { // This ends once Close has ended the watch.
		continue
	}
}

func TestAWatcherSeesALockedScreenWhileTheOwnerServiceIsAway(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	locked := make(chan bool, 8)
	o := newOwner(t, home)
	go o.Watch(t.Context(), func(lock wire.Lock, _ error) { locked <- lock.Locked })
	await := func(want bool) {
		t.Helper()
		select {
		case got := <-locked:
			if got != want {
				t.Fatalf("the watcher saw locked %v, want %v", got, want)
			}
		case <-time.After(patience):
			t.Fatalf("the watcher never saw locked %v", want)
		}
	}

	await(false) // The stand-in is never locked.
	ownerAt(t, home).process(t).Signal(syscall.SIGKILL)
	await(true)
	await(false)
}
