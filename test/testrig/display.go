package testrig

import (
	"bufio"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// Display is a private X server with no window manager.
type Display struct {
	Name string // As in DISPLAY.
	Conn *xgb.Conn
	t    testing.TB
}

func init() { xgb.Logger.SetOutput(io.Discard) }

// NewDisplay starts Xvfb, with any further arguments. The test's cleanup stops it.
func NewDisplay(t testing.TB, width, height int, args ...string) *Display {
	t.Helper()
	Need(t, "xdotool")
	screen := fmt.Sprintf("%dx%dx24", width, height)
	server := exec.Command(Need(t, "Xvfb"), "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset")
	server.Args = append(server.Args, args...)
	output, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	Start(t, server, syscall.SIGTERM)
	number, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v", err)
	}
	d := &Display{Name: ":" + strings.TrimSpace(number), t: t}
	d.Conn, err = xgb.NewConnDisplay(d.Name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Conn.Close)
	return d
}

// Start runs a program until the test's cleanup, which sends it stop and waits. It also ends with the test process.
func Start(t testing.TB, cmd *exec.Cmd, stop syscall.Signal) {
	t.Helper()
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(stop) // It may have ended already.
		_ = cmd.Wait()
	})
}

// Command prepares a program to run on the display.
func (d *Display) Command(program string, args ...string) *exec.Cmd {
	d.t.Helper()
	cmd := exec.Command(Need(d.t, program), args...)
	cmd.Env = []string{"DISPLAY=" + d.Name, "LANG=C.UTF-8", "PATH=" + os.Getenv("PATH")}
	return cmd
}

// Run runs a program on the display and returns its output. A failure fails the test.
func (d *Display) Run(program string, args ...any) string {
	d.t.Helper()
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = fmt.Sprint(arg)
	}
	output, err := d.Command(program, words...).CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s %q: %v\n%s", program, words, err, output)
	}
	return string(output)
}

// Key presses chords, as xdotool names them.
func (d *Display) Key(chords ...any) {
	d.t.Helper()
	d.Run("xdotool", append([]any{"key"}, chords...)...)
}

// Type types text; a newline is Enter.
func (d *Display) Type(text string) {
	d.t.Helper()
	d.Run("xdotool", "type", "--", strings.ReplaceAll(text, "\n", "\r"))
}

// Touch is a finger that lands on the first point, moves through the rest and lifts.
func (d *Display) Touch(path ...image.Point) {
	d.t.Helper()
	args := []any{"mousemove", path[0].X, path[0].Y, "mousedown", 1}
	for _, p := range path[1:] {
		args = append(args, "sleep", 0.01, "mousemove", p.X, p.Y)
	}
	d.Run("xdotool", append(args, "mouseup", 1)...)
}

// Hover brings a mouse to a point, by way of its neighbours, as a hand does.
func (d *Display) Hover(p image.Point) {
	d.t.Helper()
	var args []any
	for step := 4; step >= 0; step-- {
		args = append(args, "mousemove", p.X+step, p.Y, "sleep", 0.01)
	}
	d.Run("xdotool", args...)
}

// SetClipboard offers text on the clipboard until the test ends.
func (d *Display) SetClipboard(text string) {
	d.t.Helper()
	cmd := d.Command("xclip", "-quiet", "-selection", "clipboard")
	cmd.Stdin = strings.NewReader(text)
	Start(d.t, cmd, syscall.SIGKILL)
	d.WaitForClipboard(text)
}

// Clipboard returns what is on the clipboard, or "" if nobody owns it.
func (d *Display) Clipboard() string {
	text, _ := d.Command("xclip", "-out", "-selection", "clipboard").Output()
	return string(text)
}

// WaitForClipboard waits until the clipboard holds text.
func (d *Display) WaitForClipboard(want string) {
	d.t.Helper()
	Eventually(d.t, func() error {
		if got := d.Clipboard(); got != want {
			return fmt.Errorf("the clipboard holds %.300q, want %.300q", got, want)
		}
		return nil
	})
}

// Pixels returns what a part of the screen shows.
func (d *Display) Pixels(r image.Rectangle) *image.RGBA {
	d.t.Helper()
	root := xproto.Setup(d.Conn).DefaultScreen(d.Conn).Root
	reply, err := xproto.GetImage(d.Conn, xproto.ImageFormatZPixmap, xproto.Drawable(root),
		int16(r.Min.X), int16(r.Min.Y), uint16(r.Dx()), uint16(r.Dy()), 0xffffffff).Reply()
	if err != nil {
		d.t.Fatal(err)
	}
	for i := 0; i < len(reply.Data); i += 4 {
		reply.Data[i], reply.Data[i+2], reply.Data[i+3] = reply.Data[i+2], reply.Data[i], 0xff
	}
	return &image.RGBA{Pix: reply.Data, Stride: 4 * r.Dx(), Rect: r}
}
