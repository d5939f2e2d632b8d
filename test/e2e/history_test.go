package e2e

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/test/testrig"
)

// longOutput prints 10,000 lines, of which the first and the 9,900th have the marker's colour.
const longOutput = `m() { printf '` + markerSGR + `%s\033[m\n' "$1"; }; ` +
	`m 'needle oldest'; seq -f 'line %g' 2 9899; m 'needle newest'; seq -f 'line %g' 9901 10000; `

// withHistory runs a test on a script's output in the bare terminal, and in sessions attached only afterwards.
func withHistory(t *testing.T, script string, test func(*desk, inspect.Terminal)) {
	script += `touch ~/printed; ` + recordInput("")
	t.Run("bare", func(t *testing.T) {
		d := newDesk(t)
		d.openBare(script)
		test(d, d.Read("recording"))
	})
	withEachTmux(t, func(d *desk) {
		d.create(wire.NewSession{Name: "long", Program: []string{"bash", "-c", script}})
		d.waitForFile("printed", is(""))
		d.open("--session", "long")
		test(d, d.Read("recording"))
	})
}

func TestWheelKeysAndFingerScrollTheHistory(t *testing.T) {
	withHistory(t, longOutput, func(d *desk, screen inspect.Terminal) {
		middle := screen.Cell(20, screen.Grid.Y/2)
		backToLive := func(do func()) {
			d.waitForColour(screen.Cells, marker, true)
			d.See("Back to live")
			d.Screenshot("scrolled")
			do()
			d.waitForColour(screen.Cells, marker, false)
			d.SeeNo("Back to live")
		}
		// The marker is 101 rows above the last; each gesture goes back about 90.
		d.waitForColour(screen.Cells, marker, false)
		d.click(middle, 4, 30)
		backToLive(func() { d.Tap("Back to live") })

		for range 101 / (screen.Grid.Y - 1) {
			d.Key("shift+Prior")
		}
		backToLive(func() { d.Type("k") })

		for i := range 6 {
			d.Pan(screen.Cell(10+5*i, 2), screen.Cell(0, 15).Y-screen.Cell(0, 0).Y)
		}
		backToLive(func() { d.click(middle, 5, 32) })
		d.waitForFile("input", is("k"))
	})
}

func TestSearchCoversTheWholeHistory(t *testing.T) {
	withHistory(t, longOutput, func(d *desk, screen inspect.Terminal) {
		d.searchFromMenu(screen)
		d.Type("needle")
		d.See("2 of 2")
		d.waitForColour(screen.Cells, marker, true)
		d.Screenshot("search")
		d.Key("Return")
		d.See("1 of 2")
		d.click(screen.Cell(2, 0), 1, 3)
		d.copies("needle oldest")

		d.Tap("Search history")
		d.Key("ctrl+a")
		d.Type("line 99")
		d.See("110 of 110")
		d.Tap("Next match")
		d.See("1 of 110")
		d.Type("x")
		d.See("No matches")
		d.Key("Escape")
		d.Type("k")
		d.waitForFile("input", is("k"))
	})
}

func TestSelection(t *testing.T) {
	long := "start-" + strings.Repeat("0123456789", 25) + "-end"
	script := `seq 200; echo "say ` + long + ` twice"; echo 'alpha beta gamma'; `
	withHistory(t, script, func(d *desk, screen inspect.Terminal) {
		x, y := screen.Locate("beta")
		d.drag(screen.Cell(x+1, y), screen.Cell(2, y+1))
		d.copies("eta gamma\nrec")
		d.click(screen.Cell(5, y-2), 1, 2)
		d.copies(long)
		d.click(screen.Cell(40, y-2), 1, 3)
		d.copies("say " + long + " twice")

		// A finger selects by resting on a word.
		d.hold(screen.Cell(x+1, y))
		d.See("Paste")
		d.Tap("Copy")
		d.WaitForClipboard("beta")

		// Held above the top edge, a selection goes on into the history.
		d.Hover(screen.Cell(4, y))
		d.Run("xdotool", "mousedown", 1, "mousemove", screen.Cells.Min.X, screen.Cells.Min.Y-8)
		testrig.Eventually(d.t, func() error {
			d.Key("ctrl+shift+c")
			if !strings.Contains(d.Clipboard(), "\n140\n141\n") {
				return fmt.Errorf("the selection begins %.20q", d.Clipboard())
			}
			return nil
		})
		d.lift()
	})
}

func TestSelectionOutlastsOutputThatComesBeforeAScroll(t *testing.T) {
	script := `seq 100; echo 'alpha beta gamma'; ` +
		`(until [ -e ~/selected ]; do sleep 0.05; done; printf '\r\nlater') & `
	withHistory(t, script, func(d *desk, screen inspect.Terminal) {
		d.click(screen.Cell(screen.Locate("beta")), 1, 2)
		d.copies("beta")
		d.SetClipboard("something else")
		d.home.Write("selected", "")
		d.Read("later")

		d.click(screen.Cell(6, 2), 4, 2)
		d.See("Back to live")
		d.copies("beta")
	})
}

func TestSelectionStaysInsideItsPane(t *testing.T) {
	d := newDesk(t)
	d.openSession("split")
	d.Type("clear; echo left1; echo left2\n")
	d.Read("left2\n$")
	d.changePanes("Split right")
	d.Read("│$")
	d.Type("clear; echo right1; echo right2\n")
	screen := d.Read("│right2")

	d.drag(screen.Cell(0, 0), screen.Cell(screen.Grid.X-2, 1))
	d.copies("left1\nleft2")
	d.Screenshot("selection")
	// The press also gave that pane the keyboard.
	d.Type("echo typed-$((6*7))\n")
	if x, _ := d.Read("typed-42").Locate("typed-42"); x != 0 {
		t.Errorf("the keys went to the pane at column %d", x)
	}
}

func TestProgramGetsTheMouseUnlessShiftIsHeld(t *testing.T) {
	withHistory(t, `seq 100; printf '\033[?1002h\033[?1006h'; `, func(d *desk, screen inspect.Terminal) {
		d.drag(screen.Cell(4, 2), screen.Cell(6, 2))
		d.click(screen.Cell(6, 2), 4, 1)
		want := "\x1b[<0;5;3M\x1b[<32;6;3M\x1b[<32;7;3M\x1b[<0;7;3m\x1b[<64;7;3M"
		d.waitForFile("input", is(want))

		d.Run("xdotool", "keydown", "shift")
		d.click(screen.Cell(screen.Locate("recording")), 1, 2)
		d.click(screen.Cell(6, 2), 4, 2)
		d.Run("xdotool", "keyup", "shift")
		d.See("Back to live")
		d.copies("recording")
		d.Type("k")
		d.waitForFile("input", is(want+"k"))
	})
}

func TestAlternateScreenTakesTheWheelAndSearchSaysItHasNoHistory(t *testing.T) {
	withHistory(t, `echo earlier; seq 100; printf '\033[?1049h'; `, func(d *desk, screen inspect.Terminal) {
		d.click(screen.Cell(6, 2), 4, 1)
		d.waitForFile("input", is("\x1b[A\x1b[A\x1b[A"))
		d.searchFromMenu(screen)
		d.Type("earlier")
		d.See("1 of 1")
		d.See("This program keeps no history")
	})
}

// followLink clicks with Ctrl, and waits until text is shown.
func (d *desk) followLink(at image.Point, text string) {
	d.t.Helper()
	d.Run("xdotool", "keydown", "ctrl")
	d.click(at, 1, 1)
	d.Run("xdotool", "keyup", "ctrl")
	d.See(text)
}

const disguisedLink = `printf '\033]8;;https://real.example/page\033\\\\https://bank.example\033]8;;\033\\\\\n'; `

func TestLinkOpensOnlyAfterItsTargetIsShown(t *testing.T) {
	d := newDesk(t)
	d.must(os.WriteFile(d.path("xdg-open"), []byte("#!/bin/sh\necho \"$1\" >> ~/opened\n"), 0o700))
	d.home.Setenv("PATH", d.home.Dir+":"+filepath.Dir(testrig.NewerTmux(t))+":"+os.Getenv("PATH"))
	d.runScript("links", disguisedLink+"echo see http://plain.example/a.; "+recordInput(""))
	d.open("--session", "links")
	screen := d.Read("recording")

	d.click(screen.Cell(3, 0), 1, 1)
	d.followLink(screen.Cell(12, 1), "http://plain.example/a")
	d.Tap("Cancel")
	d.followLink(screen.Cell(3, 0), "https://real.example/page")
	d.Screenshot("link")
	d.Tap("Open")
	d.waitForFile("opened", is("https://real.example/page\n"))
}

func TestKioskShowsALinkAsAQRCode(t *testing.T) {
	d := newDesk(t)
	d.runScript("links", "echo https://plain.example/a; "+recordInput(""))
	d.openKiosk("--session", "links", "--size", "800x480")
	d.Type(passphrase + "\n")
	d.followLink(d.Read("recording").Cell(3, 0), "Scan to open")
	picture := filepath.Join(t.TempDir(), "screen.png")
	testrig.Eventually(t, func() error {
		d.SavePicture(picture)
		text, _ := d.Command("zbarimg", "--quiet", "--raw", "--nodbus", picture).Output()
		if string(text) != "https://plain.example/a\n" {
			return fmt.Errorf("the code reads %q", text)
		}
		return nil
	})
}

func (d *desk) searchFromMenu(screen inspect.Terminal) {
	d.click(screen.Cell(30, 5), 3, 1)
	d.waitForFocus("")
	d.Tap("Search")
}
