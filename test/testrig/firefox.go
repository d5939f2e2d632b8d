package testrig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"

	"archipelago-terminal/internal/process/proc"
)

// With no name resolved, Firefox reaches nothing but the addresses that a test gives it.
const firefoxSettings = `user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

type object = map[string]any

// Firefox is a page in real Firefox, with a mouse, driven by WebDriver BiDi. A thrown error fails the test.
type Firefox struct {
	Page
	socket  *websocket.Conn
	context string // The tab's id.
	lastID  int64
}

// NewFirefox starts a browser of a phone's size that accepts any certificate.
func NewFirefox(t testing.TB) *Firefox {
	t.Helper()
	f := &Firefox{}
	f.Page = Page{t, f}
	address := f.start()
	Eventually(t, func() (err error) {
		f.socket, _, err = websocket.Dial(t.Context(), address, nil)
		return err
	})
	f.socket.SetReadLimit(-1)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("Firefox showed %.2000q", f.Eval(pageText))
		}
		_ = f.socket.CloseNow()
	})

	f.mustCall("session.new", object{"capabilities": object{"alwaysMatch": object{"acceptInsecureCerts": true}}})
	f.mustCall("session.subscribe", object{"events": []string{"log.entryAdded"}})
	f.context = f.mustCall("browsingContext.create", object{"type": "tab"}).Get("context").Str
	f.mustCall(
		"browsingContext.setViewport",
		object{"context": f.context, "viewport": object{"width": 390, "height": 844}},
	)
	return f
}

// start returns the address of the browser's socket.
func (f *Firefox) start() (address string) {
	profile := f.t.TempDir()
	f.must(os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o600))
	browser := exec.Command(Need(f.t, "firefox-esr"),
		"--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank")
	browser.Env = []string{"HOME=" + profile, "PATH=/usr/bin:/bin", "MOZ_CRASHREPORTER_DISABLE=1"}
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	f.must(browser.Start())
	// Its helpers write to the profile, so all must have gone before that is removed.
	f.t.Cleanup(func() {
		_ = syscall.Kill(-browser.Process.Pid, syscall.SIGKILL)
		_ = browser.Wait()
		awaitGroup(f.t, browser.Process.Pid)
	})

	Eventually(f.t, func() error {
		text, err := os.ReadFile(filepath.Join(profile, "WebDriverBiDiServer.json"))
		if !gjson.ValidBytes(text) {
			return fmt.Errorf("the browser has not said where it listens: %w", err)
		}
		address = fmt.Sprintf("ws://127.0.0.1:%d/session", gjson.GetBytes(text, "ws_port").Int())
		return nil
	})
	return address
}

func awaitGroup(t testing.TB, group int) {
	Eventually(t, func() error {
		for _, p := range proc.All() {
			if own, err := syscall.Getpgid(p.PID); err == nil && own == group && p.Args()[0] != "" {
				return fmt.Errorf("%s is still running", p.Name)
			}
		}
		return nil
	})
}

func (f *Firefox) call(method string, params object) (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	defer cancel()
	f.lastID++
	if err := wsjson.Write(ctx, f.socket, object{"id": f.lastID, "method": method, "params": params}); err != nil {
		return gjson.Result{}, err
	}
	for {
		_, text, err := f.socket.Read(ctx)
		message := gjson.ParseBytes(text)
		switch {
		case err != nil:
			return message, err
		case message.Get("params.type").Str == "javascript" && message.Get("params.level").Str == "error":
			f.t.Errorf("in Firefox the page threw: %s", message.Get("params.text").Str)
		case message.Get("id").Int() != f.lastID:
		case message.Get("type").Str == "error":
			return message, fmt.Errorf("%s: %s", method, message.Get("message").Str)
		default:
			return message.Get("result"), nil
		}
	}
}

func (f *Firefox) mustCall(method string, params object) gjson.Result {
	f.t.Helper()
	result, err := f.call(method, params)
	f.must(err)
	return result
}

// Open loads an address.
func (f *Firefox) Open(url string) {
	f.t.Helper()
	f.mustCall("browsingContext.navigate", object{"context": f.context, "url": url, "wait": "interactive"})
}

func (f *Firefox) evaluate(script string) (string, error) {
	request := object{"expression": script, "target": object{"context": f.context}, "awaitPromise": true}
	result, err := f.call("script.evaluate", request)
	if err == nil && result.Get("type").Str == "exception" {
		err = errors.New(result.Get("exceptionDetails.text").Str)
	}
	return result.Get("result.value").Str, err
}

func (f *Firefox) perform(device string, actions ...object) error {
	source := object{"type": device, "id": device, "actions": actions}
	_, err := f.call("input.performActions", object{"context": f.context, "actions": []object{source}})
	return err
}

func (f *Firefox) tapAt(x, y float64) error {
	return f.perform("pointer",
		object{"type": "pointerMove", "x": int(x), "y": int(y)},
		object{"type": "pointerDown", "button": 0},
		object{"type": "pointerUp", "button": 0})
}

func (f *Firefox) press(keys string) error {
	const enter = "\ue006" // WebDriver's name for it.
	var actions []object
	for _, key := range keys {
		value := string(key)
		if key == '\r' {
			value = enter
		}
		actions = append(actions, object{"type": "keyDown", "value": value}, object{"type": "keyUp", "value": value})
	}
	return f.perform("key", actions...)
}
