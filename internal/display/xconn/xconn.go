// Package xconn connects to an X display, safely beside the program's other connections.
package xconn

import (
	"io"
	"sync"

	"github.com/jezek/xgb"
)

var prepare = sync.OnceFunc(func() {
	xgb.Logger.SetOutput(io.Discard) // It reports a display without a cookie as a problem.
	// Each extension's Init would copy these into maps that every connection reads without a lock.
	clear(xgb.NewExtEventFuncs)
	clear(xgb.NewExtErrorFuncs)
})

// Open connects to a display, or for "" to DISPLAY. Extensions work, but only the core protocol's
// events and errors arrive.
func Open(display string) (*xgb.Conn, error) {
	prepare()
	return xgb.NewConnDisplay(display)
}
