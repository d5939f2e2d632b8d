package sessions_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/sshkey"
	"archipelago-terminal/test/testrig"
)

func (r *rig) agentLink(s wire.Session) string { return r.process(*s.PID).Getenv(sshkey.Variable) }

// agentHolds waits until a session's agent offers exactly one key.
func (r *rig) agentHolds(s wire.Session, key wire.SSHKey) {
	r.Helper()
	testrig.Eventually(r, func() error {
		list := exec.Command(testrig.Need(r, "ssh-add"), "-L")
		list.Env = []string{sshkey.Variable + "=" + r.agentLink(s)}
		output, _ := list.CombinedOutput()
		return differs("the agent's keys", strings.TrimSpace(string(output)), key.PublicKey)
	})
}

func TestSessionsShareOneSSHAgentThatOutlivesTheHelper(t *testing.T) {
	r := newRig(t)
	key, err := r.client.MakeSSHKey(r.Context())
	r.ok(err)
	first := r.run("")
	r.agentHolds(first, key)

	// From here on, only the agent that has the key already can offer it.
	r.ok(os.Remove(key.Path))
	r.ok(r.client.Stop(r.Context()))
	second := r.run("")
	r.ok(r.client.End(r.Context(), first.ID, "", true))
	r.agentHolds(second, key)

	// An SSH login brings its own agent, which goes with it.
	_, err = r.client.Attach(r.Context(), second.ID, client.AttachOptions{SSHAgent: r.path("forwarded")})
	r.ok(err)
	r.attach(second.ID, true)
	r.agentHolds(second, key)

	r.ok(r.client.End(r.Context(), second.ID, "", true))
	r.ok(r.client.Stop(r.Context()))
	testrig.Eventually(r, func() error { return differs("processes left", len(r.home.Processes()), 0) })
}

func TestTheSSHAgentEndsWithItsKeeper(t *testing.T) {
	r := newRig(t)
	link := r.agentLink(r.run(""))
	testrig.Eventually(r, func() error { return differs("listening", sshkey.Listening(link), true) })
	socket, err := os.Readlink(link)
	r.ok(err)
	for _, p := range r.home.Processes() {
		if p.Name == "sh" && strings.Contains(strings.Join(p.Args(), " "), socket) {
			p.Signal(unix.SIGKILL)
		}
	}
	testrig.Eventually(r, func() error { return differs("listening", sshkey.Listening(link), false) })

	// The next session to start, or to be attached, brings it back for all.
	testrig.Eventually(r, func() error {
		r.attach(r.list()[0].ID, true)
		return differs("listening", sshkey.Listening(link), true)
	})
}

func TestTheOwnersSSHAgentIsLeftAlone(t *testing.T) {
	r := newRig(t)
	folder, err := os.MkdirTemp("", "agent") // A test's own folder is too long for a socket.
	r.ok(err)
	defer os.RemoveAll(folder)
	own, err := net.Listen("unix", filepath.Join(folder, "socket"))
	r.ok(err)
	defer own.Close()
	r.home.Setenv(sshkey.Variable, own.Addr().String())
	r.client = r.home.Client()

	s := r.run("")
	r.attach(s.ID, false)
	target, err := os.Readlink(r.agentLink(s))
	r.ok(err)
	r.equal("the agent", target, own.Addr().String())
	ours, _ := filepath.Glob(r.dirs.Memory() + "/ssh-agent.*")
	r.equal("files of our agent", len(ours), 0)
}
