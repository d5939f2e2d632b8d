package owner_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
)

func TestAnUnclaimedMachineOpensToNothing(t *testing.T) {
	o := newMachine(t).Owner()
	lock := state(t, o)
	defaults := wire.Timers{LockMinutes: 10, BlankMinutes: 15}
	if lock.HasPassphrase || lock.Node != wire.NodeAbsent || lock.Keyboard != "" || lock.Timers != defaults {
		t.Errorf("a new machine's lock = %+v", lock)
	}
	for _, proof := range []wire.Proof{wire.Passphrase, wire.NodePassword, wire.NodeCode} {
		try(t, o, proof, "archipelago", wire.Conflict, true)
		try(t, o, proof, "", wire.Invalid, true)
	}
	try(t, o, "token", "archipelago", wire.Invalid, true)
}

func TestTheClaimCommandWorksAsShown(t *testing.T) {
	m := newMachine(t)
	o := m.Owner()
	shell := m.Command()
	shell.Path, shell.Args = "/bin/sh", []string{"sh", "-c", "unset ARCHY_HOME; " + state(t, o).ClaimCommand}
	shell.Stdin = strings.NewReader("\uFEFF\r\n" + passphrase + "\r\n")
	must(t, shell.Run())
	try(t, o, wire.Passphrase, passphrase+" ", wire.Denied, true)
	try(t, o, wire.Passphrase, "cafe\u0301 on the pier", "", false)

	text, _ := os.ReadFile(m.stateFile())
	info, err := os.Stat(m.stateFile())
	must(t, err)
	if info.Mode() != 0o600 || strings.Contains(string(text), "the pier") || m.saved()["version"] != 1.0 {
		t.Errorf("the state file has mode %v and holds %s", info.Mode(), text)
	}
}

func TestUnlockingBelongsToOneConnection(t *testing.T) {
	m := newMachine(t)
	m.claim()
	first, second := m.Owner(), m.Owner()
	shown := watch(t, first)
	try(t, first, wire.Passphrase, passphrase, "", false)
	shown.await(t, "unlocked", isUnlocked)
	if !state(t, second).Locked || m.status().Locked {
		t.Fatal("want the second client locked, and the status unlocked")
	}
	must(t, second.Lock(t.Context()))
	if state(t, first).Locked {
		t.Fatal("the second client's Lock locked the first")
	}

	try(t, second, wire.Passphrase, passphrase, "", false)
	m.Archy("owner", "lock")
	shown.await(t, "locked", isLocked)
	if !state(t, second).Locked {
		t.Fatal("`archy owner lock` left a client unlocked")
	}

	try(t, second, wire.Passphrase, passphrase, "", false)
	second.Close()
	await(t, "the closed client's unlock is gone", func() bool { return m.status().Locked })
}

func TestALockThatFailsStillLocks(t *testing.T) {
	m := newMachine(t)
	m.claim()
	o := m.Owner()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	try(t, o, wire.Passphrase, passphrase, "", false)
	if err := o.Lock(cancelled); err == nil || !state(t, o).Locked {
		t.Errorf("Lock = %v; want an error, and the client locked", err)
	}
}

func TestAKilledServiceComesBackLocked(t *testing.T) {
	m := newMachine(t)
	m.claim()
	o := m.Owner()
	shown := watch(t, o)
	try(t, o, wire.Passphrase, passphrase, "", false)
	shown.await(t, "unlocked", isUnlocked)
	m.killService()
	shown.await(t, "locked, after an outage", func(lock wire.Lock) bool { return lock.Locked && shown.outages > 0 })
	try(t, o, wire.Passphrase, passphrase, "", false)
	shown.await(t, "unlocked again", isUnlocked)
}

func TestTheLockNeedsNoHelper(t *testing.T) {
	m := newMachine(t)
	helper, err := m.Client().Status(t.Context())
	must(t, err)
	m.claim()
	o := m.Owner()
	try(t, o, wire.Passphrase, passphrase, "", false)
	kill(t, helper.PID)
	if state(t, o).Locked {
		t.Fatal("the helper's death locked the client")
	}
	must(t, o.Lock(t.Context()))
	try(t, o, wire.Passphrase, passphrase, "", false)
}

func TestTheServiceEndsWithItsHome(t *testing.T) {
	m := newMachine(t)
	m.status()
	if got := m.Processes(); len(got) < 2 {
		t.Fatalf("running: %v; want the service and its bus", got)
	}
	must(t, os.RemoveAll(m.ArchyHome))
	await(t, "nothing runs", func() bool { return len(m.Processes()) == 0 })
}

func TestSettingsAreCheckedAndKept(t *testing.T) {
	m := newMachine(t)
	kept := filepath.Join(m.Dir, "unit-state")
	m.Setenv("STATE_DIRECTORY", kept)
	m.claim()
	o, timers := m.Owner(), wire.Timers{LockMinutes: 0, BlankMinutes: 30}
	wantKind(t, o.SetKeyboard(t.Context(), "dvorak"), wire.Invalid)
	must(t, o.SetKeyboard(t.Context(), "de"))
	wantKind(t, o.SetTimers(t.Context(), timers), wire.Denied)
	try(t, o, wire.Passphrase, passphrase, "", false)
	wantKind(t, o.SetTimers(t.Context(), wire.Timers{LockMinutes: -1}), wire.Invalid)
	wantKind(t, o.SetTimers(t.Context(), wire.Timers{BlankMinutes: wire.MaxTimerMinutes + 1}), wire.Invalid)
	must(t, o.SetTimers(t.Context(), timers))
	m.killService()
	if lock := state(t, o); lock.Timers != timers || lock.Keyboard != "de" || !lock.HasPassphrase {
		t.Errorf("after a restart the lock = %+v", lock)
	}
	_, err := os.Stat(filepath.Join(kept, "state.json"))
	must(t, err)
}

func TestTheCountOnTheLockIsOffUntilTheOwnerChoosesIt(t *testing.T) {
	m := newMachine(t)
	const released = `{"version": 1, "passphrase": null, "timers": {"lock_minutes": 5}, "keyboard": "fr"}`
	must(t, os.MkdirAll(filepath.Dir(m.stateFile()), 0o700))
	must(t, os.WriteFile(m.stateFile(), []byte(released), 0o600))
	m.claim()
	o := m.Owner()
	wantKind(t, o.SetShowWaiting(t.Context(), true), wire.Denied)
	if lock := state(t, o); lock.ShowWaiting {
		t.Errorf("before the owner chose, the lock = %+v", lock)
	}

	try(t, o, wire.Passphrase, passphrase, "", false)
	must(t, o.SetShowWaiting(t.Context(), true))
	m.killService()
	if lock := state(t, o); !lock.ShowWaiting || lock.Keyboard != "fr" || lock.Timers.LockMinutes != 5 {
		t.Errorf("after a restart the lock = %+v", lock)
	}
}

func TestUnreadableStateStaysLockedAndUntouched(t *testing.T) {
	m := newMachine(t)
	must(t, os.MkdirAll(filepath.Dir(m.stateFile()), 0o700))
	for text, want := range map[string]string{
		``:                                 "is damaged",
		`{}`:                               "is damaged",
		`{"version": 1, "passphrase": {}}`: "is damaged",
		`{"version": 2, "passphrase": 7}`:  "newer",
	} {
		must(t, os.WriteFile(m.stateFile(), []byte(text), 0o600))
		lock, err := m.Owner().State(t.Context())
		wantKind(t, err, wire.Storage)
		after, _ := os.ReadFile(m.stateFile())
		if !lock.Locked || !strings.Contains(err.Error(), want) || string(after) != text {
			t.Errorf("with %q: locked %v, %v, file %q", text, lock.Locked, err, after)
		}
	}
}
