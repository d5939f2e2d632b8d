//go:build bench

package bench

import (
	"errors"
	"image"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"archipelago-terminal/test/testrig"
)

const (
	width, height = 1280, 800
	// frameGap is the silence, in milliseconds, that separates one frame's damage from the next one's.
	frameGap = 3
	// markerSGR gives a background of pure blue in every terminal, and nothing else here does.
	markerSGR = "\x1b[48;5;21m"

	keyA, keyC, keyReturn, keyControl = 38, 54, 36, 37
)

// screen is the X server, which says when pixels change and presses keys.
type screen struct {
	*testrig.Display
	t       *testing.T
	size    image.Point
	root    xproto.Window
	damaged chan struct{}
	frames  atomic.Int64
}

func newScreen(t *testing.T) *screen { return newScreenOf(t, image.Pt(width, height)) }

func newScreenOf(t *testing.T, size image.Point) *screen {
	s := &screen{Display: testrig.NewDisplay(t, size.X, size.Y), t: t, size: size, damaged: make(chan struct{}, 1)}
	s.root = xproto.Setup(s.Conn).DefaultScreen(s.Conn).Root
	must(t, errors.Join(xtest.Init(s.Conn), damage.Init(s.Conn)))
	_, err := damage.QueryVersion(s.Conn, 1, 1).Reply()
	must(t, err)
	id, err := damage.NewDamageId(s.Conn)
	must(t, err)
	must(t, damage.CreateChecked(s.Conn, id, xproto.Drawable(s.root), damage.ReportLevelRawRectangles).Check())
	go s.followDamage()
	return s
}

func (s *screen) followDamage() {
	var last xproto.Timestamp
	for {
		event, err := s.Conn.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		if change, ok := event.(damage.NotifyEvent); ok {
			if change.Timestamp-last > frameGap {
				s.frames.Add(1)
			}
			last = change.Timestamp
			select {
			case s.damaged <- struct{}{}:
			default:
			}
		}
	}
}

// showsMarker looks down the middle of the screen for the marker's colour.
func (s *screen) showsMarker() bool {
	pixels := s.Pixels(image.Rect(width/2, 0, width/2+1, height)).Pix
	for i := 0; i < len(pixels); i += 4 {
		if [3]byte(pixels[i:]) == [3]byte{0, 0, 0xff} {
			return true
		}
	}
	return false
}

// awaitMarker returns as soon as the marker is, or is not, on the screen.
func (s *screen) awaitMarker(shown bool) {
	s.t.Helper()
	patience := time.After(2 * time.Minute)
	for s.showsMarker() != shown {
		select {
		case <-s.damaged:
		case <-patience:
			s.t.Fatalf("the marker was never shown=%v", shown)
		}
	}
}

// press presses keys together, and releases them.
func (s *screen) press(keycodes ...byte) {
	for _, kind := range []byte{xproto.KeyPress, xproto.KeyRelease} {
		for _, keycode := range keycodes {
			xtest.FakeInput(s.Conn, kind, keycode, 0, s.root, 0, 0, 0)
		}
	}
}

// manage does a window manager's work for the one window there is: it fills the screen and has the keyboard.
func (s *screen) manage() {
	testrig.Eventually(s.t, func() error {
		tree, err := xproto.QueryTree(s.Conn, s.root).Reply()
		if err != nil {
			return err
		}
		for _, window := range tree.Children {
			state, err := xproto.GetWindowAttributes(s.Conn, window).Reply()
			if err == nil && state.MapState == xproto.MapStateViewable {
				const place = xproto.ConfigWindowX | xproto.ConfigWindowY
				const size = xproto.ConfigWindowWidth | xproto.ConfigWindowHeight
				xproto.ConfigureWindow(s.Conn, window, place|size, []uint32{0, 0, width, height})
				const revertTo = xproto.InputFocusPointerRoot
				return xproto.SetInputFocusChecked(s.Conn, revertTo, window, xproto.TimeCurrentTime).Check()
			}
		}
		return errors.New("no window has opened")
	})
	time.Sleep(time.Second) // For the terminal to take its new size, and finish starting.
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
