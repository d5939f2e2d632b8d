package web

import (
	"context"
	"encoding/json"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"archipelago-terminal/api/client"
)

const (
	// window is how much output may be sent that the browser has not yet drawn. Past it we stop
	// reading, and tmux skips what it must.
	window = 128 << 10
	// pulse is the pause between signs of life, which the page listens for too.
	pulse = 10 * time.Second
	// stallPatience is how long a browser may neither draw nor answer before it loses the session.
	stallPatience = time.Minute
)

// relay carries bytes both ways, with no queue of its own. It reports whether it was tmux's side that ended.
func relay(ctx context.Context, socket *websocket.Conn, terminal *client.Attachment) (detached bool) {
	// Ending a read or write by its context would close the socket before the browser is told why.
	lasting := context.WithoutCancel(ctx)
	ctx, end := context.WithCancel(ctx)
	defer end()
	context.AfterFunc(ctx, func() { terminal.Close() })
	var undrawn atomic.Int64
	drawn := make(chan struct{}, 1)
	go func() {
		defer end()
		for {
			kind, frame, err := socket.Read(lasting)
			var o order
			switch {
			case err != nil:
				return
			case kind == websocket.MessageBinary:
				_, _ = terminal.Write(frame) // The reader sees a terminal that has closed.
			case json.Unmarshal(frame, &o) != nil:
				return
			case o.Drawn > 0:
				undrawn.Add(-int64(min(o.Drawn, 2*window)))
				select {
				case drawn <- struct{}{}:
				default:
				}
			case o.Cols > 0:
				_ = terminal.Resize(min(o.Cols, maxCols), min(o.Rows, maxRows))
			}
		}
	}()
	go keepAlive(ctx, socket)

	stalled := time.AfterFunc(stallPatience, func() { _ = socket.CloseNow() })
	defer stalled.Stop()
	for buffer := make([]byte, 32<<10); ; {
		stalled.Stop()
		n, err := terminal.Read(buffer)
		if err != nil {
			return ctx.Err() == nil
		}
		stalled.Reset(stallPatience)
		undrawn.Add(int64(n))
		if socket.Write(lasting, websocket.MessageBinary, buffer[:n]) != nil {
			return false
		}
		for undrawn.Load() > window {
			select {
			case <-drawn:
			case <-ctx.Done():
				return false
			}
		}
	}
}

// keepAlive frees the session from a browser that has vanished.
func keepAlive(ctx context.Context, socket *websocket.Conn) {
	for tick := time.Tick(pulse); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), stallPatience)
		err := socket.Write(limited, websocket.MessageText, []byte(`{"state":"alive"}`))
		if err == nil {
			err = socket.Ping(limited)
		}
		cancel()
		if err != nil {
			_ = socket.CloseNow()
			return
		}
	}
}
