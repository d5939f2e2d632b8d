package e2e

import (
	"fmt"
	"io"
	"net"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/tidwall/gjson"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/loopback"
	"archipelago-terminal/test/testrig"
)

// radio carries the browser's connections, and can drop them without the gateway's knowing, as Wi-Fi does.
type radio struct {
	net.Listener
	mu    sync.Mutex
	down  bool
	ours  []net.Conn
	stale []net.Conn
}

func newRadio(t *testing.T, to string) *radio {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	r := &radio{Listener: listener}
	t.Cleanup(func() { r.Close(); r.switchTo(false) })
	go func() {
		for browser, err := r.Accept(); err == nil; browser, err = r.Accept() {
			r.carry(browser, to)
		}
	}()
	return r
}

func (r *radio) carry(browser net.Conn, to string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	gateway, err := net.Dial("tcp", to)
	if err != nil || r.down {
		browser.Close()
		return
	}
	r.ours, r.stale = append(r.ours, browser), append(r.stale, gateway)
	go func() { _, _ = io.Copy(gateway, browser) }()
	go func() { _, _ = io.Copy(browser, gateway); browser.Close() }()
}

func (r *radio) switchTo(up bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.ours {
		conn.Close()
	}
	r.ours, r.down = nil, !up
}

func TestATabletPairsAndKeepsOneShellThroughEverything(t *testing.T) {
	d := newDesk(t)
	testrig.NeedPage(t)
	port, err := loopback.FreePort(0)
	d.must(err)
	air := newRadio(t, fmt.Sprint("127.0.0.1:", port))
	settings := fmt.Sprintf("listen = '127.0.0.1:%d'\norigin = 'https://%s'", port, air.Addr())
	d.home.Write(d.home.ArchyHome+"/config/web.toml", settings)
	shell := d.create(wire.NewSession{Name: "blog", Dir: "~"})
	d.open("--size", "1440x900")
	d.Tap("Connect a tablet")
	d.Tap("Turn on")
	d.See(gjson.Get(d.waitForGateway(), "fingerprint").Str)
	var link []byte
	testrig.Eventually(t, func() error {
		d.SavePicture(d.path("screen.png"))
		scan := exec.Command(testrig.Need(t, "zbarimg"), "--quiet", "--raw", "--oneshot", d.path("screen.png"))
		link, err = scan.Output()
		return err
	})
	tab := testrig.NewTab(t)
	tab.Open(strings.TrimSpace(string(link)))
	tab.Tap("Resume")
	d.fits("tablet", "Chrome on Linux")

	var want string
	record := func(event string) {
		t.Helper()
		tab.AwaitTerminal()
		tab.Type("echo " + event + " $$ >>log\r")
		want += fmt.Sprintln(event, *shell.PID)
		d.waitForFile("log", is(want))
	}
	record("paired")
	tab.Do(chromedp.Reload())
	record("reloaded")

	air.switchTo(false)
	tab.See("Reconnecting")
	tab.Type("echo never >>log\r")
	air.switchTo(true)
	record("reconnected")

	d.must(syscall.Kill(int(gjson.Get(d.waitForGateway(), "pid").Int()), syscall.SIGKILL))
	tab.See("Reconnecting")
	status, err := d.helper().Status(t.Context())
	d.must(err)
	d.must(syscall.Kill(status.PID, syscall.SIGKILL))
	d.home.Archy("web", "enable")
	record("restarted")

	d.Tap("Home")
	d.Tap("Resume")
	d.Tap("Take over")
	tab.See("Taken over")
	d.Read("restarted")
	d.Type("echo window $$ >>log\n")
	want += fmt.Sprintln("window", *shell.PID)
	d.waitForFile("log", is(want))
	tab.Tap("Take it back")
	d.See("Taken over")
	record("taken")
	d.Tap("Take it back")
	tab.See("Taken over")
	d.Read("taken")

	d.Tap("Settings")
	d.Tap("Tablet")
	d.Tap("Sign out")
	tab.See("Pairing code")
	d.Tap("Turn off")
	d.Tap("Turn it off")
	d.See("This is off until you turn it on")
	d.waitForSession("blog", func(s wire.Session) bool { return s.State == wire.Detached && *s.PID == *shell.PID })
}

func (d *desk) waitForGateway() (status string) {
	d.t.Helper()
	testrig.Eventually(d.t, func() error {
		status = d.home.Archy("web", "status", "--json")
		if !gjson.Get(status, "running").Bool() {
			return fmt.Errorf("the gateway is %s", status)
		}
		return nil
	})
	return status
}
