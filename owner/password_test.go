package owner_test

import (
	"testing"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestANewPasswordLocksWhatTheOldOneUnlocked(t *testing.T) {
	m := newMachine(t)
	backend := m.NewNode(testrig.NodeState{Password: password})
	m.claim()
	byPassword, byPassphrase := m.Owner(), m.Owner()
	try(t, byPassword, wire.NodePassword, password, "", false)
	try(t, byPassphrase, wire.Passphrase, passphrase, "", false)
	try(t, byPassphrase, wire.NodePassword, password, "", false) // As the System screen asks for it.
	_, err := client.Perform[wire.Changed](t.Context(), byPassword, "allow", "15")
	must(t, err)
	shown := watch(t, byPassword)

	backend.Change(func(s *testrig.NodeState) { s.Down = true })
	asked := backend.Calls("system.get-hostname")
	await(t, "the backend has been asked twice", func() bool { return backend.Calls("system.get-hostname") > asked+1 })
	if state(t, byPassword).Locked {
		t.Fatal("a backend that is down locked the screen")
	}

	backend.Change(func(s *testrig.NodeState) { s.Down = false })
	backend.ChangePassword("a new one")
	shown.await(t, "the lock", isLocked)
	if state(t, byPassphrase).Locked {
		t.Error("the screen that the passphrase unlocked is locked")
	}
	system, err := client.Perform[wire.System](t.Context(), byPassphrase, "status")
	if err != nil || system.AllowedUntil != nil {
		t.Errorf("sessions may change the system until %v (%v)", system.AllowedUntil, err)
	}
	try(t, byPassword, wire.NodePassword, "a new one", "", false)
}
