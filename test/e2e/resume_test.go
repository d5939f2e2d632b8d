package e2e

import (
	"errors"
	"fmt"
	"image/color"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func (d *desk) helperPID() int {
	d.t.Helper()
	status, err := d.helper().Status(d.t.Context())
	d.must(err)
	return status.PID
}

// processesWith returns the ids of the home's processes whose command line has a word.
func (d *desk) processesWith(word string) (pids []int) {
	for _, p := range d.home.Processes() {
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", p.PID))
		if slices.Contains(strings.Split(string(line), "\x00"), word) {
			pids = append(pids, p.PID)
		}
	}
	return pids
}

// counter is the pid and count that the counter last wrote.
func (d *desk) counter(above int) (pid string, count int) {
	d.t.Helper()
	d.waitForFile("counter", func(text string) bool {
		_, err := fmt.Sscan(text, &pid, &count)
		return err == nil && count > above
	})
	return pid, count
}

func TestWorkSurvivesTheDeathOfWindowAndHelper(t *testing.T) {
	withEachTmux(t, func(d *desk) {
		testrig.Need(d.t, "nano")
		d.open()
		d.See(idleHome)
		d.Key("Return")
		d.Read("$")
		d.Type("(while sleep 0.1; do echo $BASHPID $((++n)) > ~/counter; done) & nano notes.txt\n")
		d.Read("GNU nano")
		d.Type("words that were never saved")
		d.Read("words that were never saved")
		before, editor := d.sessions()[0], d.processesWith("notes.txt")
		counterPID, count := d.counter(0)

		helper := d.helperPID()
		d.Kill()
		d.must(syscall.Kill(helper, syscall.SIGKILL))
		d.counter(count + 3) // It counts on with nothing watching.

		d.open()
		d.Tap("Resume")
		d.Read("words that were never saved")
		after := d.sessions()
		if len(after) != 1 || *after[0].PID != *before.PID || d.helperPID() == helper {
			d.t.Errorf("before: %+v\nafter: %+v", before, after)
		}
		if pid, _ := d.counter(count + 6); pid != counterPID {
			d.t.Errorf("the counter was %s and is %s", counterPID, pid)
		}
		if now := d.processesWith("notes.txt"); len(editor) != 1 || !slices.Equal(now, editor) {
			d.t.Errorf("the editor was %v and is %v", editor, now)
		}
		if _, err := os.Stat(d.path("Work/notes.txt")); !errors.Is(err, os.ErrNotExist) {
			d.t.Errorf("the text was saved already: %v", err)
		}
		d.Key("ctrl+s")
		d.waitForFile("Work/notes.txt", is("words that were never saved\n"))
	})
}

func TestTypingOnHomeGivesOneShellAndLosesNoKey(t *testing.T) {
	d := newDesk(t)
	d.open()
	d.See(idleHome)
	d.Type("echo $$ > first\n")
	shell := d.waitForFile("Work/first", endsWith("\n"))
	d.Tap("Back, and keep it running")
	d.waitForSession("Work", func(s wire.Session) bool { return s.State == wire.Detached && !s.Busy })

	d.Type("echo $$ > second\n")
	d.waitForFile("Work/second", is(shell))
	if sessions := d.sessions(); len(sessions) != 1 || strconv.Itoa(*sessions[0].PID)+"\n" != shell {
		t.Errorf("the shell is %q, and the sessions are %+v", shell, sessions)
	}
}

func TestTheKeyThatResumesNeverReachesARunningProgram(t *testing.T) {
	d := newDesk(t)
	d.create(wire.NewSession{Name: "busy", Program: []string{"bash", "-c", recordInput("")}})
	d.waitForFile("input", is(""))
	d.open()
	d.See("Session “busy”")
	d.Type("q")
	d.Read("recording")
	d.Type("!")
	d.waitForFile("input", is("!"))
}

func TestSkippingHome(t *testing.T) {
	d := newDesk(t)
	d.open("--screen", "settings")
	d.Tap("Skip Home")
	testrig.Eventually(t, func() error {
		if settings, err := d.helper().Settings(t.Context()); !settings.SkipWelcome {
			return fmt.Errorf("it is not stored (%w)", err)
		}
		return nil
	})
	for range 2 {
		d.Kill()
		d.open()
		d.Read("$")
	}
	if sessions := d.sessions(); len(sessions) != 1 {
		t.Errorf("two launches made %+v", sessions)
	}
}

func TestTerminalWorksWhileTheHelperIsAway(t *testing.T) {
	d := newDesk(t)
	d.openSession("work")
	helper := d.helperPID()
	d.home.Archy("helper", "stop")
	d.Type("echo still-$((6*7))\n")
	d.Read("still-42")
	// The stopped one may still be on its way out.
	isNew := func(pid int) bool { return pid != helper }
	if pids := d.processesWith("--ready-fd=3"); slices.ContainsFunc(pids, isNew) {
		t.Errorf("helper %d was stopped, and %v are running", helper, pids)
	}
}

func TestClosedPTYKeepsTheScreenAndReattaches(t *testing.T) {
	withEachTmux(t, func(d *desk) {
		session := d.openSession("work")
		d.Type("printf '" + markerSGR + "kept\\033[m\\n'\n")
		screen := d.Read("kept\n$")
		d.waitForColour(screen.Cells, marker, true)

		// With the helper frozen, the window cannot get back in.
		helper := d.helperPID()
		d.must(syscall.Kill(helper, syscall.SIGSTOP))
		d.must(syscall.Kill(d.processesWith("attach-session")[0], syscall.SIGTERM))
		d.See("Reconnecting")
		d.waitForColour(screen.Cells, color.RGBA{R: 2, G: 4, B: 129}, true) // The marker, dimmed.
		d.Screenshot("reconnecting")
		d.Type("touch ~/replayed\n")

		d.must(syscall.Kill(helper, syscall.SIGKILL))
		d.SeeNo("Reconnecting")
		d.waitForColour(screen.Cells, marker, true)
		d.Type("echo $$ > ~/shell\n")
		d.waitForFile("shell", is(fmt.Sprintln(*session.PID)))
		if _, err := os.Stat(d.path("replayed")); err == nil {
			d.t.Error("keys pressed while disconnected were sent later")
		}
	})
}

func TestTakeoverIsSaidAndNeverUndoneUnasked(t *testing.T) {
	withEachTmux(t, func(d *desk) {
		d.openSession("work")
		d.Type("echo mine-$((6*7))\n")
		d.Read("mine-42")
		other, err := d.helper().Attach(d.t.Context(), "work", client.AttachOptions{Takeover: true})
		d.must(err)
		otherClosed := make(chan struct{})
		go func() {
			_, _ = io.Copy(io.Discard, other)
			close(otherClosed)
		}()
		d.See("Taken over")
		d.Read("mine-42")
		d.Screenshot("taken")
		d.Type("a b\n")
		_, err = other.Write([]byte("echo theirs > ~/who\r"))
		d.must(err)
		d.waitForFile("who", is("theirs\n"))

		d.Tap("Take it back")
		<-otherClosed
		d.See("Connected")
		d.Type("echo ours > ~/who\n")
		d.waitForFile("who", is("ours\n"))
	})
}

func TestKeysAreKeptOnceTheWindowSaysConnected(t *testing.T) {
	d := newDesk(t)
	d.slowTmux("attach-session", 2)
	d.openSession("work")
	other, err := d.helper().Attach(t.Context(), "work", client.AttachOptions{Takeover: true})
	d.must(err)
	defer other.Close()
	d.Tap("Take it back")
	d.See("Connected")
	d.Type("echo whole > ~/typed\n")
	d.waitForFile("typed", is("whole\n"))
}

func TestExitedShellShowsItsStatusAndOffersAnother(t *testing.T) {
	d := newDesk(t)
	first := d.openSession("work")
	d.Type("exit 3\n")
	d.See("Exited with status 3")
	d.Screenshot("ended")
	d.Tap("New shell here")
	again := d.waitForSession("work", inState(wire.Running))
	if *again.PID == *first.PID || again.Workspace != first.Workspace {
		t.Errorf("first %+v, then %+v", first, again)
	}
}
