package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

func (d *desk) waitForPanes(wanted func([]wire.Pane) bool) (panes []wire.Pane) {
	d.t.Helper()
	testrig.Eventually(d.t, func() (err error) {
		panes, err = d.helper().Panes(d.t.Context(), "work")
		if err == nil && !wanted(panes) {
			return fmt.Errorf("the panes are %+v", panes)
		}
		return err
	})
	return panes
}

func TestAFingerDragsADividerSeesTheZoomAndClosesAPane(t *testing.T) {
	d := newDesk(t)
	session := d.openSession("work")
	d.changePanes("Split right")
	d.Read("│$")
	d.Type("echo $$ > ~/second; sleep 1000\n")
	second, err := strconv.Atoi(strings.TrimSpace(d.waitForFile("second", endsWith("\n"))))
	d.must(err)

	// The window must also learn of a zoom that tmux's own keys have made.
	d.Key("ctrl+b", "z")
	d.See("Zoomed")
	d.Tap("Show all panes")
	d.SeeNo("Zoomed")

	screen := d.Read("│")
	width := d.waitForPanes(func(panes []wire.Pane) bool { return len(panes) == 2 })[0].Cols
	d.Touch(screen.Cell(width+1, 9), screen.Cell(width-5, 9), screen.Cell(width-19, 10))
	d.waitForPanes(func(panes []wire.Pane) bool { return panes[0].Cols == width-20 && panes[1].Active })

	d.changePanes("Close pane")
	d.See("Close this pane?")
	d.Tap("Close pane")
	d.waitForPanes(func(panes []wire.Pane) bool { return len(panes) == 1 })
	testrig.Eventually(t, func() error {
		if _, alive := proc.Read(second); alive {
			return fmt.Errorf("the pane's shell %d is still running", second)
		}
		return nil
	})

	d.changePanes("Close pane")
	d.See("This is the only pane")
	d.Type("echo $$ > ~/first\n")
	d.waitForFile("first", is(fmt.Sprintln(*session.PID)))
}

func TestCopyKeepsThePlaceInTheHistory(t *testing.T) {
	d := newDesk(t)
	d.openBare(`yes harbour | head -200; ` + recordInput(""))
	screen := d.Read("recording")
	d.Pan(screen.Cell(30, 2), 200)
	d.See("Back to live")
	d.hold(screen.Cell(3, 12))
	d.Tap("Copy")
	d.WaitForClipboard("harbour")
	d.SeeNo("Paste")
	d.Find("Back to live")
}
