package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/test/testrig"
)

func TestNewSessionTakesNamesAndFoldersAsTyped(t *testing.T) {
	const name, folder = `-n "it's" #(touch ran); $(touch ran)`, `-a b; #(touch ran) $(touch ran)'`
	d := newDesk(t)
	d.must(os.MkdirAll(d.path("Work/clients"), 0o700))
	d.open("--size", "390x844")
	d.Tap("New session")
	d.Type(name)
	d.Tap("Browse")
	d.Tap("clients")
	d.See("No folders in here")
	d.Tap("New folder")
	d.Type(folder + "\n")
	d.SeeNo("Folder name")
	d.Tap("Choose")
	d.Tap("Editor")
	d.Screenshot("form")
	d.Tap("Create")

	session := d.waitForSession(name, inState(wire.Running))
	panes, err := d.helper().Panes(t.Context(), session.ID)
	if want := d.path("Work/clients/" + folder); session.Workspace != want || len(panes) != 2 || err != nil {
		t.Errorf("got %+v with panes %v (%v), want two in %q", session, panes, err, want)
	}
	for _, dir := range []string{d.home.Dir, session.Workspace} {
		if _, err := os.Stat(dir + "/ran"); err == nil {
			t.Errorf("the text was run in %s", dir)
		}
	}
}

func TestRefusedFormKeepsWhatWasTyped(t *testing.T) {
	d := newDesk(t)
	d.open()
	d.Tap("New session")
	d.Type("draft\t")
	d.Key("ctrl+a")
	d.Type("~/later\n")
	d.See("does not exist")
	d.Screenshot("refused")
	d.must(os.Mkdir(d.path("later"), 0o700))
	d.Key("Return")
	if session := d.waitForSession("draft", inState(wire.Running)); session.Workspace != d.path("later") {
		t.Errorf("got %+v", session)
	}
}

func TestPickerPinsRenamesEndsAndForgets(t *testing.T) {
	d := newDesk(t)
	session := d.runScript("build", "touch artefact; exec sleep 1000")
	d.open("--screen", "sessions")
	d.See("% CPU")
	d.Tap("More actions")
	d.Tap("Pin")
	d.waitForSession("build", func(s wire.Session) bool { return s.Pinned })

	d.Tap("More actions")
	d.Tap("Rename…")
	d.Type("nightly\n")
	d.See("nightly")

	d.Tap("More actions")
	d.Tap("End session")
	d.See("Something is still running")
	d.Screenshot("question")
	d.Tap("Cancel")
	d.must(syscall.Kill(*session.PID, 0))
	d.Tap("More actions")
	d.Tap("End session")
	d.See("Something is still running")
	d.Tap("End session")
	d.waitForSession("nightly", inState(wire.Ended))
	if err := syscall.Kill(*session.PID, 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("its process is still there: %v", err)
	}

	d.See("New shell here")
	d.Tap("More actions")
	d.Tap("Forget session…")
	d.Tap("Forget")
	d.See("No sessions yet")
	d.waitForFile("Work/artefact", is(""))
}

func TestAfterARebootWorkspacesAreReopenedAndNothingIsRerun(t *testing.T) {
	d := newDesk(t)
	d.must(os.Mkdir(d.path("site"), 0o700))
	program := []string{"sh", "-c", "echo run >> ~/runs; exec sleep 1000"}
	d.create(wire.NewSession{Name: "site", Dir: d.path("site"), Program: program})
	d.waitForFile("runs", is("run\n"))
	d.home.KillAll()
	d.home.Setenv("ARCHY_BOOT_ID", "another-boot")
	d.client = nil
	d.must(os.Rename(d.path("site"), d.path("moved")))

	d.open()
	d.See("Interrupted")
	d.SeeNo("Resume")
	d.Tap("Find workspace")
	d.See("is missing")
	d.Tap("moved")
	d.See("~/moved")
	d.Tap("Choose")
	d.Read("$")
	d.Type("pwd > ~/where\n")
	d.waitForFile("where", is(d.path("moved")+"\n"))
	d.waitForFile("runs", is("run\n"))
	if _, err := os.Stat(d.path("site")); err == nil {
		t.Error("the missing workspace was made again")
	}
}

func TestToolbarSplitsSwitchesAndZoomsPanesAndSwitchesSessions(t *testing.T) {
	d := newDesk(t)
	other := d.create(wire.NewSession{Name: "other"})
	first := d.openSession("first")
	panesAre := func(count, active int) {
		t.Helper()
		testrig.Eventually(t, func() error {
			panes, err := d.helper().Panes(t.Context(), first.ID)
			if err == nil && (len(panes) != count || !panes[active].Active) {
				return fmt.Errorf("the panes are %+v", panes)
			}
			return err
		})
	}
	d.changePanes("Split right")
	panesAre(2, 1)
	d.changePanes("Split down")
	panesAre(3, 2)
	d.changePanes("Next pane")
	panesAre(3, 0)
	d.Screenshot("panes")
	d.changePanes("Zoom pane")
	panesAre(1, 0)

	d.Tap("Switch session")
	d.Tap("other  ·  bash")
	d.waitForSession("first", inState(wire.Detached))
	d.See("Connected")
	d.Type("echo $$ > ~/shell\n")
	d.waitForFile("shell", is(fmt.Sprintln(*other.PID)))
}

func TestRecordingIsOffUntilChosenAndThenShown(t *testing.T) {
	d := newDesk(t)
	d.openSession("work")
	d.Type("echo private-$((6*7))\n")
	d.Read("private-42")
	d.SeeNo("Recording")
	d.Tap("More")
	d.Tap("Record a transcript…")
	d.Tap("Record")
	d.See("Recording")
	d.Type("echo public-$((6*7))\n")

	file, err := filepath.Rel(d.home.Dir, d.sessions()[0].Recording)
	d.must(err)
	if text := d.waitForFile(file, containing("public-42")); strings.Contains(text, "private-42") {
		t.Errorf("the transcript has what came before it: %q", text)
	}
}

func TestUnreachableHelperIsExplainedAndCanBeRetried(t *testing.T) {
	d := newDesk(t)
	database := paths.Resolve(d.home.ArchyHome).Database()
	d.must(os.MkdirAll(filepath.Dir(database), 0o700))
	d.must(os.WriteFile(database, []byte(strings.Repeat("not a database", 100)), 0o600))
	d.open()
	d.See("The helper cannot be reached")
	d.See(database)
	d.Screenshot("unreachable")
	d.must(os.Remove(database))
	d.See(idleHome)
}

func TestUnknownSessionIsExplained(t *testing.T) {
	d := newDesk(t)
	d.open("--session", "nothing")
	d.See("The terminal could not open")
	d.See(`"nothing"`)
	d.Tap("All sessions")
	d.See("No sessions yet")
}
