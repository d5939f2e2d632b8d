package reserve_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

const (
	diskSize = 400 << 20
	reserve  = diskSize / 20
	// hog writes about 5 MB a second to a file that it keeps open.
	hog = `while sleep 0.05; do head -c 262144 /dev/zero; done >>hog`
)

// node is a home on a small disk, which something else has filled to just above the reserve.
type node struct {
	*testrig.Home
	t      *testing.T
	client *client.Client
	disk   string
}

func newNode(t *testing.T) *node {
	t.Parallel()
	n := &node{Home: testrig.NewHome(t), t: t}
	n.NewNode(testrig.NodeState{})
	n.Repository("project", map[string]string{"file": "one"})
	n.disk = n.StartOnSmallDisk(n.Dir, diskSize)
	n.client = n.Client()
	n.must(os.WriteFile(n.disk+"/filler", make([]byte, diskSize-reserve-2<<20), 0o600))
	return n
}

func (n *node) must(err error) {
	n.t.Helper()
	if err != nil {
		n.t.Fatal(err)
	}
}

func (n *node) await(level wire.DiskLevel, paused int) (disk wire.Disk) {
	n.t.Helper()
	testrig.Eventually(n.t, func() (err error) {
		disk, err = n.client.Disk(n.t.Context())
		if err != nil || disk.Level != level || len(disk.Paused) != paused || disk.Message == "" {
			return fmt.Errorf("the disk is %+v (%w)", disk, err)
		}
		return nil
	})
	return disk
}

// awaitStopped waits until a session's script has been stopped.
func (n *node) awaitStopped() {
	n.t.Helper()
	testrig.Eventually(n.t, func() error {
		audit, err := n.client.Audit(n.t.Context(), 1)
		if err != nil || audit[0].Action != "pause" {
			return fmt.Errorf("the audit trail ends with %+v (%w)", audit, err)
		}
		return nil
	})
}

func (n *node) size(name string) int64 {
	info, err := os.Stat(n.disk + "/" + name)
	n.must(err)
	return info.Size()
}

func (n *node) open(name string) (wire.Session, *testrig.Viewer) {
	session, err := n.client.Create(n.t.Context(), wire.NewSession{Name: name, Dir: n.Dir})
	n.must(err)
	attachment, err := n.client.Attach(n.t.Context(), session.ID,
		client.AttachOptions{Cols: 100, Rows: 24, Term: "xterm-256color"})
	n.must(err)
	n.t.Cleanup(func() { attachment.Close() })
	viewer := testrig.NewViewer(n.t, attachment)
	viewer.See("$")
	return session, viewer
}

func TestAWriterIsPausedUntilTheOwnerHasMadeRoom(t *testing.T) {
	testrig.Slow(t)
	n := newNode(t)
	n.await(wire.DiskLow, 0)
	_, cleaner := n.open("cleaner")
	writer, screen := n.open("writer")
	// A shell that saw its job stop would run the next command.
	screen.Type("sh -c '" + hog + "'; touch too-soon\r")
	disk := n.await(wire.DiskInReserve, 1)
	n.awaitStopped()
	if disk.Paused[0].ID != writer.ID || *disk.Free == 0 {
		t.Errorf("the disk is %+v", disk)
	}
	screen.See("Paused: the disk is nearly full")
	size := n.size("hog")

	if list := n.Archy("session", "list"); !strings.Contains(list, "paused") {
		t.Errorf("the list is\n%s", list)
	}
	if welcome := n.Archy("welcome"); !strings.Contains(welcome, "Paused “writer”") {
		t.Errorf("a login is told\n%s", welcome)
	}
	if _, err := n.client.Capture(t.Context(), writer.ID); err == nil ||
		!strings.Contains(err.Error(), "archy disk resume") {
		t.Errorf("reading a paused session gave %v", err)
	}
	if err := n.client.ResumePaused(t.Context()); wire.KindOf(err) != wire.Conflict {
		t.Errorf("resuming with no room gave %v", err)
	}
	cleaner.Type("rm filler; echo clean$?\r")
	cleaner.See("clean0")
	n.await(wire.DiskFine, 1)
	if grown := n.size("hog"); grown != size {
		t.Errorf("while it was paused, its file grew from %d to %d", size, grown)
	}

	n.Archy("disk", "resume")
	testrig.Eventually(t, func() error {
		if n.size("hog") == size {
			return fmt.Errorf("the file stays at %d bytes", size)
		}
		return nil
	})
	if _, err := os.Stat(n.disk + "/too-soon"); err == nil {
		t.Error("the shell went on to its next command")
	}
	screen.Type("\x03echo still $((6*7))\r")
	screen.See("still 42")
}

func TestARunThatWritesIsPausedAndCanBeCancelled(t *testing.T) {
	testrig.Slow(t)
	n := newNode(t)
	n.Write(n.ArchyHome+"/config/agents.toml",
		fmt.Sprintf("[[agent]]\nname = 'hog'\ncommand = ['sh', '-c', 'cd; %s']\n", hog))
	run := n.Run("start", "--unconfined", "--dir", n.Dir+"/project", "--agent", "hog", "--check", "true",
		"Fill the disk")
	if disk := n.await(wire.DiskInReserve, 1); !strings.Contains(disk.Message, "Run "+run.ID) {
		t.Errorf("the owner is told %q", disk.Message)
	}
	n.awaitStopped()
	n.Run("cancel", run.ID)
	n.await(wire.DiskInReserve, 0)
}
