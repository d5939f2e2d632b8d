package sessions_test

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
)

func TestASessionThatExitsWhileTheHelperIsAwayKeepsItsLastScreen(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s := r.run(`until [ -e ~/go ]; do sleep 0.05; done; printf '\033[31m'; seq 3000; printf 'port in use'; exit 1`)
		server := r.process(r.scope(s.ID).TmuxPID)
		r.killHelper()
		r.write(r.path("go"), "")
		r.ok(server.Wait(r.Context()))

		history := r.history(s.ID, "port in use")
		r.equal("text", history.Text(), numbers(978, 3000)+"port in use")
		page, err := r.client.StyledRows(r.Context(), s.ID, "", history.Scrolled, 100, 1)
		r.ok(err)
		r.equal("a red row", strings.HasPrefix(page, "\x1b[31m") && strings.Contains(page, "1078"), true)
		r.equal("has a last screen", r.get(s.ID).HasLastScreen, true)
		r.equal("files that hold it", r.holding("port in use"), []string(nil))
	})
}

func TestEndKeepsTheLastScreenUntilTheSessionIsReopenedOrForgotten(t *testing.T) {
	r := newRig(t)
	end := func(s wire.Session) {
		r.history(s.ID, "last words")
		r.ok(r.client.End(r.Context(), s.ID, "", true))
		r.history(s.ID, "last words")
	}
	reopened := r.run("echo last words; exec cat")
	end(reopened)
	_, err := r.client.Reopen(r.Context(), reopened.ID, "")
	r.ok(err)
	r.kill(r.process(r.scope(reopened.ID).TmuxPID))
	_, err = r.client.Capture(r.Context(), reopened.ID)
	r.refused(err, wire.Conflict)

	forgotten := r.run("echo last words; exec cat")
	end(forgotten)
	file := r.dirs.Memory() + "/screen-" + forgotten.ID
	r.equal("kept in memory", exists(file), true)
	r.ok(r.client.Forget(r.Context(), forgotten.ID))
	r.equal("kept after Forget", exists(file), false)
}

func TestAWatchedStartSeesAProgramThatWorksAWhileAndThenFails(t *testing.T) {
	r := newRig(t)
	loadThenFail := `i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done; exit 3`
	failed := r.create(wire.NewSession{Program: []string{"sh", "-c", loadThenFail}, Watch: true})
	r.equal("state and status", []any{failed.State, failed.ExitCode}, []any{wire.Ended, new(3)})
	started := r.create(wire.NewSession{Program: []string{"sleep", "1000"}, Watch: true})
	r.equal("state and command", []any{started.State, started.Command}, []any{wire.Detached, "sleep"})
}

func TestLastWordsAreKeptEvenIfTmuxHearsOfTheExitBeforeItReadsThem(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s := r.run(`until [ -e ~/go ]; do sleep 0.05; done; seq 2000; echo last words; exit 1`)
		program, server := r.process(*s.PID), r.process(r.scope(s.ID).TmuxPID)
		server.Signal(unix.SIGSTOP)
		r.write(r.path("go"), "")
		r.ok(program.Wait(r.Context()))
		server.Signal(unix.SIGCONT)
		r.reaches(s.ID, wire.Ended)
		text, err := r.client.Capture(r.Context(), s.ID)
		r.ok(err)
		r.equal("all of the text", text == numbers(1, 2000)+"last words", true)
	})
}

func TestAProgramThatFailsToStartBesideOthersStaysUntilItIsRead(t *testing.T) {
	r := newRig(t)
	r.write(r.dirs.ConfigFile(), "[layout]\neditor = ['sh', '-c', 'echo bad plugin; exit 2']\n")
	s := r.create(wire.NewSession{Layout: wire.LayoutEditor})
	v := r.attach(s.ID, false)
	v.See("bad plugin")
	v.See("status 2")
	v.Type("\r")
	r.becomes("panes", func() any { return r.ask(s.ID, "list-panes", "-F", "#{pane_id}") }, "%1\n")
}

func TestAProgramTakesCtrlCAndIsNotLeftStoppedByCtrlZ(t *testing.T) {
	r := newRig(t)
	s := r.create(wire.NewSession{Program: []string{"sed", "-u", "s/ebb/flood/"}})
	v := r.attach(s.ID, false)
	v.Type("ebb 1\r")
	v.See("flood 1")
	v.Type("\x1a")
	v.See("^Z")
	v.Type("ebb 2\r")
	v.See("flood 2")
	v.Type("\x03")
	r.equal("status", r.reaches(s.ID, wire.Ended).ExitCode, new(130))
}
