package sessions_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/test/testrig"
)

func TestSessionsAreFoundAgainWithoutTheDatabase(t *testing.T) {
	r := newRig(t)
	s := r.run("")
	r.ok(r.client.Rename(r.Context(), s.ID, "blog"))
	r.killHelper()
	files, _ := filepath.Glob(r.dirs.Database() + "*")
	for _, file := range files {
		r.ok(os.Remove(file))
	}
	r.untouched(s)
	found := r.get("blog")
	got := []any{found.ID, found.Workspace, found.CreatedAt}
	r.equal("id, workspace and creation", got, []any{s.ID, s.Workspace, s.CreatedAt})
}

func TestAHalfMadeSessionThatStartedIsKept(t *testing.T) {
	r := newRig(t)
	s := r.run("")
	r.killHelper()
	r.database().MustExec("UPDATE sessions SET state = 'interrupted', pending = 'create', scope_pid = 0, tmux_pid = 0")
	r.untouched(s)
	r.equal("sessions", len(r.list()), 1)
}

func TestAHalfMadeSessionThatNeverStartedIsMadeByTheRetry(t *testing.T) {
	r := newRig(t)
	request := wire.NewSession{RequestID: "once"}
	folder := r.process(r.scope(r.create(request).ID).PID).Getenv("ARCHY_SCOPE")
	r.home.KillAll()
	r.ok(os.Rename(filepath.Join(folder, "manifest.json"), filepath.Join(folder, "request.json")))
	r.database().MustExec("UPDATE sessions SET state = 'interrupted', pending = 'create', scope_pid = 0, tmux_pid = 0")

	r.equal("sessions and folder", []any{len(r.list()), exists(folder)}, []any{0, false})
	r.equal("state", r.create(request).State, wire.Detached)
}

func TestAHalfEndedSessionIsFinished(t *testing.T) {
	r := newRig(t)
	s := r.run("exec sleep 1000")
	program := r.process(*s.PID)
	r.killHelper()
	r.database().MustExec("UPDATE sessions SET pending = 'end'")
	r.equal("state and alive", []any{r.get(s.ID).State, program.Alive()}, []any{wire.Ended, false})
}

func TestADeletedSocketIsRestored(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s := r.run("echo still here; exec cat")
		for _, lost := range []string{r.scope(s.ID).Socket, r.dirs.Scopes()} {
			r.ok(os.RemoveAll(lost))
			r.untouched(s)
			r.attach(s.ID, true).See("still here")
		}
	})
}

func TestAMovedFolderIsNotMadeAgainInItsOldPlace(t *testing.T) {
	r := newRig(t)
	s := r.run("echo still here; exec cat")
	scopes := r.dirs.Scopes()
	folder := proc.ID{PID: r.scope(s.ID).PID}.Folder()
	if folder == "" {
		t.Fatal("the supervisor has no folder")
	}
	r.ok(os.Rename(scopes, scopes+".moved"))
	_, _ = r.client.Capture(t.Context(), s.ID) // Any use of the session looks for its socket.
	if _, err := os.Stat(folder); err == nil {
		t.Fatalf("%s was made again", folder)
	}
}

func TestSessionsOutliveTheWholeRuntimeFolder(t *testing.T) {
	r := newRig(t)
	s := r.run("echo still here; exec cat")
	r.ok(os.RemoveAll(r.dirs.Runtime))
	r.client = r.home.Client()
	r.untouched(s)
	r.attach(s.ID, false).See("still here")
}

func TestAReusedPidIsNeitherTrustedNorKilled(t *testing.T) {
	r := newRig(t)
	s := r.run("")
	r.home.KillAll()
	cmd := exec.Command("sleep", "1000")
	testrig.Start(t, cmd, syscall.SIGKILL)
	stranger := r.process(cmd.Process.Pid)
	const reusePID = "UPDATE sessions SET scope_pid = ?1, tmux_pid = ?1, scope_start = ?2, tmux_start = ?2"
	r.database().MustExec(reusePID, stranger.PID, stranger.Start-1)
	r.equal("state and alive", []any{r.get(s.ID).State, stranger.Alive()}, []any{wire.Interrupted, true})
}

func TestAKilledServerInterruptsItsSession(t *testing.T) {
	r := newRig(t)
	s := r.run("trap '' HUP; echo $$ >~/pid; exec sleep 1000")
	program, v := r.processIn("pid"), r.attach(s.ID, false)
	r.kill(r.process(r.scope(s.ID).TmuxPID))
	r.closesAs(v, wire.SessionOver)
	r.equal("state and alive", []any{r.get(s.ID).State, program.Alive()}, []any{wire.Interrupted, false})
}

func TestASessionOutlivesItsSupervisor(t *testing.T) {
	r := newRig(t)
	s := r.run("setsid sleep 1000 & echo $! >~/pid; exec cat")
	child := r.processIn("pid")
	r.kill(r.process(r.scope(s.ID).PID))
	r.untouched(s)
	r.ok(r.client.End(r.Context(), s.ID, "", true))
	r.equal("alive", child.Alive(), false)
}

func TestAnExitIsRecordedWithItsStatus(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		for script, want := range map[string]int{"exit 0": 0, "exit 7": 7, "sleep 0.1; exit 8": 8, "kill -9 $$": 137} {
			r.equal("status of "+script, r.reaches(r.run(script).ID, wire.Ended).ExitCode, &want)
		}
	})
}

func TestAnExitIsRecordedWhileTheHelperIsAway(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s, v := r.shell()
		r.killHelper()
		v.Type("exit 3\n")
		r.closesAs(v, wire.SessionOver)
		r.equal("status", r.reaches(s.ID, wire.Ended).ExitCode, new(3))
	})
}

func TestAPaneThatTmuxMissedTheExitOfStillCloses(t *testing.T) {
	r := newRig(t)
	s, v := r.shell()
	r.killHelper()
	// Closing its terminal just before it exits sends the signal while tmux 3.3 is not listening.
	v.Type("for n in 1 2 3 4 5 6; do " +
		"tmux split-window -d sh -c 'trap \"\" HUP; sleep 0.05; exec <&- >&- 2>&-; sleep 0.001'; " +
		"while [ $(tmux display -p '#{window_panes}') = 2 ]; do sleep 0.02; done; done; exit 3\n")
	r.closesAs(v, wire.SessionOver)
	r.equal("status", r.get(s.ID).ExitCode, new(3))
}

func TestRecordsSayWhoseTheyAre(t *testing.T) {
	r := newRig(t)
	r.run("")
	var complete int
	const query = "SELECT count(*) FROM sessions " +
		"WHERE schema_version = ? AND owner != '' AND node != '' AND boot_id || char(10) = ?"
	r.ok(r.database().Get(&complete, query, store.SchemaVersion, read("/proc/sys/kernel/random/boot_id")))
	r.equal("complete records", complete, 1)
}
