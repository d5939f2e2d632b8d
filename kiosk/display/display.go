// Package display does for the kiosk's window what a desktop would: it follows the
// screen's size, knows how long nobody has touched it, and sets its power and keyboard.
package display

import (
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/dpms"
	"github.com/jezek/xgb/screensaver"
	"github.com/jezek/xgb/xproto"

	"archipelago-terminal/internal/display/xconn"
)

// Display is a connection to the X server that DISPLAY names.
type Display struct {
	conn *xgb.Conn
	root xproto.Window
}

// Open connects, for the rest of the program's life.
func Open() (*Display, error) {
	conn, err := xconn.Open("")
	if err == nil {
		err = screensaver.Init(conn)
	}
	if err != nil {
		return nil, fmt.Errorf("the display cannot say when it is idle, so the kiosk could never lock: %w", err)
	}
	return &Display{conn, xproto.Setup(conn).DefaultScreen(conn).Root}, nil
}

// Idle returns the time since the last touch or key.
func (d *Display) Idle() (time.Duration, error) {
	info, err := screensaver.QueryInfo(d.conn, xproto.Drawable(d.root)).Reply()
	if err != nil {
		return 0, err
	}
	return time.Duration(info.MsSinceUserInput) * time.Millisecond, nil
}

// Fill keeps a window the size of the screen, as that is rotated or replaced.
func (d *Display) Fill(window uintptr) {
	xproto.ChangeWindowAttributes(d.conn, d.root, xproto.CwEventMask, []uint32{xproto.EventMaskStructureNotify})
	go func() {
		for {
			event, err := d.conn.WaitForEvent()
			if event == nil && err == nil {
				return
			}
			if screen, ok := event.(xproto.ConfigureNotifyEvent); ok {
				d.resize(xproto.Window(window), screen.Width, screen.Height)
			}
		}
	}()
}

// resize also moves the window to the top left corner.
func (d *Display) resize(window xproto.Window, width, height uint16) {
	const position = xproto.ConfigWindowX | xproto.ConfigWindowY
	const size = xproto.ConfigWindowWidth | xproto.ConfigWindowHeight
	xproto.ConfigureWindow(d.conn, window, position|size, []uint32{0, 0, uint32(width), uint32(height)})
}

// PowerOff switches the monitor off until the next touch or key, if it can be.
func (d *Display) PowerOff() {
	if dpms.Init(d.conn) == nil {
		dpms.SetTimeouts(d.conn, 0, 0, 0) // Only we decide when.
		dpms.Enable(d.conn)
		dpms.ForceLevel(d.conn, dpms.DPMSModeOff)
	}
}

// SetKeyboard gives physical keyboards an XKB layout.
func SetKeyboard(layout string) error {
	if output, err := exec.Command("setxkbmap", "-layout", layout).CombinedOutput(); err != nil {
		failure := fmt.Errorf("a physical keyboard keeps its old layout, since setxkbmap failed: %s", output)
		return errors.Join(failure, err)
	}
	return nil
}
