package owner_test

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/test/testrig"
)

// programVariable tells the test, run again in namespaces of its own, where archy is.
const programVariable = "ARCHY_TEST_PROGRAM"

const (
	sessionsUID = 7001 + iota
	kioskUID
	operatorUID
	strangerUID
)

// standInNode has a bus whose policy lets everyone through, so that only the service's own checks refuse.
var standInNode = map[string]string{
	"/run/passwd": "root:x:0:0::/:\narchy:x:7001:7001::/:\narchy-owner:x:7002:7002::/:\n" +
		"operator:x:7003:7003::/:\nstranger:x:7004:7004::/:\n",
	"/run/group": "root:x:0:\narchy-operators:x:7100:operator\n",
	accounts.BusPolicy: `<busconfig><listen>` + accounts.SystemBus + `</listen><policy context="default">
		<allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`,
}

func TestOnANodeOnlyTheOwnerOrAnAdministratorSetsThePassphrase(t *testing.T) {
	if os.Getenv(programVariable) == "" {
		runInNamespaces(t)
		return
	}
	startStandInNode(t)
	set := func(uid uint32) error {
		cmd := archyAs(uid, "owner", "set-passphrase")
		cmd.Stdin = strings.NewReader(passphrase)
		if output, err := cmd.CombinedOutput(); err != nil {
			return errors.New(string(output))
		}
		return nil
	}
	refusals := map[uint32]string{
		sessionsUID: "may not use",
		strangerUID: "may not use",
		kioskUID:    "sudo archy owner set-passphrase",
	}
	for uid, want := range refusals {
		if err := set(uid); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("set-passphrase as %d: %v; want %q", uid, err, want)
		}
	}
	for _, command := range []string{"status", "lock"} {
		if archyAs(sessionsUID, "owner", command).Run() == nil {
			t.Errorf("the sessions' account could run %s", command)
		}
	}
	must(t, errors.Join(set(0), set(operatorUID)))

	must(t, syscall.Setuid(kioskUID))
	o := client.NewOwner(client.Options{})
	wantKind(t, o.SetPassphrase(t.Context(), "a passer-by's own"), wire.Denied)
	shown := watch(t, o)
	try(t, o, wire.Passphrase, passphrase, "", false)
	must(t, o.SetPassphrase(t.Context(), "the owner's new one"))
	must(t, o.Lock(t.Context()))
	try(t, o, wire.Passphrase, passphrase, wire.Denied, true)
	try(t, o, wire.Passphrase, "the owner's new one", "", false)
	shown.await(t, "unlocked", isUnlocked)

	// This bus outlives the service, and the client's connection with it.
	status, err := o.Status(t.Context())
	must(t, err)
	kill(t, status.PID)
	await(t, "the outage is shown", func() bool {
		shown.mu.Lock()
		defer shown.mu.Unlock()
		return shown.outages > 0
	})
	startService(t, nil)
	shown.await(t, "locked", isLocked)
}

func runInNamespaces(t *testing.T) {
	t.Parallel()
	testrig.Need(t, "dbus-daemon")
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"ARCHY_NODE_URL=off",
		"STATE_DIRECTORY=/run/owner",
		programVariable + "=" + testrig.Build(t, "./cmd/archy"),
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:   syscall.CLONE_NEWPID | syscall.CLONE_NEWNET,
		Unshareflags: syscall.CLONE_NEWNS,
	}

	output, err := cmd.CombinedOutput()
	if errors.Is(err, syscall.EPERM) {
		t.Skip("only root can make accounts in a namespace")
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func startStandInNode(t *testing.T) {
	if os.Getpid() != 1 {
		t.Fatal("refusing to mount outside the test's namespaces")
	}
	program, err := os.ReadFile(os.Getenv(programVariable))
	must(t, err)
	must(t, syscall.Mount("proc", "/proc", "proc", 0, ""))
	syscall.Umask(0)
	for _, dir := range []string{"/run", "/usr/share"} {
		must(t, syscall.Mount("tmpfs", dir, "tmpfs", 0, ""))
	}
	must(t, os.WriteFile("/run/archy", program, 0o755))
	must(t, os.Mkdir("/run/dbus", 0o755))
	must(t, os.MkdirAll(filepath.Dir(accounts.BusPolicy), 0o755))
	for file, text := range standInNode {
		must(t, os.WriteFile(file, []byte(text), 0o644))
	}
	for _, name := range []string{"passwd", "group"} {
		must(t, syscall.Mount("/run/"+name, "/etc/"+name, "", syscall.MS_BIND, ""))
	}
	bus := exec.Command("dbus-daemon", "--nofork", "--print-address", "--config-file="+accounts.BusPolicy)
	address, err := bus.StdoutPipe()
	must(t, err)
	must(t, bus.Start())
	_, err = bufio.NewReader(address).ReadString('\n')
	must(t, err)
	startService(t, archyAs(kioskUID).SysProcAttr)
}

func startService(t *testing.T, as *syscall.SysProcAttr) {
	service := archyAs(0, "owner", "--ready-fd=3")
	service.SysProcAttr = as
	startAndAwait(t, service)
}

func archyAs(uid uint32, args ...string) *exec.Cmd {
	cmd := exec.Command("/run/archy", args...)
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
	return cmd
}
