package sessions_test

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

func (r *rig) tmuxClient(id string) proc.ID {
	r.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(r.ask(id, "list-clients", "-F", "#{client_pid}")))
	r.ok(err)
	return r.process(pid)
}

func TestAnAttachmentWorksWithoutTheHelper(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s, v := r.shell()
		r.killHelper()
		r.ok(v.Resize(70, 20))
		v.Type("until [ $(tput cols) = 70 ]; do sleep 0.02; done; stty size\n")
		v.See("20 70")
		r.equal("state", r.get(s.ID).State, wire.Running)
		v.Close()
		r.reaches(s.ID, wire.Detached)
		r.untouched(s)
	})
}

func TestShiftedKeysThatArriveTogetherStayLetters(t *testing.T) {
	_, v := rigWith(t, testrig.NewerTmux(t)).shell()
	// A, B and C as this tmux asks a terminal to send them, in one read, as after any delay.
	v.Type("echo \x1b[27;2;65~\x1b[27;2;66~\x1b[27;2;67~-$((6*7))\r")
	v.See("ABC-42")
}

func TestDetachingIsToldFromALostConnection(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s, v := r.shell()
		v.Type("\x02d")
		r.closesAs(v, wire.DetachedByUser)
		if !strings.Contains(v.Text(), "ready$") {
			r.Errorf("the last screen was wiped:\n%s", v.Text())
		}
		v = r.attach(s.ID, false)
		v.See("ready$")
		r.kill(r.tmuxClient(s.ID))
		r.closesAs(v, wire.Lost)
		r.attach(s.ID, false).See("ready$")
	})
}

func TestAStalledClientCanBeTakenOver(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s, stalled := r.shell()
		r.tmuxClient(s.ID).Signal(unix.SIGSTOP)
		v := r.attach(s.ID, true)
		r.closesAs(stalled, wire.TakenOver)
		v.Type("echo $((6*7))\n")
		v.See("42")
	})
}

func TestAPlainTmuxClientCannotTypeOnceTakenOver(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s := r.run("echo listening; exec cat >~/typed")
		plain := exec.Command(r.tmux, "-S", r.scope(s.ID).Socket, "attach")
		plain.Env = r.home.Env()
		master, err := pty.Start(plain)
		r.ok(err)
		go func() { _ = plain.Wait() }()
		testrig.NewViewer(r, master).See("listening")
		_, err = r.client.Attach(r.Context(), s.ID, client.AttachOptions{})
		r.refused(err, wire.InUse)

		v := r.attach(s.ID, true)
		_, _ = master.WriteString("old\n")
		v.Type("new\n")
		r.becomes("typed", func() any { return read(r.path("typed")) }, "new\n")
	})
}

func TestOnlyOneOfSeveralSimultaneousAttachesWins(t *testing.T) {
	r := newRig(t)
	s := r.run("")
	var group sync.WaitGroup
	var mu sync.Mutex
	results := map[wire.Kind]int{}
	for range 3 {
		group.Go(func() {
			attachment, err := r.client.Attach(r.Context(), s.ID, client.AttachOptions{})
			if err == nil {
				r.Cleanup(func() { attachment.Close() })
			}
			mu.Lock()
			defer mu.Unlock()
			results[wire.KindOf(err)]++
		})
	}
	group.Wait()
	r.equal("results", results, map[wire.Kind]int{"": 1, wire.InUse: 2})
}

func TestTheSSHAgentFollowsTheLatestAttach(t *testing.T) {
	r := newRig(t)
	s := r.run("")
	for _, agent := range []string{r.path("first"), r.path("second")} {
		_, err := r.client.Attach(r.Context(), s.ID, client.AttachOptions{Takeover: true, SSHAgent: agent})
		r.ok(err)
		target, err := os.Readlink(r.process(*s.PID).Getenv("SSH_AUTH_SOCK"))
		r.ok(err)
		r.equal("agent", target, agent)
	}
}
