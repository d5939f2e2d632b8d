package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestABackupIsSetUpFailsAndRestoresOnScreen(t *testing.T) {
	testrig.Need(t, "restic")
	d := newDesk(t)
	repo := filepath.Join(t.TempDir(), "backup")
	d.home.Write("Work/blog/post", "high tide")
	d.open("--size", "1440x900", "--screen", "backup")
	d.See("No backup yet")
	d.Tap("Set up")
	d.Tap("Folder, or sftp:USER@HOST:PATH")
	d.Type(repo + "\nopen sea\nopen sew\n")
	d.fits("backup-form", "The two passphrases differ")
	d.Tap("The same again")
	d.Key("BackSpace")
	d.Type("a\n")
	d.See("Last good backup just now")
	d.SeeNo("Set up the backup")

	d.must(os.Rename(repo, repo+"-unplugged"))
	d.Tap("Back up now")
	d.fits("backup", "is missing")
	d.Tap("Home")
	d.See("Needs you")
	d.must(os.Rename(repo+"-unplugged", repo))
	d.Tap("Open Backup")

	d.must(os.RemoveAll(d.path("Work/blog")))
	d.Tap("Restore")
	d.Tap("Open")
	d.fits("restore", "~/Work/blog/post")
	d.Tap("The whole home")
	d.Tap("~/Work/blog")
	d.See("~/Work/blog, as it was")
	d.Tap("Restore")
	d.See("Restored 1 file.")
	d.waitForFile("Work/blog/post", is("high tide"))
}

func TestAPausedSessionCarriesOnFromHome(t *testing.T) {
	d := newDesk(t)
	d.home.NewNode(testrig.NodeState{})
	disk := d.home.StartOnSmallDisk(d.home.Dir, 100<<20)
	d.open("--size", "1440x900")
	d.must(os.WriteFile(disk+"/filler", make([]byte, 94<<20), 0o600))
	const hog = "for n in $(seq 200); do sleep 0.1; head -c 100000 /dev/zero; done >hog; sleep 999"
	d.create(wire.NewSession{Name: "photo import", Dir: "~", Program: []string{"sh", "-c", hog}})
	d.fits("paused", "Paused “photo import”")
	d.Tap("Carry on")
	d.See("still nearly full")
	d.must(os.Remove(disk + "/filler"))
	d.Tap("Carry on")
	d.waitForSession("photo import", func(s wire.Session) bool { return !s.Paused })
	d.SeeNo("Needs you")
}

func TestDiagnoseShowsTheReportBeforeTheAgentGetsIt(t *testing.T) {
	d := newDesk(t)
	d.home.Write("agent.sh", `printf '%s' "$*" >~/prompt; echo working; sleep 999`)
	config := fmt.Sprintf("[layout]\nagent = ['sh', %q]\n", d.path("agent.sh"))
	d.home.Write(d.home.ArchyHome+"/config/config.toml", config)
	d.home.Write(d.home.ArchyHome+"/state/helper.log", "the tide table is locked\n")
	d.open("--size", "1440x900", "--screen", "help")
	d.Tap("Diagnose")
	d.fits("diagnose", "the tide table is locked")
	d.Tap("Ask the agent")
	d.waitForFile("prompt", endsWith("the tide table is locked"))
	d.Read("working")
}
