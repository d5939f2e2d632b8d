package web

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

const (
	terminalText    = `document.querySelector(".xterm-rows").textContent`
	pressShiftEnter = `document.activeElement.dispatchEvent(
		new KeyboardEvent("keydown", {key: "Enter", keyCode: 13, shiftKey: true}))`
)

// paneAgent notes each line once its pane is as wide as a phone. tmux may tell it that a moment after the zoom.
const paneAgent = `#!/bin/sh
echo agent
while read -r line; do
	until stty size | grep -q ' 4.$'; do sleep 0.1; done
	echo "$line" >>~/agent-input
done`

func TestTheTerminalWorksByTouch(t *testing.T) {
	p := newPhone(t, func(home *testrig.Home) {
		home.Write("editor", "#!/bin/sh\necho editor; exec cat >~/editor-input")
		home.Write("agent", paneAgent)
		home.Write(home.ArchyHome+"/config/config.toml",
			fmt.Sprintf("[layout]\neditor = '%s/editor'\nagent = '%[1]s/agent'\n", home.Dir))
	})
	p.pair()
	p.AllowClipboard()

	p.sendsOnlyTheKeysThatWereMeant()
	p.scrollsWhatIsInFront()
	p.searchesAndCopiesTheHistory()
	p.givesATappedPaneTheKeys()
	p.watchesASessionThatIsOpenElsewhere()
}

// record shows a program that sets modes and copies its input to a file of its name.
func (p *phone) record(name, modes string) {
	const script = `stty raw -echo; printf "$1$0 records"; exec -a "$0" cat > "$0"`
	p.open(wire.NewSession{Name: name, Dir: "~", Program: []string{"bash", "-c", script, name, modes}})
	p.See(name + " records")
}

// compose has a software keyboard begin a word, as Android's does with every letter.
func (p *phone) compose(word string) {
	end := int64(len(word))
	composition := input.ImeSetCompositionParams{Text: word, SelectionStart: end, SelectionEnd: end}
	testrig.Command(p.Tab, input.ImeSetComposition, composition)
}

func (p *phone) sendsOnlyTheKeysThatWereMeant() {
	p.record("keys", `\e[>4;1m`)
	sent := ""
	want := func(pattern string) {
		p.t.Helper()
		sent += pattern
		p.wantFile("keys", sent)
	}

	p.Tap("Ctrl")
	p.Tap("PgUp")
	p.Tap("|")
	want(`\x1b\[5;5~(\x1b\[5~)*\|`) // On a slow machine the tap is long enough to repeat.
	for _, symbol := range []string{"|", "/", "~"} {
		p.Tap("Ctrl")
		p.Tap(symbol)
	}
	want(`\x1c\x1f\x1e`)
	p.Eval(pressShiftEnter)
	want(`\x1b\[13;2u`)

	p.compose("mak")
	p.Tap("Tab")
	p.Type("!")
	want(`mak\t!`)
	p.Tap("Ctrl")
	p.compose("r")
	want(`\x12`)
	p.Hold("Left", func() { want(`(\x1b\[D){3,}`) })

	p.Tap("More")
	p.inspect("menu", "End session")
	p.Tap("Close")
	p.AwaitTerminal()
	p.Type("x")
	want("x")

	p.Eval(`navigator.clipboard.writeText("pasted")`)
	p.Tap("Search")
	p.Tap("More")
	p.Tap("Paste")
	want("pasted")
	p.Await(`document.querySelector(".history")`, "null")
	p.Tap("Search")
	p.Tap("^C")
	want(`\x03`)
	p.Await(`document.querySelector(".history")`, "null")

	p.Eval(`navigator.clipboard.writeText("echo a\u001b[201~\nb")`)
	p.Tap("More")
	p.Tap("Paste")
	p.See("Paste several lines?\necho a[201~")
	p.Tap("Cancel")

	p.Resize(320, 568)
	const interrupt = `document.querySelector("[aria-label^='^C']")`
	p.Await(interrupt+`.offsetLeft + `+interrupt+`.offsetWidth <= 320`, "true")
	p.Resize(390, 844)
	p.Tap("Ctrl") // The next session's first key must not get it.
}

func (p *phone) scrollsWhatIsInFront() {
	p.record("mouse", `\e[?1049h\e[?1003h\e[?1006h`)
	p.Type("d")
	p.Await(`document.querySelector(".xterm").className`, "enable-mouse-events")
	p.SwipeDown()
	p.wantFile("mouse", `d(\x1b\[<64;\d+;\d+M){5}`)

	p.open(wire.NewSession{Name: "pager", Program: []string{"sh", "-c", "read _; seq -f 'row %g.' 500 | less +G"}})
	p.Type("\r")
	p.See("(END)")
	p.SwipeDown()
	p.Await(terminalText+`.includes("row 499.")`, "false")
	p.See("row 480.")
}

func (p *phone) searchesAndCopiesTheHistory() {
	const address = "https://example.org/a/path/that/is/long/enough/to/wrap/on/a/phone?to=the-end"
	const script = `read _; seq -f 'tide %g' 5000; printf '\e]2;%s\a\e[32mSee\e[m %s. ✓ 漢字\n' "$0" "$1"
		until [ -e more ]; do sleep 0.1; done; echo tide again; exec cat`
	p.open(wire.NewSession{Name: hostile, Dir: "~", Program: []string{"bash", "-c", script, hostile, address}})
	p.Type("\r")
	p.See("✓")
	p.Await("document.title", hostile+" · "+hostile)
	p.TapOnTerminal("example.org")
	p.See("Open this link?\n" + address + "\n")
	p.Tap("Cancel")
	p.inspect("terminal", "tide 5000")

	p.SwipeDown()
	p.Await(`document.querySelector(".history-text").innerText`, "tide 1\ntide 2\n")
	p.Fill("Search the history", "tide")
	p.See("5000 of 5000")
	p.Tap("Earlier match")
	p.home.Write("more", "")
	p.inspect("history", "4999 of 5001")

	p.Eval(`getSelection().selectAllChildren(document.querySelector("mark.current"))`)
	p.Tap("More")
	p.Tap("Copy")
	p.Await(`navigator.clipboard.readText()`, "tide")
	p.Tap("Back to the live screen")
}

func (p *phone) givesATappedPaneTheKeys() {
	p.open(wire.NewSession{Name: "panes", Dir: "~", Layout: wire.LayoutAgent})
	p.TapOnTerminal("agent")
	p.Type("first\r") // At once, while the pane is still being chosen.
	p.See("This pane is zoomed")
	p.wantFile("agent-input", `first\n`)
	p.wantFile("editor-input", "")
	p.Tap("Show all")
	p.Await(terminalText, "editor")

	p.Tap("More")
	p.Tap("Close pane")
	p.See("Close this pane?")
	p.Tap("Close pane")
	p.SeeNo("Close this pane?")
	p.Await(terminalText+`.includes("agent")`, "false")
	p.Await(terminalText, "editor")
}

func (p *phone) watchesASessionThatIsOpenElsewhere() {
	id := p.open(wire.NewSession{Name: "shared", Dir: "~", Program: []string{"cat"}})
	// A duplicated tab starts with a copy of this one's storage.
	twin := p.Sibling()
	twin.Open(p.gateway.Origin + "/manifest.json")
	twin.Eval("Object.assign(sessionStorage, " + p.Eval("JSON.stringify(sessionStorage)") + ")")
	twin.Open(p.gateway.Origin + "/#/session/" + id)
	twin.See("Open on another screen")
	p.Type("seen from afar\r")
	inspect(p.t, twin, "elsewhere", "seen from afar")
	twin.Tap("Take over")
	p.See("Taken over")
	twin.AwaitTerminal()
	twin.Go("/")

	p.Tap("Resume")
	p.AwaitTerminal()
	p.must(p.helper.End(p.t.Context(), id, "", true))
	p.inspect("over", "This session is over")
	_, err := p.helper.Reopen(p.t.Context(), id, "")
	p.must(err)
	p.Tap("Resume")
	p.AwaitTerminal()

	window, err := p.helper.Attach(p.t.Context(), id, client.AttachOptions{Takeover: true})
	p.must(err)
	defer window.Close()
	p.Tap("Take it back")
	p.AwaitTerminal()
	p.must(p.helper.End(p.t.Context(), id, "", true))
	p.See("This session is over")
	p.Tap("More")
	p.Tap("Forget session")
	p.Tap("Forget")
	p.See("New session")
	if _, err := p.helper.Session(p.t.Context(), id); wire.KindOf(err) != wire.NotFound {
		p.t.Errorf("the session was not forgotten: %v", err)
	}
}
