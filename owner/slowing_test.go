package owner_test

import (
	"encoding/json"
	"net/netip"
	"os"
	"path/filepath"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

var browser = netip.MustParseAddr("192.0.2.7")

// restartAfter makes the service start afresh, with so many failures behind it.
func (m machine) restartAfter(failures int, last time.Time) {
	m.t.Helper()
	m.killService()
	state := m.saved()
	state["failures"] = map[string]any{"count": failures, "last": last}
	text, _ := json.Marshal(state)
	must(m.t, os.WriteFile(m.stateFile(), text, 0o600))
}

func TestFailuresAreSlowedAcrossRestarts(t *testing.T) {
	m := newMachine(t)
	m.claim()
	m.restartAfter(20, time.Now().Add(-time.Hour))
	if lock := try(t, m.Owner(), wire.Passphrase, "a wrong guess", wire.Denied, true); lock.RetryAt == nil {
		t.Fatal("no wait after 21 failures")
	}
	try(t, m.Owner(), wire.Passphrase, passphrase, wire.Limit, true)
	m.killService()
	try(t, m.Owner(), wire.Passphrase, passphrase, wire.Limit, true)
	m.wantFailures(21)

	m.claim()
	try(t, m.Owner(), wire.Passphrase, passphrase, "", false)
}

func TestTheNetworksFailuresAreKeptAndCountedApart(t *testing.T) {
	m := newMachine(t)
	m.claim()
	m.killService()
	saved := m.saved()
	saved["network_failures"] = map[string]any{"count": 20, "last": time.Now()}
	text, _ := json.Marshal(saved)
	must(t, os.WriteFile(m.stateFile(), text, 0o600))

	if lock := try(t, m.Owner(), wire.Passphrase, passphrase, "", false); lock.RetryAt != nil {
		t.Errorf("the screen must wait until %v", lock.RetryAt)
	}
	_, err := m.Owner().UnlockRemote(t.Context(), wire.Passphrase, passphrase, browser)
	wantKind(t, err, wire.Limit)
	m.claim()
	_, err = m.Owner().UnlockRemote(t.Context(), wire.Passphrase, "a wrong guess", browser)
	wantKind(t, err, wire.Denied)
	m.wantFailures(0)
}

func TestATryFromTheNetworkDoesNotKeepTheScreenBusy(t *testing.T) {
	m := newMachine(t)
	hold := make(chan struct{})
	node := m.NewNode(testrig.NodeState{Password: password, HoldLogins: hold})
	m.claim()
	gateway, done := m.Owner(), make(chan error, 1)
	go func() {
		_, err := gateway.UnlockRemote(t.Context(), wire.NodePassword, "a wrong guess", browser)
		done <- err
	}()
	await(t, "the backend has the try", func() bool { return node.Calls("auth.login") == 1 })
	try(t, m.Owner(), wire.Passphrase, passphrase, "", false)
	close(hold)
	if <-done == nil {
		t.Error("the screen's sign-in let the wrong guess in")
	}
}

func TestTheWaitEndsAndSuccessClearsIt(t *testing.T) {
	m := newMachine(t)
	m.claim()
	o := m.Owner()
	for range 3 {
		try(t, o, wire.Passphrase, "a wrong guess", wire.Denied, true)
	}
	m.wantFailures(3)
	await(t, "the wait is over", func() bool { return state(t, o).RetryAt == nil })
	try(t, o, wire.Passphrase, passphrase, "", false)
	m.wantFailures(0)
}

func TestAClockSetBackCostsOneDelay(t *testing.T) {
	m := newMachine(t)
	m.claim()
	m.restartAfter(3, time.Now().AddDate(10, 0, 0))
	o := m.Owner()
	await(t, "the wait is over", func() bool { return state(t, o).RetryAt == nil })
	try(t, o, wire.Passphrase, passphrase, "", false)
}

func TestADiskThatFailsStillLetsTheOwnerIn(t *testing.T) {
	m := newMachine(t)
	gone := filepath.Join(m.Dir, "unit-state")
	m.Setenv("STATE_DIRECTORY", gone)
	m.claim()
	must(t, os.RemoveAll(gone))
	o := m.Owner()
	wantKind(t, o.SetPassphrase(t.Context(), "one that is not saved"), wire.Storage)
	try(t, o, wire.Passphrase, "one that is not saved", wire.Denied, true)
	try(t, o, wire.Passphrase, passphrase, "", false)
}

// heldTry begins a sign-in with the right password, which the backend holds until release.
func heldTry(t *testing.T, m machine) (node *testrig.Node, release func() (wire.Lock, error)) {
	hold := make(chan struct{})
	node = m.NewNode(testrig.NodeState{Password: password, HoldLogins: hold})
	o, done := m.Owner(), make(chan error, 1)
	var lock wire.Lock
	go func() {
		var err error
		lock, err = o.Unlock(t.Context(), wire.NodePassword, password)
		done <- err
	}()
	await(t, "the backend has the try", func() bool { return node.Calls("auth.login") == 1 })
	return node, func() (wire.Lock, error) {
		close(hold)
		err := <-done
		return lock, err
	}
}

func TestTriesComeOneAtATime(t *testing.T) {
	m := newMachine(t)
	node, release := heldTry(t, m)
	try(t, m.Owner(), wire.NodePassword, "a wrong guess", wire.Busy, true)
	lock, err := release()
	logins := node.Calls("auth.login")
	if err != nil || lock.Locked || logins != 1 {
		t.Errorf("locked %v, %v, after %d logins; want only the first heard", lock.Locked, err, logins)
	}
}

func TestATryThatIsCutShortCounts(t *testing.T) {
	m := newMachine(t)
	node, release := heldTry(t, m)
	m.killService()
	lock, err := release()
	wantKind(t, err, wire.Unavailable)
	logins := node.Calls("auth.login")
	if !lock.Locked || logins != 1 {
		t.Errorf("locked %v after %d logins; want locked, and the try not repeated", lock.Locked, logins)
	}
	m.wantFailures(1)
}

func TestLockingOvertakesACheck(t *testing.T) {
	m := newMachine(t)
	node, release := heldTry(t, m)
	m.Archy("owner", "lock")
	lock, err := release()
	wantKind(t, err, wire.Conflict)
	if !lock.Locked {
		t.Error("the check unlocked a client that had been locked since")
	}
	await(t, "the node's session is over", func() bool { return node.Sessions() == 0 })
}
