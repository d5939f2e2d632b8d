package client

import (
	"context"
	"os"
	"time"

	"github.com/gofrs/flock"

	"archipelago-terminal/helper/wire"
)

const stopRetry = 5 * time.Millisecond

// Stop stops the helper, if it is running, and waits until it has gone. Sessions keep running.
func (c *Client) Stop(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for ctx.Err() == nil {
		if conn := c.dial(ctx); conn != nil {
			defer conn.Close()
			// The helper may be gone before its answer arrives.
			if refusal := answered(invoke(ctx, conn, "Stop").Err); refusal != nil {
				return refusal
			}
			return c.awaitStop(ctx)
		}
		if !c.lockHeld() {
			return nil
		}
		// That helper is still starting, or cannot be found any more. In the second case this makes it leave.
		_ = os.Chtimes(c.dirs.Lock(), time.Now(), time.Now())
		sleep(ctx, startRetry)
	}
	return c.errNotStopped()
}

// awaitStop returns once the helper has let go of its lock, or somebody else has started the next one.
func (c *Client) awaitStop(ctx context.Context) error {
	for c.stoppedOnPurpose() && c.lockHeld() {
		sleep(ctx, stopRetry)
		if ctx.Err() != nil {
			return c.errNotStopped()
		}
	}
	return nil
}

func (c *Client) errNotStopped() error {
	return wire.Errorf(wire.Unavailable, "The helper has not stopped. It is the process that holds %s; see %s.", c.dirs.Lock(), c.log())
}

func (c *Client) lockHeld() bool {
	lock := flock.New(c.dirs.Lock(), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
