package web

import (
	"os"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestHomeTellsOfAFullDiskAndOfABackupThatFails(t *testing.T) {
	const (
		diskSize = 400 << 20
		reserve  = diskSize / 20
		hog      = `while sleep 0.05; do head -c 262144 /dev/zero; done >>hog`
	)
	var filler string
	p := newPhone(t, func(home *testrig.Home) {
		home.NewNode(testrig.NodeState{})
		home.Write(home.ArchyHome+"/state/backup/state.json", "not JSON")
		filler = home.StartOnSmallDisk(home.Dir, diskSize) + "/filler"
	})
	p.must(os.WriteFile(filler, make([]byte, diskSize-reserve-2<<20), 0o600))
	p.pair()
	p.See("no backup is being made")
	p.Await(`document.querySelector(".archy-page > [data-state=denied]").innerText`, "The disk has")
	p.Await("document.title", "(1) ")

	_, err := p.helper.Create(
		t.Context(),
		wire.NewSession{Name: "writer", Dir: "~", Program: []string{"sh", "-c", hog}},
	)
	p.must(err)
	p.inspect("troubles", "Paused “writer”")
	p.Await("document.title", "(2) ")

	p.must(os.Remove(filler))
	p.See("when the disk was nearly full")
	p.Tap("Carry on")
	p.SeeNo("Carry on")
	p.Await("document.title", "(1) ")
}
