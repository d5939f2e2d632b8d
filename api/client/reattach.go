package client

import (
	"context"
	"time"

	"archipelago-terminal/api/bus"
	"archipelago-terminal/api/wire"
)

// maxLosses is how many attachments in a row a Viewer that is not Patient may lose quickly.
const maxLosses = 3

// Viewer is a front end's part in StayAttached. Its functions run on the goroutine that called that.
type Viewer struct {
	// Options describes the terminal as it is at each try. Takeover counts only at the first.
	Options func() AttachOptions
	// Show relays an attachment until it closes. It returns true if the viewer itself has left.
	Show func(*Attachment) (left bool, err error)
	// Patient keeps trying however often the attachment is lost, and while the helper is away.
	// That suits a window. A command has a prompt to return to, so it gives up.
	Patient bool
	// Waiting, if set, is told why the helper refused a try that will be repeated.
	Waiting func(error)
}

// StayAttached shows a session to a viewer, and attaches again whenever the attachment is lost. It returns
// why that ended, which is wire.Lost only if it gave up. It never takes back a session that was taken over.
func (c *Client) StayAttached(ctx context.Context, ref string, viewer Viewer) (wire.Outcome, error) {
	var backoff bus.Backoff
	for first := true; ctx.Err() == nil; first = false {
		options := viewer.Options()
		options.Takeover = options.Takeover && first

		began := time.Now()
		outcome, err := c.attachOnce(ctx, ref, options, viewer)
		backoff.Failed(time.Since(began))

		helperAway := wire.KindOf(err) == wire.Unavailable
		switch {
		case viewer.Patient && (helperAway || outcome == wire.Lost):
			backoff.Wait(ctx)
		case outcome == wire.Lost && backoff.Failures() < maxLosses:
			backoff.Wait(ctx)
		default:
			return outcome, err
		}
	}
	return "", ctx.Err()
}

func (c *Client) attachOnce(ctx context.Context, ref string, options AttachOptions, v Viewer) (wire.Outcome, error) {
	attachment, err := c.Attach(ctx, ref, options)
	if err != nil {
		if v.Patient && v.Waiting != nil && wire.KindOf(err) == wire.Unavailable {
			v.Waiting(err)
		}
		return "", err
	}

	left, err := v.Show(attachment)
	attachment.Close()
	if left || err != nil {
		return wire.DetachedByUser, err
	}
	return attachment.Outcome(ctx)
}
