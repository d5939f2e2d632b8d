package web

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestThePageSendsOnlyTheKeysThatWereMeant(t *testing.T) {
	testrig.NeedPage(t)
	r := newRig(t, "127.0.0.1:0", "")
	tab := testrig.NewTab(t)
	tab.Open(r.Origin)
	tab.See("Pairing code")
	tab.Eval(fmt.Sprintf("localStorage.token = %q", r.token))

	// record shows a program of some name that sets modes and copies its input to a file of that name.
	record := func(name, modes string) {
		const script = `stty raw -echo; printf "$1$0 records"; exec -a "$0" cat > "$0"`
		request := wire.NewSession{Dir: "~", Program: []string{"bash", "-c", script, name, modes}}
		session, err := r.home.Client().Create(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		tab.Eval(fmt.Sprintf(`location.hash = "#/session/%s"`, session.ID))
		tab.See(name + " records")
	}
	wantInput := func(name, pattern string) {
		t.Helper()
		testrig.Eventually(t, func() error {
			got, err := os.ReadFile(filepath.Join(r.home.Dir, name))
			if err == nil && !regexp.MustCompile("^"+pattern+"$").Match(got) {
				return fmt.Errorf("%s got %q, want %s", name, got, pattern)
			}
			return err
		})
	}

	// Chromium spends a tap on stopping a swipe's fling.
	latchCtrl := func() {
		for range 3 {
			if tab.Eval(`document.querySelector("[aria-label=Ctrl]").ariaPressed`) == "false" {
				tab.Tap("Ctrl")
			}
		}
	}

	record("pager", `\e[?1049h\e[>4;1m`)
	swipe(t, tab)
	const arrows = `(\x1b\[A){5,9}`
	wantInput("pager", arrows)
	latchCtrl()
	tab.Tap("PgUp")
	tab.Tap("|")
	const shiftEnter = `new KeyboardEvent("keydown", {key: "Enter", keyCode: 13, shiftKey: true})`
	tab.Eval(`document.querySelector(".xterm textarea").dispatchEvent(` + shiftEnter + `)`)
	wantInput("pager", arrows+`\x1b\[5;5~\|\x1b\[13;2u`)

	latchCtrl()
	record("codex", `\e[?1049h`)
	swipe(t, tab)
	tab.Await(`document.activeElement.ariaLabel`, "History")
	tab.Eval(`document.querySelector(".history .bar button:last-child").click()`)
	tab.Type("d")
	wantInput("codex", "d")

	record("agent", `\e[?1049h\e[?1003h\e[?1006h`)
	swipe(t, tab)
	wantInput("agent", `(\x1b\[<64;\d+;\d+M){5}`)
}
