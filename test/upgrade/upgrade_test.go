package upgrade

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/madeup/fakelogs"
	"archipelago-terminal/internal/madeup/scripted"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

const passphrase = "café on the pier"

// machine is a home whose archy is first the released one, and is then replaced in place, as by a package.
type machine struct {
	*testrig.Home
	t       *testing.T
	current string // This version's archy.
}

func newMachine(t *testing.T) *machine {
	testrig.Slow(t)
	m := &machine{Home: testrig.NewHome(t), t: t}
	m.current = m.Program
	m.Program = filepath.Join(t.TempDir(), "archy")
	m.install(testrig.Released(t))
	m.PrependPath(filepath.Dir(m.Program))
	return m
}

func (m *machine) install(program string) {
	m.must(exec.Command("cp", "--remove-destination", program, m.Program).Run())
}

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) same(what string, got, want any) {
	m.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		m.t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// ask runs a command and picks from its JSON.
func (m *machine) ask(path string, args ...string) string {
	m.t.Helper()
	picked := gjson.Get(m.Archy(append([]string{"--json"}, args...)...), path)
	if !picked.Exists() {
		m.t.Fatalf("archy %q has no %s", args, path)
	}
	return picked.Get("@ugly").String()
}

func (m *machine) await(text string, args ...string) {
	m.t.Helper()
	testrig.Eventually(m.t, func() error {
		if output := m.Archy(args...); !strings.Contains(output, text) {
			return fmt.Errorf("archy %q does not print %q:\n%s", args, text, output)
		}
		return nil
	})
}

// records returns, by subject, what the product says of all that it has stored.
func (m *machine) records(runs ...string) map[string]string {
	records := map[string]string{
		"sessions": m.ask("#.{id,name,workspace,state,pinned,pid,exit_code,created_at}", "session", "list"),
		"history":  m.Archy("session", "capture", "build"),
		"usage":    m.ask("{totals,days.#.date,days.#.total}", "usage", "--range", "all"),
		"devices":  m.ask("devices.#.{id,name}", "web", "status"),
		"audit":    m.ask("#.{time,action,session}", "audit"),
	}
	for _, id := range runs {
		const fields = "{id,state,phase,charter.goal,attempts.#.outcome,checkpoints.#.digest}"
		records["run "+id] = m.ask(fields, "run", "show", id)
	}
	return records
}

func (m *machine) startSessions() {
	m.Archy("session", "new", "--name", "failed", "--", "sh", "-c", "exit 7")
	m.await("ended (7)", "session", "show", "failed")
	m.Archy("session", "new", "--name", "build", "--", "sh", "-c", "seq 500; read -r word; echo heard $word; exit 3")
	m.await("500", "session", "capture", "build")
	m.Archy("session", "pin", "build")
}

// useAgents writes logs, has them counted, and then deletes Claude Code's, which only the database now knows.
func (m *machine) useAgents() {
	logs := fakelogs.History{
		Codex: m.Dir + "/.codex", Claude: m.Dir + "/.claude", Workspaces: []string{"/work"},
		Conversations: 8, Days: 3, End: time.Now().Add(-time.Hour),
	}
	truth, err := logs.Write()
	m.must(err)
	m.same("tokens", m.ask("totals.total", "usage", "--range", "all"), fmt.Sprint(truth.Total))
	m.must(os.RemoveAll(logs.Claude))
}

// startRuns leaves one run landed, and one waiting for the owner's approval.
func (m *machine) startRuns() (landed, waiting string) {
	m.Write("play.sh", scripted.Agent)
	m.Write("player.sh", `sh ~/play.sh "$(printf %s "$1" | sed -n 's/^Your folder: //p')"`)
	agents := fmt.Sprintf("[[agent]]\nname = 'player'\ncommand = ['sh', '%s/player.sh']\n", m.Dir)
	m.Write(filepath.Join(m.ArchyHome, "config", "agents.toml"), agents)
	start := func(repository string, flags ...string) string {
		args := []string{"start", "--dir", repository, "--agent", "player", "--check", scripted.Check, "Show the tide"}
		return m.Run(append(args, flags...)...).ID
	}
	landed = start(m.Repository("first", scripted.Project))
	m.Settled(landed, wire.RunDone, "land", "Landed")
	waiting = start(m.Repository("second", scripted.Project), "--route", "delivery")
	m.Run("wait", waiting, "--timeout", "3m")
	return landed, waiting
}

func (m *machine) stop(pid int) {
	process, _ := proc.Read(pid)
	process.Signal(syscall.SIGTERM)
	m.must(process.Wait(m.t.Context()))
}

func TestWhatTheReleaseStoredAndLeftRunningIsWhole(t *testing.T) {
	m := newMachine(t)
	m.startSessions()
	m.useAgents()
	landed, waiting := m.startRuns()
	claim := m.Command("owner", "set-passphrase")
	claim.Stdin = strings.NewReader(passphrase + "\n")
	m.must(claim.Run())
	gateway := m.ServeWeb("127.0.0.1:0", "")
	token := gateway.Pair()
	before := m.records(landed, waiting)

	m.stop(gateway.Process.Process.Pid)
	m.install(m.current)
	gateway = m.ServeWeb(strings.TrimPrefix(gateway.Origin, "https://"), "") // A token belongs to one address.
	m.same("records", m.records(landed, waiting), before)

	status, _ := gateway.Call(token, "state", "")
	m.same("the paired device's answer", status, http.StatusOK)
	owner := m.Owner()
	_, err := owner.Unlock(t.Context(), wire.Passphrase, "another")
	m.same("a wrong passphrase", wire.KindOf(err), wire.Denied)
	lock, err := owner.Unlock(t.Context(), wire.Passphrase, passphrase)
	m.must(err)
	m.same("locked", lock.Locked, false)

	// The run's checkpoint can still be decided, and its evidence read.
	run := m.Run("show", waiting)
	m.same("the waiting run", run.State, wire.RunReview)
	m.Run("approve", waiting, run.Checkpoints[len(run.Checkpoints)-1].Digest)
	m.await("nextHighTide", "run", "diff", landed)

	// The session takes keys, and when it ends behaves as one that this version started.
	attachment, err := m.Client().Attach(t.Context(), "build", client.AttachOptions{})
	m.must(err)
	viewer := testrig.NewViewer(t, attachment)
	viewer.See("500")
	viewer.Type("tide\r")
	m.await("ended (3)", "session", "show", "build")
	m.await("heard tide", "session", "capture", "build")
}

func TestTheNextCommandReplacesTheServicesOfTheRelease(t *testing.T) {
	m := newMachine(t)
	m.startSessions()
	m.Write(m.ArchyHome+"/config/web.toml", "listen = '127.0.0.1:0'\n")
	m.Archy("web", "enable")
	services := []string{"helper", "owner", "web"}
	before := map[string]string{}
	for _, service := range services {
		before[service] = m.ask("pid", service, "status")
	}
	session := m.ask("pid", "session", "show", "build")

	m.install(m.current)
	m.Archy("agent", "asks") // The release's helper has no such method.
	for _, service := range services {
		var pid string
		testrig.Eventually(t, func() error {
			pid = m.ask("pid", service, "status")
			program, _ := os.Readlink("/proc/" + pid + "/exe")
			if pid == before[service] || program != m.Program {
				return fmt.Errorf("%s is process %s, which runs %q", service, pid, program)
			}
			return nil
		})
		m.same("the "+service+" at the next command", m.ask("pid", service, "status"), pid)
	}
	m.same("the session's process", m.ask("pid", "session", "show", "build"), session)
}
