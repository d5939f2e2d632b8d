package bus

import (
	"context"
	"os"
	"time"
)

// stopPause is the pause between looks at a service that is stopping.
const stopPause = 5 * time.Millisecond

// MarkStopped records that the helper is stopping on purpose, so that watchers do not start it again.
func (s *Server) MarkStopped() {
	files := s.service.locations
	_ = os.Rename(files.address, files.stopped) // If this fails, a watcher only restarts the helper.
}

func (s *Service) stoppedOnPurpose() bool { return exists(s.locations.stopped) }

type unaskedKey struct{}

// Unasked marks calls that no person made. They do not start a helper that was stopped on purpose.
func Unasked(ctx context.Context) context.Context { return context.WithValue(ctx, unaskedKey{}, true) }

func isUnasked(ctx context.Context) bool { return ctx.Value(unaskedKey{}) != nil }

// Stop stops the helper, if it is running, and waits until it has gone. The owner service has no such method.
func (c *Client) Stop(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for ctx.Err() == nil {
		if conn := c.find(ctx); conn != nil {
			_, err := c.invoke(ctx, conn, "Stop")
			conn.Close()
			// Only a refusal is a failure, because the helper may be gone before its answer arrives.
			if refusal := c.service.refusalIn(err); refusal != nil {
				return refusal
			}
			return c.awaitStop(ctx)
		}
		if !c.service.lockHeld() {
			return nil
		}
		// The holder is still starting, or can no longer be found. In the second case this makes it stop.
		c.service.touchLock()
		sleep(ctx, startPause)
	}
	return c.service.messages.notStopped
}

// awaitStop returns once the helper has released its lock file, or somebody has started the next one.
func (c *Client) awaitStop(ctx context.Context) error {
	for c.service.stoppedOnPurpose() && c.service.lockHeld() {
		sleep(ctx, stopPause)
		if ctx.Err() != nil {
			return c.service.messages.notStopped
		}
	}
	return nil
}
