// Package surface shows pixels on an X display without OpenGL, through shared memory.
package surface

import (
	"errors"
	"fmt"
	"image"
	"unsafe"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/display/xconn"
)

// Surface is a child window that shows a frame held in shared memory. It asks
// for no input, so keys and the pointer go to its parent. Use it from one goroutine.
type Surface struct {
	conn    *xgb.Conn
	window  xproto.Window
	context xproto.Gcontext
	depth   byte

	segment shm.Seg
	memory  []byte
	size    image.Point
}

// Open makes a hidden surface inside parent. It calls exposed, on
// another goroutine, when the server has lost some of the pixels.
func Open(parent uintptr, exposed func()) (*Surface, error) {
	conn, err := xconn.Open("")
	if err != nil {
		return nil, fmt.Errorf("connect to the display: %w", err)
	}
	s := &Surface{conn: conn}
	if err := s.create(xproto.Window(parent)); err != nil {
		conn.Close()
		return nil, err
	}
	go func() {
		for {
			event, err := conn.WaitForEvent()
			if event == nil && err == nil {
				return
			}
			if e, ok := event.(xproto.ExposeEvent); ok && e.Count == 0 {
				exposed()
			}
		}
	}()
	return s, nil
}

func (s *Surface) create(parent xproto.Window) error {
	if err := errors.Join(shm.Init(s.conn), shape.Init(s.conn)); err != nil {
		return err
	}
	geometry, err := xproto.GetGeometry(s.conn, xproto.Drawable(parent)).Reply()
	if err != nil {
		return err
	}
	s.depth = geometry.Depth
	if s.depth != 24 && s.depth != 32 {
		return fmt.Errorf("the window has %d bits a pixel", s.depth)
	}
	s.window, err = xproto.NewWindowId(s.conn)
	if err != nil {
		return err
	}
	s.context, err = xproto.NewGcontextId(s.conn)
	if err != nil {
		return err
	}
	xproto.CreateWindow(s.conn, s.depth, s.window, parent, 0, 0, 1, 1, 0, xproto.WindowClassInputOutput, 0,
		xproto.CwBitGravity|xproto.CwEventMask, []uint32{xproto.GravityNorthWest, xproto.EventMaskExposure})
	return xproto.CreateGCChecked(s.conn, s.context, xproto.Drawable(s.window), 0, nil).Check()
}

// Allocate replaces the frame and returns its 0xAARRGGBB pixels, valid until
// the next Allocate or Close. It fails where the display is on another machine.
func (s *Surface) Allocate(size image.Point) ([]uint32, error) {
	s.release()
	id, err := unix.SysvShmGet(unix.IPC_PRIVATE, size.X*size.Y*4, unix.IPC_CREAT|0o600)
	if err != nil {
		return nil, fmt.Errorf("allocate shared memory: %w", err)
	}
	// Removal takes effect at the last detach, so even SIGKILL leaves nothing behind.
	defer unix.SysvShmCtl(id, unix.IPC_RMID, nil) //nolint:errcheck // The id is ours and valid.
	s.segment, err = shm.NewSegId(s.conn)
	if err != nil {
		return nil, err
	}
	s.memory, err = unix.SysvShmAttach(id, 0, 0)
	if err != nil {
		return nil, fmt.Errorf("attach shared memory: %w", err)
	}
	if err := shm.AttachChecked(s.conn, s.segment, uint32(id), true).Check(); err != nil {
		return nil, fmt.Errorf("share memory with the display: %w", err)
	}
	s.size = size
	return unsafe.Slice((*uint32)(unsafe.Pointer(&s.memory[0])), size.X*size.Y), nil
}

func (s *Surface) release() {
	if s.memory != nil {
		shm.Detach(s.conn, s.segment)
		_ = unix.SysvShmDetach(s.memory) // Fails only for memory that is not attached.
		s.memory = nil
	}
}

// Place shows the surface at a position in its parent. The parent shows
// through holes, which are relative to the surface.
func (s *Surface) Place(at image.Point, holes []image.Rectangle) {
	xproto.ConfigureWindow(s.conn, s.window,
		xproto.ConfigWindowX|xproto.ConfigWindowY|xproto.ConfigWindowWidth|xproto.ConfigWindowHeight,
		[]uint32{uint32(at.X), uint32(at.Y), uint32(s.size.X), uint32(s.size.Y)})
	s.reshape(shape.SoSet, image.Rectangle{Max: s.size})
	for _, hole := range holes {
		s.reshape(shape.SoSubtract, hole)
	}
	xproto.MapWindow(s.conn, s.window)
}

func (s *Surface) reshape(op shape.Op, r image.Rectangle) {
	shape.Rectangles(s.conn, op, shape.SkBounding, xproto.ClipOrderingUnsorted, s.window, 0, 0,
		[]xproto.Rectangle{rectangle(r)})
}

// Hide lets the whole parent show.
func (s *Surface) Hide() { xproto.UnmapWindow(s.conn, s.window) }

// Lower puts the surface beneath its parent's other surfaces.
func (s *Surface) Lower() {
	xproto.ConfigureWindow(s.conn, s.window, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeBelow})
}

// Present copies parts of the frame to the screen, and returns once the server has read them.
// They go in one request, so the screen never holds half of a frame.
func (s *Surface) Present(parts []image.Rectangle) {
	var all image.Rectangle
	clip := make([]xproto.Rectangle, len(parts))
	for i, part := range parts {
		all = all.Union(part)
		clip[i] = rectangle(part)
	}
	r := rectangle(all)
	xproto.SetClipRectangles(s.conn, xproto.ClipOrderingUnsorted, s.context, 0, 0, clip)
	shm.PutImage(s.conn, xproto.Drawable(s.window), s.context, uint16(s.size.X), uint16(s.size.Y),
		uint16(r.X), uint16(r.Y), r.Width, r.Height, r.X, r.Y, s.depth, xproto.ImageFormatZPixmap, 0, s.segment, 0)
	s.conn.Sync()
}

func rectangle(r image.Rectangle) xproto.Rectangle {
	return xproto.Rectangle{X: int16(r.Min.X), Y: int16(r.Min.Y), Width: uint16(r.Dx()), Height: uint16(r.Dy())}
}

// Close destroys the surface and its frame.
func (s *Surface) Close() {
	s.release()
	s.conn.Close()
}
