package runs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

// deadlyGit kills the helper at each command that it has not yet been killed at, told apart by the ledger's length
// and the command's words. The command itself then runs, so each is seen to be both finished unheard and repeated.
const deadlyGit = `#!/bin/sh
read -r caller </proc/$PPID/comm
if [ -e ~/armed ] && [ "$caller" = archy ]; then
  step=$(echo "$ARCHY_HOME"/state/runs/*/attempts/* "$*" | sed 's/[0-9a-f]\{40\}//g' | cksum)
  mkdir ~/kills/"$step" 2>/dev/null && kill -9 $PPID
fi
exec %s "$@"
`

func TestKillingTheHelperAtEachStepRepeatsNoAttemptAndLeavesTrunkWhole(t *testing.T) {
	r := newRig(t)
	r.Write("../bin/git", fmt.Sprintf(deadlyGit, testrig.Need(t, "git")))
	r.Write("kills/.keep", "")
	r.PrependPath(filepath.Join(r.Dir, "../bin"))
	r.agent("a", `echo agent >>~/ran; play`)
	id := r.start("--agent", "a", "--draft", "--check", "echo check >>~/ran; test -e ~/failed || ! touch ~/failed")
	r.commit("theirs", "")
	before := r.trunk()
	r.Write("armed", "")
	r.Run("resume", id)

	// It is also killed as soon as each new event shows.
	client, run, kills := r.Client(), wire.Run{}, 0
	checked := before
	deadline := time.Now().Add(4 * time.Minute)
	for run.State.Open() && run.State != wire.RunHeld && time.Now().Before(deadline) {
		time.Sleep(10 * time.Millisecond)
		// The branch's file is read, since asking Git this often would take the processor from the run.
		tip := strings.TrimSpace(r.read(filepath.Join(r.repo, ".git/refs/heads/main")))
		if tip != checked && r.Git(r.repo, "rev-parse", tip+"~") != before {
			t.Fatalf("trunk is at %s", tip)
		}
		checked = tip

		now, err := client.Run(t.Context(), id)
		if err != nil || now.Revision == run.Revision {
			continue
		}
		run = now
		if status, err := client.Status(t.Context()); err == nil {
			_ = syscall.Kill(status.PID, syscall.SIGKILL) // Git may have got there first.
			kills++
		}
	}
	run = r.Settled(id, wire.RunDone, "land", "1 file changed")
	r.same(testrig.Outcomes(run), []string{
		"build a completed", "check failed", "build a completed", "check completed",
		"land completed",
	})
	r.same(strings.Fields(r.read("ran")), []string{"agent", "check", "agent", "check", "check"})
	r.same(r.Git(r.repo, "rev-parse", "main~"), before)
	r.same(r.Git(r.repo, "status", "--porcelain"), "")
	r.same(r.Git(r.repo, "fsck", "--no-dangling"), "")
	byGit, _ := os.ReadDir(r.Dir + "/kills")
	t.Logf("killed %d times at events, and %d at Git commands", kills, len(byGit)-1)
	if kills < 5 || len(byGit) < 30 {
		t.Error("that is too few")
	}
}

func TestAnAttemptOutlivesTheHelperAndIsStoppedForCertain(t *testing.T) {
	r := newRig(t)
	r.agent("a", `setsid nohup sh -c 'trap "" TERM HUP; echo $$ >~/child; sleep 1000' >/dev/null 2>&1 &
echo at work; sleep 1000`)
	r.agent("b", `printf %s "$prompt" >~/prompt; echo $$ >~/second; sleep 1000`)
	id := r.start("--agent", "a", "--agent", "b")
	alive := func(file string) bool {
		r.await(file, "\n")
		pid, _ := strconv.Atoi(strings.TrimSpace(r.read(file)))
		_, found := proc.Read(pid)
		return found
	}
	r.await("child", "\n")
	r.Archy("helper", "stop")
	session := r.Run("show", id).Attempts[0].Session
	testrig.Eventually(t, func() error {
		if screen := r.Archy("session", "capture", session); !strings.Contains(screen, "at work") || !alive("child") {
			return fmt.Errorf("the attempt shows %q", screen)
		}
		return nil
	})
	r.refuses(4, "still running", "retire", id)
	r.Run("handoff", id)
	r.await("prompt", "Attempt 1 ended as killed")
	r.same(alive("child"), false)
	r.same(alive("second"), true)

	r.KillAll()
	r.Setenv("ARCHY_BOOT_ID", "another")
	run := r.Settled(id, wire.RunHeld, "build", "nothing was rerun")
	r.same(testrig.Outcomes(run), []string{"build a killed", "build b lost"})
	r.same(r.Run("retire", id).State, wire.RunClosed)
	isTmux := func(p proc.Process) bool { return strings.HasPrefix(p.Name, "tmux") }
	r.same(slices.ContainsFunc(r.Processes(), isTmux), false)
}

func TestADamagedLedgerIsReportedAndLeftAndOthersGoOn(t *testing.T) {
	r := newRig(t)
	r.agent("a", "play")
	damaged, whole := r.start("--agent", "a", "--draft"), r.start("--agent", "a", "--draft", "--check", "true")
	r.KillAll()
	db := sqlx.MustOpen("sqlite", r.ArchyHome+"/state/archy.db")
	if _, err := db.Exec("DELETE FROM run_events"); err == nil {
		t.Error("events can be deleted")
	}
	db.MustExec("INSERT INTO run_events VALUES (?, 2, '{')", damaged)
	db.Close()
	r.refuses(1, "was left as it is", "resume", damaged)
	report := r.Archy("run", "diagnose", damaged)
	if !strings.Contains(report, "1 events read") || !strings.Contains(report, "event 2") {
		t.Errorf("the diagnosis is:\n%s", report)
	}
	r.Run("resume", whole)
	r.Settled(whole, wire.RunDone, "land", "Landed")
}
