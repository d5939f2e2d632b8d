package testrig

import (
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/internal/process/proc"
)

// screenshotsVariable names a folder in which Window.Screenshot keeps its pictures.
const screenshotsVariable = "ARCHY_SCREENSHOTS"

// Window is the real window program, driven through X and read through its inspection socket.
type Window struct {
	*Display
	Process *exec.Cmd
	t       testing.TB
	socket  string
}

// OpenWindow starts archy-terminal in a home, at the display's top left, and waits until it takes keys.
func OpenWindow(t testing.TB, display *Display, home *Home, args ...string) *Window {
	t.Helper()
	program := buildOnce(t, "archy-terminal-inspect", "-tags", "inspect", ".")
	// An abstract socket, since a test's folder may be too deep for a path.
	socket := fmt.Sprintf("@archy-inspect-%d-%d", os.Getpid(), time.Now().UnixNano())
	w := &Window{Display: display, t: t, socket: socket}
	w.Process = exec.Command(program, args...)
	w.Process.Dir, w.Process.Stderr = home.Dir, t.Output()
	w.Process.WaitDelay = time.Second
	// One cache for all tests keeps Mesa's shaders and the font index from being made each time.
	w.Process.Env = append(home.Env(), "DISPLAY="+display.Name, inspect.SocketVariable+"="+w.socket,
		"XDG_CACHE_HOME="+filepath.Join(filepath.Dir(program), "cache"))
	Start(t, w.Process, syscall.SIGKILL)
	t.Cleanup(func() {
		if view, err := w.look(); t.Failed() && err == nil {
			t.Logf("the window showed %q", view.Names())
			w.Screenshot("failed")
		}
	})
	w.Wait(func(inspect.Window) error { return nil })
	return w
}

func (w *Window) look() (inspect.Window, error) {
	conn, view, err := describeAt(w.socket)
	if err == nil {
		conn.Close()
	}
	return view, err
}

// describeAt reads a window's answer on one of its sockets. Unless it fails, the caller closes the connection.
func describeAt(socket string) (conn *net.UnixConn, view inspect.Window, err error) {
	conn, err = net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return nil, view, err
	}
	err = conn.SetDeadline(time.Now().Add(patience))
	if err == nil {
		err = json.NewDecoder(conn).Decode(&view)
	}
	if err != nil {
		conn.Close()
	}
	return conn, view, err
}

// Look returns what the window shows, once it has taken all the input that was sent to it.
func (w *Window) Look() inspect.Window {
	w.t.Helper()
	return w.Wait(func(inspect.Window) error { return nil })
}

// Wait returns the first view that check accepts.
func (w *Window) Wait(check func(inspect.Window) error) (view inspect.Window) {
	w.t.Helper()
	Eventually(w.t, func() (err error) {
		view, err = w.look()
		if err != nil {
			if _, alive := proc.Read(w.Process.Process.Pid); !alive {
				w.t.Fatal("the window has exited")
			}
			return err
		}
		return check(view)
	})
	return view
}

// See waits for a label or control whose name contains text.
func (w *Window) See(text string) {
	w.t.Helper()
	w.Wait(func(view inspect.Window) error {
		if !view.Shows(text) {
			return fmt.Errorf("%q is not shown", text)
		}
		return nil
	})
}

// SeeNo waits until nothing's name contains text.
func (w *Window) SeeNo(text string) {
	w.t.Helper()
	w.Wait(func(view inspect.Window) error {
		if view.Shows(text) {
			return fmt.Errorf("%q is still shown", text)
		}
		return nil
	})
}

// Read waits for text on the terminal's live screen, and returns the terminal.
func (w *Window) Read(text string) inspect.Terminal {
	w.t.Helper()
	return *w.Wait(func(view inspect.Window) error {
		if view.Terminal == nil || !strings.Contains(view.Terminal.Text, text) {
			return fmt.Errorf("the terminal does not show %q: %v", text, view.Terminal)
		}
		// The cells follow a change of layout at the next frame.
		if cells := view.Terminal.Cells; !cells.In(view.Terminal.Bounds) {
			return fmt.Errorf("the cells are at %v, outside the terminal's %v", cells, view.Terminal.Bounds)
		}
		return nil
	}).Terminal
}

// Resize gives the window another size, as a window manager would.
func (w *Window) Resize(size image.Point) {
	w.t.Helper()
	var asked time.Time
	w.Wait(func(view inspect.Window) error {
		if view.Size != size {
			if time.Since(asked) > 3*time.Second {
				w.Run("xdotool", "search", "--name", "Archipelago", "windowsize", size.X, size.Y)
				asked = time.Now()
			}
			return fmt.Errorf("the window is %v, want %v", view.Size, size)
		}
		return nil
	})
}

// Kill ends the window as a crash would.
func (w *Window) Kill() {
	_ = w.Process.Process.Kill() // It may have ended already.
	_ = w.Process.Wait()
}

// Screenshot keeps a picture of the window, if ARCHY_SCREENSHOTS names a folder.
func (w *Window) Screenshot(name string) {
	w.t.Helper()
	folder := os.Getenv(screenshotsVariable)
	if folder == "" {
		return
	}
	time.Sleep(500 * time.Millisecond) // For the frame to be drawn.
	w.SavePicture(filepath.Join(folder, strings.ReplaceAll(w.t.Name(), "/", "-")+"-"+name+".png"))
}

// SavePicture writes what the window shows as a PNG file.
func (w *Window) SavePicture(path string) {
	w.t.Helper()
	file, err := os.Create(path)
	if err != nil {
		w.t.Fatal(err)
	}
	defer file.Close()
	if err := png.Encode(file, w.Pixels(image.Rectangle{Max: w.Look().Size})); err != nil {
		w.t.Fatal(err)
	}
}
