//go:build vm

package vmtest

import (
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/test/testrig"
)

// monitor sends one command to QEMU.
func (g guest) monitor(command string, arguments map[string]any) {
	g.t.Helper()
	conn, err := net.Dial("unix", g.file("qmp"))
	g.check(err)
	defer conn.Close()
	replies := json.NewDecoder(conn)
	requests := []map[string]any{{"execute": "qmp_capabilities"}, {"execute": command, "arguments": arguments}}
	for _, request := range requests {
		g.check(json.NewEncoder(conn).Encode(request))
		for reply := map[string]any{}; reply["return"] == nil; {
			g.check(replies.Decode(&reply))
			if reply["error"] != nil {
				g.t.Fatalf("QEMU refused %s: %v", command, reply["error"])
			}
		}
	}
}

// press types a chord, such as ctrl-alt-f2, on the guest's own keyboard.
func (g guest) press(chord string) {
	g.t.Helper()
	g.run("true") // The guest is responsive, so it will see the keys overlap.
	g.monitor("human-monitor-command", map[string]any{"command-line": "sendkey " + chord + " 500"})
}

// screendump returns what the guest's display shows, and keeps it in .tools/vmtest.
func (g guest) screendump(name string) image.Image {
	g.t.Helper()
	path := filepath.Join(testrig.Root(), ".tools", "vmtest", name+".png")
	g.check(os.MkdirAll(filepath.Dir(path), 0o755))
	g.monitor("screendump", map[string]any{"filename": path, "format": "png"})
	file, err := os.Open(path)
	g.check(err)
	defer file.Close()
	picture, err := png.Decode(file)
	g.check(err)
	return picture
}

// share returns the part of a picture's pixels that match.
func share(picture image.Image, match func(x, y int) bool) float64 {
	size, count := picture.Bounds().Size(), 0
	for i := range size.X * size.Y {
		if match(i%size.X, i/size.X) {
			count++
		}
	}
	return float64(count) / float64(size.X*size.Y)
}

// clockRows is how many rows of pixels the lock's clock may take at the top of the screen.
const clockRows = 120

// likeness returns the part of their pixels that two pictures of the lock have in common. The clock
// counts as the same, whatever it reads.
func likeness(a, b image.Image) float64 {
	return share(a, func(x, y int) bool { return y < clockRows || a.At(x, y) == b.At(x, y) })
}

// awaitDrawing waits for a still picture of many colours, which no console, empty X server or stand-in is.
// If the lock's clock moves between two pictures, the next pair is still.
func (g guest) awaitDrawing(name string) (picture image.Image) {
	g.t.Helper()
	g.eventually(func() error {
		before := picture
		picture = g.screendump(name)
		colours := map[any]bool{}
		still := share(picture, func(x, y int) bool {
			colours[picture.At(x, y)] = true
			return before != nil && before.At(x, y) == picture.At(x, y)
		})
		if len(colours) < 100 || still < 0.999 {
			return fmt.Errorf("the screen has %d colours, and %.1f %% of it is still", len(colours), 100*still)
		}
		return nil
	})
	return picture
}

func (g guest) awaitConsole(number int) {
	g.t.Helper()
	g.await(fmt.Sprintf("grep -x tty%d /sys/class/tty/tty0/active", number))
}

// look waits until the inspectable window shows something that check accepts.
func (g guest) look(check func(inspect.Window) error) {
	g.t.Helper()
	g.eventually(func() error {
		var view inspect.Window
		text, err := g.exchange("/run/archy-kiosk/inspect", "")
		if err == nil {
			err = json.Unmarshal(text, &view)
		}
		if err != nil {
			return err
		}
		return check(view)
	})
}

func (g guest) see(text string) {
	g.t.Helper()
	g.look(func(view inspect.Window) error {
		if !view.Shows(text) {
			return fmt.Errorf("%q is not among %q", text, view.Names())
		}
		return nil
	})
}

// read waits for text in the terminal.
func (g guest) read(text string) {
	g.t.Helper()
	g.look(func(view inspect.Window) error {
		if view.Terminal == nil || !strings.Contains(view.Terminal.Text, text) {
			return fmt.Errorf("there is no %q in %v", text, view.Terminal)
		}
		return nil
	})
}

// tapTime is how long a finger stays down.
const tapTime = 80 * time.Millisecond

// tap touches controls by name, each once it has come to rest.
func (g guest) tap(controls ...string) {
	g.t.Helper()
	for _, name := range controls {
		var last image.Rectangle
		g.look(func(view inspect.Window) error {
			item := view.Control(name)
			if item == nil {
				return fmt.Errorf("there is no control %q among %q", name, view.Names())
			}
			if item.Bounds != last {
				last = item.Bounds
				return fmt.Errorf("%q is still moving", name)
			}
			if view.Coasting || inspect.Middle(item.Bounds).In(view.Toast) {
				return fmt.Errorf("%q cannot be touched yet", name)
			}
			if from, down, hidden := item.Reach(); hidden {
				g.slide(from, down, 2*time.Second)
				return fmt.Errorf("%q is out of view", name)
			}
			return nil
		})
		g.touch(inspect.Middle(last), tapTime)
	}
}

// tapOut types a line of lower-case words on the on-screen keyboard.
func (g guest) tapOut(line string) {
	g.t.Helper()
	for _, letter := range line {
		if letter == ' ' {
			g.tap("Space")
		} else {
			g.tap(string(letter))
		}
	}
	g.tap("Enter")
}

// touch puts a finger on the guest's simulated touch screen, and returns when it has lifted.
func (g guest) touch(at image.Point, long time.Duration) {
	g.t.Helper()
	g.slide(at, 0, long)
}

// slide moves the finger down by some pixels, and rests it before it lifts.
func (g guest) slide(from image.Point, down int, rest time.Duration) {
	g.t.Helper()
	touch := fmt.Sprintf("%d %d %f %d", from.X, from.Y, rest.Seconds(), down)
	answer, err := g.exchange("/run/touchscreen", touch)
	if string(answer) != "lifted" {
		g.t.Fatalf("the touch screen answered %q (%v)", answer, err)
	}
}
