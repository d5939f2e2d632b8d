package terminal

import (
	"context"
	"io"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/terminal/screen"
)

// readSize is the most output parsed in one hold of the lock.
const readSize = 64 << 10

// Connection is a program's end of the terminal. Close must unblock Read and Write.
type Connection interface {
	io.ReadWriteCloser
	Resize(cols, rows int) error
}

// Backlog is implemented by a Connection to a multiplexer, which keeps the
// history itself and may split the screen into panes.
type Backlog interface {
	// Widths is how it measures emoji.
	Widths() screen.Widths
	Panes(ctx context.Context) ([]wire.Pane, error)
	SelectPane(ctx context.Context, pane string) error
	// ResizePane leaves a width or a height of 0 as it is.
	ResizePane(ctx context.Context, pane string, cols, rows int) error
	History(ctx context.Context, pane string) (wire.History, error)
	StyledRows(ctx context.Context, pane string, scrolled, first, count int) (string, error)
}

type stream struct {
	conn    Connection
	backlog Backlog // Nil on a bare PTY.
}

// HoldInput keeps what is typed from now on for the next connection. Without
// it, and after Disconnect, input that has no connection is dropped.
func (t *Terminal) HoldInput() { t.outbox.reset(true) }

// Connect shows a connection until it closes, and then calls closed, unless
// Disconnect came first. The last screen stays.
func (t *Terminal) Connect(conn Connection, closed func()) {
	s := &stream{conn: conn}
	s.backlog, _ = conn.(Backlog)
	t.change(func() {
		t.stream = s
		t.resizeConnection()
	})
	if s.backlog == nil {
		t.outbox.open(conn)
	} else {
		t.outbox.hold() // Until it draws.
	}
	go func() {
		t.read(s)
		fyne.Do(func() {
			if t.stream == s {
				t.Disconnect()
				closed()
			}
		})
	}()
}

// Disconnect closes the connection, if there is one, and drops input that was not yet written.
// A gesture that is under way ends here, so that none of it reaches the next connection.
func (t *Terminal) Disconnect() {
	var s *stream
	t.change(func() { s, t.stream = t.stream, nil })
	t.outbox.reset(false)
	t.pointer.gesture, t.pointer.clicks = nil, 0
	t.BackToLive()
	call(t.events.Redirected)
	if s != nil {
		_ = s.conn.Close() // Nothing more is read or written either way.
	}
}

// currentStream returns the connection that is shown, or nil. Any goroutine may call it.
func (t *Terminal) currentStream() *stream {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stream
}

func (t *Terminal) read(s *stream) {
	buffer := make([]byte, readSize)
	// A multiplexer redraws everything, and takes input only once it has begun to.
	starting := s.backlog != nil
	for {
		n, err := s.conn.Read(buffer)
		t.change(func() {
			if t.stream != s || n == 0 {
				return
			}
			if starting {
				starting = false
				t.screen.Reset()
				t.screen.SetWidths(s.backlog.Widths())
				t.outbox.open(s.conn)
			}
			_, _ = t.screen.Write(buffer[:n]) // The model accepts any bytes.
			t.parsed += n
		})
		if err != nil {
			return
		}
	}
}

// resizeConnection tells the program the size. The caller holds t.mu.
func (t *Terminal) resizeConnection() {
	if t.stream != nil {
		// A failure means that the connection has closed, which its reader reports.
		_ = t.stream.conn.Resize(t.screen.Size())
	}
}
