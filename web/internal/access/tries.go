package access

import (
	"net/netip"
	"slices"
	"sync"
	"time"
)

// The failed sign-ins that are heard in a minute.
const triesFromOne, triesFromAll = 5, 60

// Tries bounds guessing.
type Tries struct {
	mu     sync.Mutex
	recent []*try
}

type try struct {
	from netip.Prefix
	at   time.Time
}

// Begin counts a try as failed before it is judged, so that many at once earn no more. forgive takes that back.
func (t *Tries) Begin(address netip.Addr) (forgive func(), heard bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	// One machine can have a whole IPv6 network's addresses.
	from, _ := address.Prefix(min(address.BitLen(), 64))
	t.recent = slices.DeleteFunc(t.recent, func(old *try) bool { return time.Since(old.at) > time.Minute })
	own := slices.DeleteFunc(slices.Clone(t.recent), func(other *try) bool { return other.from != from })
	if len(own) >= triesFromOne || len(t.recent) >= triesFromAll {
		return nil, false
	}
	this := &try{from, time.Now()}
	t.recent = append(t.recent, this)
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.recent = slices.DeleteFunc(t.recent, func(other *try) bool { return other == this })
	}, true
}
