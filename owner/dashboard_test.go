package owner_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestTheDashboardPasswordUnlocksAndLockingSignsOut(t *testing.T) {
	m := newMachine(t)
	backend := m.NewNode(testrig.NodeState{Password: password})
	o := m.Owner()
	try(t, o, wire.NodePassword, "a wrong guess", wire.Denied, true)
	m.wantFailures(1)
	lock := try(t, o, wire.NodePassword, password, "", false)
	if lock.Node != wire.NodeReady || backend.Sessions() != 1 {
		t.Fatalf("node %q with %d sessions, want ready with 1", lock.Node, backend.Sessions())
	}
	must(t, o.Lock(t.Context()))
	await(t, "Lock has signed out", func() bool { return backend.Sessions() == 0 })
	try(t, o, wire.NodePassword, password, "", false)
	o.Close()
	await(t, "Close has signed out", func() bool { return backend.Sessions() == 0 })
}

func TestTheSecondFactorIsDue(t *testing.T) {
	m := newMachine(t)
	backend := m.NewNode(testrig.NodeState{Password: password, TOTP: "492817", BackupCodes: []string{"k7qm-2xwd"}})
	o := m.Owner()
	if !try(t, o, wire.NodePassword, password, "", true).NeedsCode {
		t.Fatal("no code is due after the password")
	}
	try(t, m.Owner(), wire.NodeCode, "492817", wire.Conflict, true)
	if !try(t, o, wire.NodeCode, "000000", wire.Denied, true).NeedsCode {
		t.Fatal("one wrong code ended the sign-in")
	}
	try(t, o, wire.NodePassword, password, "", true)
	m.wantFailures(1)
	if try(t, o, wire.NodeCode, "492 817", "", false).NeedsCode {
		t.Fatal("a code is still due")
	}

	must(t, o.Lock(t.Context()))
	try(t, o, wire.NodePassword, password, "", true)
	try(t, o, wire.NodeCode, "k7qm-2xwd", "", false)
	must(t, o.Lock(t.Context()))
	try(t, o, wire.NodePassword, password, "", true)
	try(t, o, wire.NodeCode, "k7qm-2xwd", wire.Denied, true)
	must(t, o.Lock(t.Context()))
	try(t, o, wire.NodeCode, "492817", wire.Conflict, true)

	try(t, o, wire.NodePassword, password, "", true)
	backend.ExpireSessions()
	if try(t, o, wire.NodeCode, "492817", wire.Denied, true).NeedsCode {
		t.Fatal("a code is due for a sign-in that the node has forgotten")
	}
}

func TestThePassphraseServesWhileTheBackendIsDown(t *testing.T) {
	m := newMachine(t)
	backend := m.NewNode(testrig.NodeState{Password: password})
	m.claim()
	o := m.Owner()
	shown := watch(t, o)
	shown.await(t, "the node ready", func(lock wire.Lock) bool { return lock.Node == wire.NodeReady })
	backend.Change(func(s *testrig.NodeState) { s.Down = true })
	shown.await(t, "the node down", func(lock wire.Lock) bool { return lock.Node == wire.NodeDown })
	try(t, o, wire.NodePassword, password, wire.Unavailable, true)
	m.wantFailures(0)
	try(t, o, wire.Passphrase, passphrase, "", false)
}

func TestANodeWithoutAPasswordIsNotAsked(t *testing.T) {
	m := newMachine(t)
	backend := m.NewNode(testrig.NodeState{})
	lock := try(t, m.Owner(), wire.NodePassword, "a default", wire.Conflict, true)
	if lock.Node != wire.NodeAbsent || backend.Calls("auth.login") != 0 {
		t.Errorf("node %q after %d logins, want absent after none", lock.Node, backend.Calls("auth.login"))
	}
}

func TestTheNodesOwnLimitLeavesThePassphrase(t *testing.T) {
	m := newMachine(t)
	m.NewNode(testrig.NodeState{Password: password})
	m.claim()
	o := m.Owner()
	for range 5 {
		try(t, o, wire.NodePassword, "a wrong guess", wire.Denied, true)
		must(t, o.SetPassphrase(t.Context(), passphrase)) // Clears our count, but not the node's.
	}
	try(t, o, wire.NodePassword, password, wire.Limit, true)
	m.wantFailures(0)
	try(t, o, wire.Passphrase, passphrase, "", false)
}

func TestABadNodeURLIsExplained(t *testing.T) {
	m := newMachine(t)
	m.Setenv("ARCHY_NODE_URL", "yes")
	if output, code := m.run("", "status"); code != 2 || !strings.Contains(output, "ARCHY_NODE_URL") {
		t.Errorf("exit %d, %q; want 2 and the variable's name", code, output)
	}
}

func TestSecretsReachNoLogOrFile(t *testing.T) {
	m := newMachine(t)
	m.NewNode(testrig.NodeState{Password: password, TOTP: "000111", BackupCodes: []string{"k7qm-2xwd"}})
	var written bytes.Buffer
	service := m.Command("owner", "--ready-fd=3")
	service.Stdout, service.Stderr = &written, &written
	startAndAwait(t, service)
	m.claim()
	o := m.Owner()
	try(t, o, wire.Passphrase, "a wrong guess", wire.Denied, true)
	try(t, o, wire.NodePassword, password, "", true)
	try(t, o, wire.NodeCode, "k7qm-2xwd", "", false)
	must(t, errors.Join(service.Process.Signal(syscall.SIGTERM), service.Wait()))
	if !strings.Contains(written.String(), "unlocked by code") {
		t.Fatalf("the log holds %q, without the unlock", &written)
	}
	must(t, filepath.WalkDir(m.ArchyHome, func(path string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(path)
		written.Write(text)
		return err
	}))
	for _, secret := range []string{password, passphrase, "a wrong guess", "k7qm-2xwd"} {
		if strings.Contains(written.String(), secret) {
			t.Errorf("%q was written down", secret)
		}
	}
}
