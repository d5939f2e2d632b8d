package e2e

import (
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
)

const bracketedPaste = `\033[?2004h`

func megabyte() string {
	var text strings.Builder
	for i := 0; text.Len() < 1<<20; i++ {
		fmt.Fprintf(&text, "line %d of a long paste, with ü and 漢\n", i)
	}
	return text.String()
}

func bracketed(text string) string {
	return "\x1b[200~" + strings.ReplaceAll(text, "\n", "\r") + "\x1b[201~"
}

// stalledReader takes no input until the file "go" exists.
const stalledReader = `stty raw -echo; printf '` + bracketedPaste + `stalled'; ` +
	`until [ -e ~/go ]; do sleep 0.05; done; exec cat > ~/input`

func (d *desk) pasteMegabyteIntoStalledReader() {
	text := megabyte()
	before := d.Read("stalled").Grid
	d.SetClipboard(text)
	d.Key("ctrl+shift+v")

	// The paste cannot finish, and the window must still take keys and lay itself out.
	d.Key("ctrl+plus")
	d.waitForGrid(func(grid image.Point) bool { return grid.Y < before.Y })

	d.must(os.WriteFile(d.path("go"), nil, 0o600))
	d.waitForFile("input", is(bracketed(text)))
}

func TestMegabytePasteArrivesWhole(t *testing.T) {
	d := newDesk(t)
	d.openBare(stalledReader)
	d.pasteMegabyteIntoStalledReader()
}

func TestMegabytePasteArrivesWholeInASession(t *testing.T) {
	withEachTmux(t, func(d *desk) {
		d.create(wire.NewSession{Name: "paste", Program: []string{"bash", "-c", stalledReader}})
		d.open("--session", "paste")
		d.pasteMegabyteIntoStalledReader()
	})
}

func TestPasteCannotCloseItsBracket(t *testing.T) {
	d := newDesk(t)
	d.openBare(recordInput(bracketedPaste))
	d.Read("recording")
	d.SetClipboard("safe\x1b[201~\nrm -rf x\n")
	d.Key("shift+Insert")
	if got := d.waitForFile("input", endsWith("x\r\x1b[201~")); strings.Count(got, "\x1b") != 2 {
		t.Errorf("the program received %q", got)
	}
}

func TestUnbracketedLinesAskFirst(t *testing.T) {
	d := newDesk(t)
	d.openBare(recordInput(""))
	d.Read("recording")
	d.SetClipboard("one\ntwo\n")

	d.Key("ctrl+shift+v")
	d.See("Paste 2 lines?")
	d.Screenshot("question")
	d.Key("Return") // The keyboard starts on Cancel.
	d.waitForFocus("terminal")
	d.Type("!")
	d.Key("ctrl+shift+v")
	d.Tap("Paste")
	d.waitForFile("input", is("!one\rtwo\r"))
}

func TestProgramWritesTheClipboardOnlyWithConsentAndNeverReadsIt(t *testing.T) {
	// The script asks to read, asks to write "taken", and records any answer.
	script := `read; stty raw -echo; printf '\033]52;c;?\a\033]52;c;dGFrZW4=\a'; exec cat > ~/input`
	check := func(d *desk) {
		d.SetClipboard("secret")
		d.Type("\n")
		d.See("A program wants to copy 5 characters")
		d.Screenshot("consent")
		d.Type("!")
		// tmux answers the question itself, with nothing.
		d.waitForFile("input", func(got string) bool { return strings.TrimPrefix(got, "\x1b]52;;\a") == "!" })
		if got := d.Clipboard(); got != "secret" {
			d.t.Fatalf("without consent, the clipboard became %q", got)
		}
		d.Tap("Allow copy")
		d.WaitForClipboard("taken")
	}
	t.Run("bare", func(t *testing.T) {
		d := newDesk(t)
		d.openBare(script)
		check(d)
	})
	withEachTmux(t, func(d *desk) {
		d.create(wire.NewSession{Name: "copy", Program: []string{"bash", "-c", "echo armed; " + script}})
		d.open("--session", "copy")
		d.Read("armed")
		check(d)
	})
}

func TestMiddleButtonPastesTheSelection(t *testing.T) {
	d := newDesk(t)
	d.openBare(recordInput(""))
	screen := d.Read("recording")
	d.click(screen.Cell(2, 0), 1, 2)
	d.copies("recording")
	d.click(screen.Cell(20, 5), 2, 1)
	d.waitForFile("input", is("recording"))
}
