package sessions_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

const (
	roundsPerTmux = 100
	bystanders    = 3 // Sessions that outlive a round, and so many deaths of the helper.
)

// scribe notes each time that it starts, leaves a detached child, and keeps all that is typed.
const scribe = `echo $$ >>"$0.started"; setsid sleep 1000 & exec cat >>"$0.typed"`

// tracked is what a session should be.
type tracked struct {
	wire.Session
	typed  string
	writer viewer
}

// storm kills the helper around and inside calls.
type storm struct {
	*rig
	random  *rand.Rand
	victim  string                   // The step of this round that the helper dies in.
	took    map[string]time.Duration // How long each step last took in peace.
	midCall map[string]int
	live    []*tracked
	made    map[string]wire.State // Every session so far, and whether it should be ended.
}

func TestNothingIsLostWhenTheHelperIsKilledAtRandom(t *testing.T) {
	testrig.Slow(t)
	onBothTmuxes(t, func(r *rig) {
		s := &storm{
			rig: r, random: rand.New(rand.NewPCG(2, uint64(len(r.Name())))),
			took: map[string]time.Duration{}, midCall: map[string]int{}, made: map[string]wire.State{},
		}
		steps := []string{"create", "attach", "takeover", "end"}
		for round := range roundsPerTmux {
			s.victim = steps[s.random.IntN(len(steps))]
			session := s.createOnce(fmt.Sprint("round-", round))
			s.step("attach", func() { session.writer = s.attach(session.ID, false) })
			s.typeLine(session)
			s.takeOver(s.live[s.random.IntN(len(s.live))])
			if len(s.live) > bystanders {
				s.endOnce(s.random.IntN(len(s.live)))
			}
			testrig.Eventually(r, s.agrees)
		}
		for s.victim = "end"; len(s.live) > 0; {
			s.endOnce(0)
		}
		testrig.Eventually(r, s.agrees)
		r.Logf("kills inside a call: %v", s.midCall)
		r.equal("steps that a kill landed in", len(s.midCall), len(steps))
		r.equal("the helper's log", read(r.dirs.Log()), "")
	})
}

// step runs a call. If it is the round's victim, the helper dies at a random point of it or just after.
func (s *storm) step(name string, call func()) {
	s.Helper()
	if name != s.victim {
		began := time.Now()
		call()
		s.took[name] = time.Since(began)
		return
	}
	helper := s.process(s.status().PID)
	delay := time.Duration(s.random.Float64() * float64(s.took[name]))
	timer := time.AfterFunc(delay, func() { helper.Signal(unix.SIGKILL) })
	call() // The client starts another helper, and repeats the request.
	if !timer.Stop() {
		s.midCall[name]++
	}
	s.kill(helper)
}

func (s *storm) createOnce(name string) *tracked {
	program := []string{"sh", "-c", scribe, name}
	request := wire.NewSession{RequestID: name, Name: name, Dir: s.home.Dir, Program: program}
	session := new(tracked)
	s.step("create", func() { session.Session = s.create(request) })
	s.equal("the session of a repeated request", s.create(request).ID, session.ID)
	s.live, s.made[session.ID] = append(s.live, session), wire.Running
	return session
}

func (s *storm) typeLine(session *tracked) {
	s.Helper()
	line := fmt.Sprintln("line", s.random.Int())
	session.writer.Type(line)
	session.typed += line
	received := func() any { return read(s.path(session.Name + ".typed")) }
	s.becomes("what "+session.Name+" received", received, session.typed)
}

func (s *storm) takeOver(session *tracked) {
	loser := session.writer
	if s.random.IntN(10) == 0 {
		_, err := s.client.Attach(s.Context(), session.ID, client.AttachOptions{})
		s.refused(err, wire.InUse)
	}
	s.step("takeover", func() { session.writer = s.attach(session.ID, true) })
	_, _ = loser.Write([]byte("from the old terminal\n"))
	s.closesAs(loser, wire.TakenOver)
	loser.Close()
	s.typeLine(session)
	s.equal("tmux's clients", strings.Count(s.ask(session.ID, "list-clients"), "\n"), 1)
}

func (s *storm) endOnce(i int) {
	session := s.live[i]
	end := func() { s.ok(s.client.End(s.Context(), session.ID, "end-"+session.Name, true)) }
	s.step("end", end)
	end()
	s.closesAs(session.writer, wire.SessionOver)
	session.writer.Close()
	s.equal("starts of "+session.Name, read(s.path(session.Name+".started")), fmt.Sprintln(*session.PID))
	s.equal("all that "+session.Name+" received", read(s.path(session.Name+".typed")), session.typed)
	s.live, s.made[session.ID] = slices.Delete(s.live, i, i+1), wire.Ended
}

// agrees compares the records, the scopes' folders and the process table with what should be.
func (s *storm) agrees() error {
	states, pids, wantPIDs := map[string]wire.State{}, map[string]int{}, map[string]int{}
	for _, session := range s.list() {
		states[session.ID] = session.State
		if session.PID != nil {
			pids[session.ID] = *session.PID
		}
	}
	for _, session := range s.live {
		wantPIDs[session.ID] = *session.PID
	}
	n := len(s.live)
	// One cat is the pane's tap, and the other is its program's.
	running := map[string]int{}
	wantRunning := map[string]int{"archy": 1 + 2*n, "dbus-daemon": 1, "tmux": 2 * n, "cat": 2 * n, "sleep": n}
	maps.DeleteFunc(wantRunning, func(_ string, count int) bool { return count == 0 })
	for _, p := range s.home.Processes() {
		name, _, _ := strings.Cut(p.Name, ":")
		// The account's ssh-agent and its keeper belong to no session.
		if !strings.Contains(strings.Join(p.Args(), " "), "ssh-agent.sock") {
			running[name]++
		}
	}
	folders, _ := os.ReadDir(s.dirs.Scopes())
	folders = slices.DeleteFunc(folders, func(entry os.DirEntry) bool { return !entry.IsDir() })
	got := []any{states, pids, running, len(folders)}
	want := []any{s.made, wantPIDs, wantRunning, n}
	return differs("states, pids, processes and scopes", got, want)
}
