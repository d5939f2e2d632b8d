package web

import (
	"context"
	"log"
	"time"
)

const (
	passwordInterval = time.Second
	passwordChanged  = "This device was signed out, because the dashboard's password changed or the node restarted."
)

// followPassword signs out, until ctx is done, the browsers whose password is no longer the node's.
func (g *gateway) followPassword(ctx context.Context) {
	tick := time.Tick(passwordInterval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			g.reviewPassword(ctx)
		}
	}
}

// reviewPassword asks the lock only after it has listed the devices, so that none is judged by an
// answer that is older than its sign-in.
func (g *gateway) reviewPassword(ctx context.Context) {
	devices := g.devices.DependingOnPassword()
	if len(devices) == 0 {
		return
	}
	lock, _ := g.lock.State(ctx) // A lock that does not answer is not watching.
	if ctx.Err() != nil {
		return
	}
	for _, device := range devices {
		if device.Stands(lock.Password) {
			continue
		}
		log.Printf("the password behind %s has changed, or is no longer watched", device.ID)
		if err := g.revoke(device.ID, passwordChanged); err != nil {
			log.Print(err)
		}
	}
}
