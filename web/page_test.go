package web

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/demo"
	"archipelago-terminal/test/testrig"
)

const (
	findViolations = `axe.run({preload: false}).then((r) => r.violations
		.filter((v) => ["serious", "critical"].includes(v.impact))
		.map((v) => v.id + ": " + v.nodes.map((n) => n.html.slice(0, 100))))`
	findMisfits = `[...(document.querySelector(":modal") ?? document)
		.querySelectorAll("html, a, button, input")].filter((e) => {
		const {width, height, right} = e.getBoundingClientRect()
		if (!e.checkVisibility()) return false
		if (e.localName == "html") return e.scrollWidth > screen.width
		return Math.min(width, height) < 43.5 || !e.closest(".strip") && right > screen.width + 1
	}).map((e) => e.outerHTML.slice(0, 80))`
)

// inspect waits for text, and then checks the page at each size, and with axe-core at the least and the largest.
func inspect(t *testing.T, tab *testrig.Tab, name, text string) {
	t.Helper()
	tab.See(text)
	if tab.Eval("typeof axe") == "undefined" {
		axe, err := os.ReadFile("page/node_modules/axe-core/axe.min.js")
		if err != nil {
			t.Fatal(err)
		}
		tab.Do(chromedp.Evaluate[chromedp.Void](string(axe)))
	}
	for _, size := range [][2]int64{{1440, 900}, {768, 1024}, {844, 390}, {320, 568}, {390, 844}} {
		tab.Resize(size[0], size[1])
		if os.Getenv("ARCHY_SCREENSHOTS") != "" {
			time.Sleep(400 * time.Millisecond) // For tmux to redraw.
		}
		tab.Screenshot(fmt.Sprintf("%s-%dx%d", name, size[0], size[1]))
		faults := tab.Eval(findMisfits)
		if size[0] == 1440 || size[0] == 320 {
			faults += tab.Eval(findViolations)
		}
		if faults != "" {
			t.Errorf("%s at %v: %s", name, size, faults)
		}
	}
}

func TestThePageAtEverySize(t *testing.T) {
	testrig.NeedPage(t)
	t.Setenv("PATH", filepath.Dir(testrig.Build(t, "./cmd/archy"))+":"+os.Getenv("PATH"))
	home, err := demo.Start(t.Context(), true)
	if err != nil {
		t.Fatal(err)
	}
	defer home.Close()
	owner, helper := client.NewOwner(home.Services), client.New(home.Services)
	defer owner.Close()
	defer helper.Close()
	status, err := client.Perform[wire.Gateway](t.Context(), owner, "web enable")
	if err != nil {
		t.Fatal(err)
	}
	tab := testrig.NewTab(t)
	tab.Open(status.URLs[0])
	inspect(t, tab, "sign-in", "Passphrase")
	tab.Tap("Passphrase")
	tab.Eval(`document.querySelector("input").focus()`)
	tab.Type(demo.Passphrase + "\r")
	tab.See("Review")
	inspect(t, tab, "home", "% used")

	tab.Eval(`[...document.querySelectorAll(".archy-row")].find((row) => row.innerText.includes("Review")).click()`)
	inspect(t, tab, "run", "Request changes")
	tab.Await(`document.querySelector(".diff .added").innerText`, "+")
	id := strings.TrimPrefix(tab.Eval("location.hash"), "#/run/")
	tab.Tap("Approve")
	testrig.Eventually(t, func() error {
		run, err := helper.Run(t.Context(), id)
		if !strings.Contains(fmt.Sprint(run.Timeline), "pproved") && err == nil {
			return fmt.Errorf("the run has %v", run.Timeline)
		}
		return err
	})

	const markup = `<img src=x onerror=alert(1)>`
	tab.Tap("New session")
	tab.Tap("Name")
	tab.Type(markup + "\r")
	const focusAndStatus = `document.activeElement.className + document.querySelector("[role=status]").innerText`
	tab.Await(focusAndStatus, "textareaConnected")
	const titleAndColours = `printf '\e]2;<b>title</b>\a\e[32mgreen\e[38;2;250;150;60m true colour\e[m ✓ 漢字\n'`
	tab.Type(`PS1='$ '; seq -f 'line %g' 300; ` + titleAndColours + "\r")
	tab.Await("document.title", "<b>title</b>")
	inspect(t, tab, "terminal", markup)
	if made := tab.Eval(`document.querySelectorAll("img, b").length`); made != "0" {
		t.Errorf("a name or a title made %s elements", made)
	}

	tab.Type("cat -v\r")
	for _, key := range []string{"Esc", "Up", "Ctrl"} {
		tab.Tap(key)
	}
	tab.Type("a")
	tab.See("^[^[[A^A")
	tab.Tap("^C")
	swipe(t, tab)
	tab.Await(`document.querySelector(".history pre").innerText`, "line 1\nline 2\n")
	tab.Eval(`document.querySelector("[type=search]").focus()`)
	tab.Type("line 29")
	inspect(t, tab, "history", "11 of 11")
	tab.Tap("Back to the live screen")

	tab.Tap("More")
	inspect(t, tab, "menu", "End session")
	tab.Tap("Screen reader mode")
	tab.Await(`document.querySelector(".xterm-accessibility-tree").textContent`, "line 300")
	const clipboard = `(d = new DataTransfer(), d.setData("text/plain", "echo a\u001b[201~\nb"), d)`
	const paste = `new ClipboardEvent("paste", {clipboardData: ` + clipboard + `})`
	tab.Eval(`document.querySelector(".xterm textarea").dispatchEvent(` + paste + `)`)
	tab.See("Paste several lines?\necho a[201~")
	tab.Tap("Cancel")
	tab.Tap("More")
	tab.Tap("Rename")
	tab.Eval(`document.querySelector("dialog input").value = "renamed"`)
	tab.Type("\r")
	tab.See("renamed")
	tab.Tap("More")
	tab.Tap("End session")
	inspect(t, tab, "over", "This session is over")
	tab.Tap("New shell here")
	tab.See("Connected")
	tab.Tap("All sessions")
	tab.Tap("Sign out")
	tab.See("Pairing code")
}

// swipe draws a finger down the terminal.
func swipe(t *testing.T, tab *testrig.Tab) {
	t.Helper()
	for i, kind := range []input.DispatchTouchEventType{"touchStart", "touchMove", "touchMove", "touchEnd"} {
		points := []*input.TouchPoint{{X: 150, Y: float64(200 + 60*i)}}
		touch := input.DispatchTouchEventParams{Type: kind, TouchPoints: points[:min(3-i, 1)]}
		if _, err := chromedp.Call(tab.Context, input.DispatchTouchEvent, touch); err != nil {
			t.Fatal(err)
		}
	}
}

// The app writes down the headers of every request, and tries to set the node's cookie.
const nosyServer = `
import { appendFileSync } from "node:fs";
import { Server } from "node:http";
const emit = Server.prototype.emit;
Server.prototype.emit = function (name, request, response) {
	if (name === "request") {
		appendFileSync("../heard", request.url + JSON.stringify(request.headers) + "\n");
		response.setHeader("Set-Cookie", "session=planted; Path=/");
	}
	return emit.apply(this, arguments);
};`

const slowSessions = `window.fetch = ((real) => async (url, options) => {
	if (url.endsWith("state")) await new Promise((later) => setTimeout(later, 1000))
	return real(url, options)
})(fetch)`

func TestAPreviewGetsNeitherTheTokenNorTheNodesCookies(t *testing.T) {
	t.Parallel()
	testrig.NeedPage(t)
	home := testrig.NewHome(t)
	dir := home.NewApp("tide", "plain")
	home.Write("Work/tide/nosy.js", nosyServer)
	home.Write("Work/tide/"+wire.ProjectFile, "[commands]\nserve = ['node', '--import', './nosy.js', 'server/main.js']")
	home.Archy("app", "preview", dir)
	g := home.ServeWeb("127.0.0.1:0", "")
	// The dashboard, and our tile, on the same host name.
	tile := Tile(Settings{Listen: strings.TrimPrefix(g.Origin, "https://")})
	dashboard := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Set-Cookie", "session=node-secret; HttpOnly; SameSite=Lax; Path=/")
		w.Header().Add("Set-Cookie", "csrf_token=node-secret; SameSite=Lax; Path=/")
		if r.URL.Path == "/cookies" {
			clear(w.Header())
			_, _ = io.WriteString(w, r.Header.Get("Cookie"))
		} else {
			file := tile["public"+strings.Replace(r.URL.Path, "/tile", "/index.html", 1)]
			http.ServeContent(w, r, r.URL.Path, time.Time{}, strings.NewReader(string(file)))
		}
	}))
	defer dashboard.Close()

	tab := testrig.NewTab(t)
	tab.Eval(fmt.Sprintf("location.assign(%q)", dashboard.URL+"/tile"))
	tab.See("Pairing code")
	tab.Eval(slowSessions)
	tab.Tap("Pairing code")
	tab.Type(g.Code() + "\r")
	tab.See("App previews")
	if text := tab.Eval("document.body.innerText"); !strings.Contains(text, "New session") {
		t.Errorf("the previews came before the sessions, which will push them down: %q", text)
	}
	token := tab.Eval("localStorage.token")
	tab.Eval("window.open = () => null") // It then stays in this tab, where the test can follow.
	tab.Tap("Tide")
	tab.Tap("Add an item")
	tab.Tap("Title")
	tab.Type("Rope\r")
	tab.See("Added.")

	address := tab.Eval("location.href")
	for _, reach := range []string{"document.cookie", "localStorage.token"} {
		if got := tab.Eval(reach); !strings.Contains(got, "SecurityError") {
			t.Errorf("in the preview, %s gives %q", reach, got)
		}
	}
	heard, _ := os.ReadFile(filepath.Join(home.Dir, "Work", "heard"))
	text := string(heard)
	leaked := strings.Contains(text, "node-secret") || strings.Contains(text+address, token)
	if strings.HasPrefix(address, g.Origin) || !strings.Contains(text, "/api/items") || leaked {
		t.Errorf("at %s the app heard:\n%s", address, heard)
	}
	tab.Open(dashboard.URL + "/cookies")
	tab.See("session=node-secret")

	g.Call(token, "sign-out", "{}")
	if response, err := g.Client.Get(address); err != nil || response.StatusCode != http.StatusForbidden {
		t.Errorf("after a logout the preview gives %v, %v", response, err)
	}
}
