package web

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// hostile stands wherever text comes from an agent, a program or a file. inspect finds what it would make.
const hostile = `<img src=x onerror=alert(1)><b>bold</b>`

func TestMain(m *testing.M) {
	defer testrig.KeepChromium()()
	m.Run()
}

// phone is a browser at a gateway, with the home behind that.
type phone struct {
	*testrig.Tab
	t       *testing.T
	home    *testrig.Home
	helper  *client.Client
	gateway *testrig.Gateway
}

// newPhone calls prepare before anything starts in the home. The browser has not opened the page yet.
func newPhone(t *testing.T, prepare func(*testrig.Home)) *phone {
	t.Parallel()
	testrig.NeedPage(t)
	p := &phone{t: t, home: testrig.NewHome(t)}
	prepare(p.home)
	p.helper = p.home.Client()
	p.gateway = p.home.ServeWeb("127.0.0.1:0", "")
	p.Tab = testrig.NewTab(t)
	return p
}

// pair opens the address of the code that the node's screen shows.
func (p *phone) pair() {
	p.t.Helper()
	p.Open(p.gateway.Origin + "/#pair=" + p.gateway.Code())
	p.See("Sessions")
}

func (p *phone) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// open starts a session and shows its terminal.
func (p *phone) open(request wire.NewSession) string {
	p.t.Helper()
	session, err := p.helper.Create(p.t.Context(), request)
	p.must(err)
	p.Go("/session/" + session.ID + "/terminal")
	p.Await(`document.querySelector("h1").textContent`, session.Name)
	p.AwaitTerminal()
	return session.ID
}

// wantFile waits until all of a file in the home matches a pattern.
func (p *phone) wantFile(name, pattern string) {
	p.t.Helper()
	whole := regexp.MustCompile("^" + pattern + "$")
	testrig.Eventually(p.t, func() error {
		got, err := os.ReadFile(filepath.Join(p.home.Dir, name))
		if err == nil && !whole.Match(got) {
			return fmt.Errorf("%s holds %.300q, want %s", name, got, pattern)
		}
		return err
	})
}

func (p *phone) inspect(name, text string) {
	p.t.Helper()
	inspect(p.t, p.Tab, name, text)
}

const (
	findViolations = `axe.run({preload: false, resultTypes: ["violations"]})
		.then((r) => r.violations
			.filter((v) => ["serious", "critical"].includes(v.impact))
			.map((v) => v.id + ": " + v.nodes.slice(0, 3).map((n) => n.html.slice(0, 100))))`

	// findMisfits lists controls that are too small for a finger or reach past the edge, and content that is cut off.
	findMisfits = `(async () => {
		await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))
		const scope = [...document.querySelectorAll(":modal")].at(-1) ?? document.documentElement
		const controls = scope.querySelectorAll("a:not(.inline-link), button, summary, input:not([type=checkbox])")
		const misfits = [...controls].filter((e) => {
			const {right} = e.getBoundingClientRect()
			const small = Math.min(e.offsetWidth, e.offsetHeight) < 44
			return e.checkVisibility() && (small || !e.closest(".strip") && right > screen.width + 1)
		})
		const cut = [scope, ...scope.querySelectorAll(".scroller, .foot")].filter((e) => e.scrollWidth > e.clientWidth)
		const made = document.querySelectorAll("img[src=x], b")
		return [...misfits, ...cut, ...made].map((e) => e.outerHTML.slice(0, 100))
	})()`
)

// inspect waits for text, and then checks the page on the smallest screen, also with axe-core. Drawing
// is most of what these tests cost, so larger screens are checked only when pictures of them are wanted.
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
	sizes := [][2]int64{{320, 568}, {390, 844}}
	pictures := os.Getenv("ARCHY_SCREENSHOTS") != ""
	if pictures {
		sizes = append([][2]int64{{1440, 900}, {820, 1180}}, sizes...)
	}
	for _, size := range sizes {
		tab.Resize(size[0], size[1])
		// The page follows a new size over several frames, and may still be loading its other parts.
		testrig.Eventually(t, func() error {
			faults := tab.Eval(findMisfits)
			if faults == "" && size[0] == 320 {
				faults = tab.Eval(findViolations)
			}
			if faults != "" {
				return fmt.Errorf("%s at %v: %s", name, size, faults)
			}
			return nil
		})
		if pictures {
			time.Sleep(400 * time.Millisecond) // For tmux to redraw.
			tab.Screenshot(fmt.Sprintf("%s-%d", name, size[0]))
		}
	}
}
