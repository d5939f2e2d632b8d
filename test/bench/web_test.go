//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/loopback"
	"archipelago-terminal/test/testrig"
)

// echoTime types one letter, and waits for it to come back. It then rubs it out.
func echoTime(t *testing.T, socket *websocket.Conn, prefix string) float64 {
	await := func(keys, want string) {
		must(t, socket.Write(t.Context(), websocket.MessageBinary, []byte(prefix+keys)))
		for frame := []byte(nil); !bytes.Contains(frame, []byte(want)); {
			var err error
			_, frame, err = socket.Read(t.Context())
			must(t, err)
		}
	}
	began := time.Now()
	await("@", "@")
	defer time.Sleep(5 * time.Millisecond)
	defer await("\x7f", "\b")
	return millisecondsSince(began)
}

func TestBenchGatewayEcho(t *testing.T) {
	const echo, keys = "key to echo on loopback (ms)", 500
	home, r := testrig.NewHome(t), newReport(t)
	helper := home.Client()
	markedSession(t, home, helper, "ours")
	session, err := helper.Session(t.Context(), "ours")
	must(t, err)
	g := home.ServeWeb("127.0.0.1:0", "")
	ours := g.Attach(g.Pair(), session.ID, "{}")

	// ttyd is spared TLS, which we always pay for.
	port, err := loopback.FreePort(0)
	must(t, err)
	attach := []string{"tmux", "-u", "-S", markedSession(t, home, helper, "ttyd"), "attach"}
	serve := []string{"--writable", "--interface", "127.0.0.1", "--port", fmt.Sprint(port)}
	ttyd := exec.Command(testrig.Need(t, "ttyd"), append(serve, attach...)...)
	ttyd.Env = home.Env()
	testrig.Start(t, ttyd, syscall.SIGKILL)
	var peer *websocket.Conn
	testrig.Eventually(t, func() error {
		options := &websocket.DialOptions{Subprotocols: []string{"tty"}}
		peer, _, err = websocket.Dial(t.Context(), fmt.Sprintf("ws://127.0.0.1:%d/ws", port), options)
		return err
	})
	must(t, peer.Write(t.Context(), websocket.MessageBinary, []byte(`{"columns":80,"rows":24}`)))
	time.Sleep(2 * time.Second)

	for key := range 20 + keys {
		if own, other := echoTime(t, ours.Conn, ""), echoTime(t, peer, "0"); key >= 20 {
			r.add(echo, "ours", own)
			r.add(echo, "ttyd", other)
		}
	}
	r.expect(echo, r.ratio(echo, "ours", "ttyd").AtMost(1.5, "times ttyd"))
}

func TestBenchGatewayWithAStalledReader(t *testing.T) {
	const memory = "gateway's memory under yes (MB)"
	home, r := testrig.NewHome(t), newReport(t)
	request := wire.NewSession{Program: []string{"yes", "a line that nobody reads"}}
	flood, err := home.Client().Create(t.Context(), request)
	must(t, err)
	g := home.ServeWeb("127.0.0.1:0", "")
	g.Attach(g.Pair(), flood.ID, "{}")
	// The gateway hangs up on it after a minute.
	for _, at := range []string{"after 5 s", "after 50 s"} {
		time.Sleep(map[string]time.Duration{"after 5 s": 5 * time.Second, "after 50 s": 45 * time.Second}[at])
		r.add(memory, at, residentMB(t, g.PID))
	}
	growth := r.figure(memory, "after 50 s").Minus(r.figure(memory, "after 5 s"))
	r.expect(memory, growth.AtMost(2, "MB more"))
}

// releasedFirstLoad is the bytes of the page of 33a3dcd, with its script, styles, logo and five fonts,
// none of which it compressed.
const releasedFirstLoad = 1_903_608

// transferred adds up the page and its files, as they crossed the network. The API's answers are not part of it.
const transferred = `document.fonts.ready.then(() => performance.getEntries()
	.filter((entry) => entry.transferSize && !entry.name.includes("/api/"))
	.reduce((sum, entry) => sum + entry.transferSize, 0))`

// TestBenchPageFirstLoad pairs a browser with an empty cache, and goes as far as a session's terminal.
func TestBenchPageFirstLoad(t *testing.T) {
	const load = "first load of the page (KB)"
	home, r := testrig.NewHome(t), newReport(t)
	program := []string{"sh", "-c", "echo arrived; exec cat"}
	_, err := home.Client().Create(t.Context(), wire.NewSession{Program: program})
	must(t, err)
	g := home.ServeWeb("127.0.0.1:0", "")
	tab := testrig.NewTab(t)
	tab.Open(g.Origin + "/#pair=" + g.Code())
	tab.Tap("Resume")
	tab.See("arrived")
	bytes, err := strconv.ParseFloat(tab.Eval(transferred), 64)
	must(t, err)

	r.add(load, "ours", bytes/1000)
	r.add(load, "release", releasedFirstLoad/1000.0)
	ratio := bytes / releasedFirstLoad
	r.judge(load, ratio <= 2, "%.2f times the release (at most 2)", ratio)
}
