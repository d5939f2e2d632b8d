package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/test/testrig"
)

func TestSynchronizedOutputIsReleasedAfterATimeout(t *testing.T) {
	d := newDesk(t)
	d.openBare(`printf '\033[?2026h` + markerSGR + `held'; exec cat`)
	d.waitForColour(d.Read("held").Cells, marker, true)
}

func TestTerminalStaysVisibleUnderAMenuAndAfterBeingCovered(t *testing.T) {
	d := newDesk(t)
	d.openBare(`read; printf '` + markerSGR + `mark\033[m'; read; clear; exec cat`)
	d.Type("\n")
	screen := d.Read("mark")
	d.click(screen.Cell(40, 10), 3, 1)
	d.See("Paste")
	menu := d.Find("Paste")
	corner := image.Rectangle{Min: menu, Max: menu.Add(image.Pt(40, 20))}
	d.waitForColour(corner, color.RGBA{R: 0x16, G: 0x18, B: 0x1d}, true)
	d.waitForColour(screen.Cells, marker, true)
	d.Key("Escape")

	cover := d.Command("xterm", "-geometry", "40x10+0+0")
	testrig.Start(t, cover, syscall.SIGKILL)
	d.waitForColour(screen.Cells, marker, false)
	d.must(cover.Process.Kill())
	d.waitForColour(screen.Cells, marker, true)
	d.Type("\n")
	d.waitForColour(screen.Cells, marker, false)
}

func TestFynePaintsOnADisplayThatSharesNoMemory(t *testing.T) {
	d := newDesk(t)
	d.display = testrig.NewDisplay(t, 900, 600, "-extension", "MIT-SHM")
	d.home.Setenv("GALLIUM_NOOP", "0")
	d.openBare(`printf '` + markerSGR + `mark'; exec cat`)
	d.waitForColour(d.Read("mark").Cells, marker, true)
}

func TestResizeReachesTheProgram(t *testing.T) {
	d := newDesk(t)
	d.openSession("size")
	before := d.Read("$").Grid
	d.Resize(image.Pt(700, 500))
	grid := d.waitForGrid(func(grid image.Point) bool { return grid.X < before.X && grid.Y < before.Y })
	d.Type("while sleep 0.1; do stty size; done\n")
	d.Read(fmt.Sprintf("%d %d\n", grid.Y, grid.X))
}

func TestFontSizeIsRemembered(t *testing.T) {
	d := newDesk(t)
	d.openSession("font")
	usual := d.Read("$").Grid
	d.Key("ctrl+plus", "ctrl+plus")
	d.Tap("More")
	d.Tap("Larger text")
	d.waitForFontSize(16)
	d.Kill()

	d.open("--session", "font")
	d.waitForGrid(func(grid image.Point) bool { return grid.X < usual.X*9/10 })
	d.Key("ctrl+0")
	d.waitForGrid(func(grid image.Point) bool { return grid == usual })
}

func TestALateAnswerDoesNotUndoAFontSize(t *testing.T) {
	d := newDesk(t)
	d.slowTmux("list-panes", 0.5) // The list of sessions then comes long after the settings that were read with it.
	d.openSession("font")
	for range 8 {
		d.Key("ctrl+plus")
		time.Sleep(200 * time.Millisecond)
	}
	d.waitForFontSize(21)
}

func (d *desk) waitForFontSize(size float64) {
	d.t.Helper()
	testrig.Eventually(d.t, func() error {
		if settings, err := d.helper().Settings(d.t.Context()); settings.Appearance.FontSize != size {
			return fmt.Errorf("the settings are %+v (%w)", settings, err)
		}
		return nil
	})
}

func TestConfigFileOverridesThePalette(t *testing.T) {
	d := newDesk(t)
	file := paths.Resolve(d.home.ArchyHome).ConfigFile()
	d.must(os.MkdirAll(filepath.Dir(file), 0o700))
	d.must(os.WriteFile(file, []byte("\ufeff[palette]\r\nbackground = \"#0102fa\"\r\n"), 0o600))
	d.openSession("blue")
	d.waitForColour(d.Read("$").Cells, marker, true)
}

func TestTitleIsPlainText(t *testing.T) {
	d := newDesk(t)
	d.openBare(`printf '\033]2;<b>✳ $(x)</b>\a\033[21t'; ` + recordInput(""))
	d.Read("recording")
	d.Run("xdotool", "search", "--sync", "--name", `^<b>.*\$\(x\)</b>$`)
	d.Type("!")
	d.waitForFile("input", is("!")) // The title was not typed back.
}

func TestBareTerminalExitsWithItsProgram(t *testing.T) {
	d := newDesk(t)
	d.openBare(`read; exit 7`)
	d.Type("\n")
	_ = d.Process.Wait()
	if d.Process.ProcessState.ExitCode() != 7 {
		t.Errorf("it ended with %v", d.Process.ProcessState)
	}
	testrig.Eventually(t, func() error {
		if left := d.home.Processes(); len(left) > 0 {
			return fmt.Errorf("it left %v running", left)
		}
		return nil
	})
}

// TestEverydayPrograms also makes the pictures to look at after a change to painting.
func TestEverydayPrograms(t *testing.T) {
	t.Parallel()
	for _, scale := range []string{"1", "1.5"} {
		t.Run("scale "+scale, func(t *testing.T) {
			d := newDesk(t)
			d.home.Setenv("FYNE_SCALE", scale)
			d.create(wire.NewSession{Name: "tour", Dir: testrig.Root()})
			d.open("--session", "tour", "--size", "960x680")
			d.Read("$")
			testrig.Need(t, "nvim")
			testrig.Need(t, "htop")

			d.Type("cat terminal/paint/testdata/sampler.txt\n")
			d.Read("漢字")
			d.Screenshot("sampler")

			d.Type("clear; nvim --clean -n -R -c 'set nu tgc cul | colo slate' main.go; echo left-$?\n")
			d.Read("package main")
			d.Key("ctrl+w", "v", "G")
			d.Read("│")
			d.Screenshot("neovim")
			d.Type(":qa\n")
			d.Read("left-0") // Neovim swallows what is typed before it has gone.

			d.Type("htop\n")
			d.Read("F10Quit")
			d.Screenshot("htop")
			d.Key("F1")
			d.Read("Press any key to return")
			d.Key("Escape", "F10")
			d.Read("$ htop\n$")

			d.create(wire.NewSession{Name: "codex", Program: testrig.NewCodexTUI(t).Argv})
			d.Tap("Switch session")
			d.Key("Escape")
			d.Tap("Back, and keep it running")
			d.Tap("Session “codex”")
			d.Tap("Terminal")
			d.Read("OpenAI Codex")
			d.Screenshot("codex")
		})
	}
}

func TestEmojiTakeTheCellsThatTmuxGivesThem(t *testing.T) {
	withEachTmux(t, func(d *desk) {
		// tmux's cursor says where it believes the text to end; the marker shows where we put that end.
		script := `read; printf 'a❤️b👍🏽c🇩🇪d` + markerSGR + ` \033[m'; ` +
			`stty -echo -icanon; printf '\033[6n'; read -d R; echo ${REPLY##*;} > ~/column; sleep 1000`
		d.create(wire.NewSession{Name: "emoji", Program: []string{"bash", "-c", "echo armed; " + script}})
		d.open("--session", "emoji")
		screen := d.Read("armed")
		d.Type("\n")
		var column int
		_, err := fmt.Sscan(d.waitForFile("column", endsWith("\n")), &column)
		d.must(err)
		at := screen.Cell(column-2, 2)
		d.waitForColour(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))}, marker, true)
	})
}

// A fading caret would have Fyne measure the whole window 60 times a second.
func TestAFocusedFieldIsStill(t *testing.T) {
	d := newDesk(t)
	d.open()
	d.Tap("New session")
	d.See("Layout")
	whole := image.Rect(0, 0, 900, 600)
	testrig.Eventually(t, func() error {
		first := d.Pixels(whole)
		for range 12 {
			time.Sleep(100 * time.Millisecond)
			if !bytes.Equal(first.Pix, d.Pixels(whole).Pix) {
				return errors.New("the window keeps changing")
			}
		}
		return nil
	})
}
