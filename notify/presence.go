package notify

import (
	"maps"
	"net"
	"net/url"
	"time"

	"archipelago-terminal/api/wire"
)

// viewer is a window or a browser that the owner is looking at.
type viewer struct {
	subject string
	until   time.Time
}

// Looking notes what a front end shows, and where a browser has the page.
func (n *Notifier) Looking(looking wire.Looking) {
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.viewers, func(_ string, v viewer) bool { return time.Now().After(v.until) })
	if n.viewers[looking.Viewer].subject != looking.Subject {
		n.wake()
	}
	n.viewers[looking.Viewer] = viewer{subject: looking.Subject, until: time.Now().Add(wire.LookingLease)}

	// A browser is signed in at one origin only, so links must use that. A phone cannot use a loopback one.
	origin := originOf(looking.Gateway)
	if origin != "" && origin != n.record.Gateway && (!isLoopback(origin) || isLoopback(n.record.Gateway)) {
		n.record.Gateway = origin
		_ = n.save() // The browser says it again soon.
	}
}

// isLoopback also holds for no origin at all.
func isLoopback(origin string) bool {
	parsed, _ := url.Parse(origin) // It comes from originOf.
	host := parsed.Hostname()
	return host == "" || host == "localhost" || net.ParseIP(host).IsLoopback()
}

// isWatched reports whether the owner can see an alert without being told.
func (n *Notifier) isWatched(alert Alert) bool {
	if alert.Subject != "" && n.InUse(alert.Subject) {
		return true
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, v := range n.viewers {
		shows := v.subject == wire.Everything || (v.subject != "" && v.subject == alert.Subject)
		if shows && time.Now().Before(v.until) {
			return true
		}
	}
	return false
}
