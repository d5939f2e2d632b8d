//go:build soak

package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

// Each screen, and then texts of which it shows one only once it has heard from the helper.
var screens = [][]string{
	{"Home", "Session “job"},
	{"Sessions", "9 live"},
	{"Runs", "under way", "finished"},
	{"Usage", "tokens"},
	{"Apps", "No apps yet"},
	{"Settings", "Text size"},
}

// frontEnds are the window and the gateway, with a tablet that is paired once.
type frontEnds struct {
	t       *testing.T
	home    *testrig.Home
	dice    *rand.Rand
	display *testrig.Display
	window  *testrig.Window
	gateway *testrig.Gateway
	token   string
}

func openFrontEnds(t *testing.T, home *testrig.Home, dice *rand.Rand) *frontEnds {
	f := &frontEnds{t: t, home: home, dice: dice}
	f.display = testrig.NewDisplay(t, 1280, 800)
	f.gateway = home.ServeWeb("127.0.0.1:0", "")
	f.token = f.gateway.Pair()
	f.openWindow()
	return f
}

func (f *frontEnds) openWindow() {
	f.window = testrig.OpenWindow(f.t, f.display, f.home, "--size", "1280x800")
}

// switchScreen ends on the terminal every other time, so that kills meet a live attachment.
func (f *frontEnds) switchScreen() {
	screen := screens[f.dice.IntN(len(screens))]
	f.window.Tap(screen[0])
	f.window.Wait(func(view inspect.Window) error {
		if !slices.ContainsFunc(screen[1:], view.Shows) {
			return fmt.Errorf("none of %q is shown", screen[1:])
		}
		return nil
	})
	if f.dice.IntN(2) == 0 {
		f.window.Tap("Sessions")
		f.window.Tap(fmt.Sprintf("Session “job%d”", f.dice.IntN(8)))
		testrig.Eventually(f.t, func() error {
			view := f.window.Look()
			if view.Offers("Take over") {
				f.window.Tap("Take over")
			} else if view.Shows("Connected") && strings.Contains(view.Terminal.Text, "building") {
				return nil
			}
			return fmt.Errorf("the terminal is %v", view.Terminal)
		})
	}
}

// visitFromTablet takes a session over, reads some output, and vanishes without a goodbye.
func (f *frontEnds) visitFromTablet(session string) {
	testrig.Eventually(f.t, func() error {
		if status, state := f.gateway.Call(f.token, "state", ""); status != http.StatusOK {
			return fmt.Errorf("the gateway answers %d: %s", status, state.Raw)
		}
		return nil
	})
	socket := f.gateway.Attach(f.token, session, `{"takeover":true}`)
	defer func() { _ = socket.CloseNow() }()
	ctx, cancel := context.WithTimeout(f.t.Context(), time.Minute)
	defer cancel()
	for !strings.Contains(socket.Output.String(), "building") {
		_, frame, err := socket.Read(ctx)
		must(f.t, err)
		socket.Output.Write(frame)
	}
}

func (f *frontEnds) pid(name string) int {
	switch name {
	case "window":
		return f.window.Process.Process.Pid
	case "gateway":
		return f.gateway.Process.Process.Pid
	}
	helper := int(gjson.Get(f.home.Archy("helper", "status", "--json"), "pid").Int())
	if name == "helper" {
		return helper
	}
	all := f.home.Processes()
	bus := slices.IndexFunc(all, func(p proc.Process) bool { return p.Name == "dbus-daemon" && p.Parent == helper })
	if bus < 0 {
		f.t.Fatalf("the helper has no bus among %v", all)
	}
	return all[bus].PID
}

// killAndReplace starts a front end again, as its owner would. The helper and its bus must come back unasked.
func (f *frontEnds) killAndReplace(name string) {
	must(f.t, syscall.Kill(f.pid(name), syscall.SIGKILL))
	switch name {
	case "window":
		f.window.Kill()
		f.openWindow()
	case "gateway":
		_ = f.gateway.Process.Wait()
		f.gateway = f.home.ServeWeb(strings.TrimPrefix(f.gateway.Origin, "https://"), "")
	}
}

func (f *frontEnds) processNames() (names []string) {
	for _, p := range f.home.Processes() {
		names = append(names, p.Name)
	}
	return names
}
