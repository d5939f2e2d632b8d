// Package notify tells the owner's phone what needs them, through an ntfy topic.
package notify

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
)

const (
	// gathering lets things that happen together be sent together, and bounds how often we look.
	gathering = time.Second
	// secondLook is the pause before another look at what was held back.
	secondLook = 15 * time.Second
	// The pause after a failure doubles, between these two.
	firstRetry, lastRetry = 30 * time.Second, 15 * time.Minute
	// newsLife is how long something that needs no answer is worth telling.
	newsLife = time.Hour
	// memory is how long we remember having told of something that is over.
	memory = 7 * 24 * time.Hour
	// mostApart is how many alerts at once get a message each. More get one between them.
	mostApart = 3
)

// Alert is something that is so now, and that the owner is told of once.
type Alert struct {
	Key     string // It is the same for as long as the thing lasts, also for the next helper.
	Subject string // The id of its session or run, if any.
	Text    string // Our own words, with nothing of the owner's work in them.
	Detail  string // Names, commands or output, for an owner who has asked for those.
	Route   string // Its place in the browser's page, such as "/ask/ID".
	// At is when it happened. It is set only for news, which waits for no answer.
	At time.Time
	// Took is how long a task that has ended ran.
	Took time.Duration
}

func (a Alert) isNews() bool { return !a.At.IsZero() }

// Options are what a Notifier needs.
type Options struct {
	Store  *store.Store
	Alerts func(context.Context) []Alert
	// InUse reports whether somebody has just typed in a session.
	InUse func(session string) bool
	// Wake says that the alerts may have changed.
	Wake chan struct{}
	// Transport carries messages. Nil is the usual one.
	Transport http.RoundTripper
}

// Notifier is safe for concurrent use. It sets a timer only while something is held back.
type Notifier struct {
	Options

	mu      sync.Mutex // Covers the fields below. It is never held while a message is sent.
	record  record
	viewers map[string]viewer
	problem string
	retry   time.Duration
	retryAt time.Time
}

// Open loads the owner's choices, and sends until ctx is done.
func Open(ctx context.Context, options Options) *Notifier {
	n := &Notifier{Options: options, viewers: map[string]viewer{}}
	n.load()
	go n.run(ctx)
	return n
}

func (n *Notifier) wake() {
	select {
	case n.Wake <- struct{}{}:
	default:
	}
}

func (n *Notifier) run(ctx context.Context) {
	again := time.NewTimer(0)
	for {
		select {
		case <-n.Wake:
		case <-again.C:
		case <-ctx.Done():
			return
		}
		if !n.Status().Enabled {
			continue
		}
		select {
		case <-time.After(gathering):
		case <-ctx.Done():
			return
		}
		if isHeldBack := n.look(ctx); isHeldBack {
			again.Reset(secondLook)
		}
	}
}

// look sends what is due, and reports whether anything is left for later.
func (n *Notifier) look(ctx context.Context) (isHeldBack bool) {
	var due []Alert
	for _, alert := range n.untold(n.Alerts(ctx)) {
		switch {
		case !n.isWatched(alert):
			due = append(due, alert)
		case alert.isNews():
			n.markSeen(alert)
		default:
			isHeldBack = true // The owner may walk away from it.
		}
	}

	batches := slices.Collect(slices.Chunk(due, 1))
	if len(due) > mostApart {
		batches = [][]Alert{due}
	}
	for _, batch := range batches {
		if !n.send(ctx, batch) {
			isHeldBack = true
		}
	}
	return isHeldBack
}

// untold picks the alerts that are worth telling, and have not been told.
func (n *Notifier) untold(alerts []Alert) (untold []Alert) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for key, at := range n.record.Told {
		if time.Since(at) > memory && !slices.ContainsFunc(alerts, func(a Alert) bool { return a.Key == key }) {
			delete(n.record.Told, key)
		}
	}
	for _, alert := range alerts {
		_, isTold := n.record.Told[alert.Key]
		isOld := alert.isNews() && (alert.At.Before(n.record.Since) || time.Since(alert.At) > newsLife)
		isShort := alert.Took > 0 && alert.Took < time.Duration(n.record.LongSeconds)*time.Second
		if !isTold && !isOld && !isShort {
			untold = append(untold, alert)
		}
	}
	return untold
}

func (n *Notifier) markSeen(alert Alert) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.record.Told[alert.Key] = time.Now()
	_ = n.save() // At worst the next helper tells of it.
}

// send posts one message for some alerts, and reports whether it did.
func (n *Notifier) send(ctx context.Context, alerts []Alert) bool {
	topic, message, may := n.reserve(alerts)
	if !may {
		return false
	}
	err := n.post(ctx, topic, message)

	n.mu.Lock()
	defer n.mu.Unlock()
	n.noteOutcome(err)
	// A helper that is stopping cannot know whether the message arrived.
	if err != nil && ctx.Err() == nil {
		for _, alert := range alerts {
			delete(n.record.Told, alert.Key)
		}
		n.retry = min(max(2*n.retry, firstRetry), lastRetry)
		n.retryAt = time.Now().Add(n.retry)
	}
	_ = n.save() // At worst the next helper does not try again.
	return err == nil
}

// reserve records alerts as told before they are sent, so that a killed helper repeats none.
func (n *Notifier) reserve(alerts []Alert) (topic string, _ message, may bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	isNews := !slices.ContainsFunc(alerts, func(a Alert) bool { return !a.isNews() })
	if n.record.URL == "" || time.Now().Before(n.retryAt) || !n.record.hasRoom(isNews) {
		return "", message{}, false
	}
	for _, alert := range alerts {
		n.record.Told[alert.Key] = time.Now()
	}
	_ = n.save() // A full disk is just what the owner should hear of.
	return n.record.URL, n.record.compose(alerts, isNews), true
}

// noteOutcome needs the lock.
func (n *Notifier) noteOutcome(err error) {
	if err != nil {
		n.problem = err.Error()
		return
	}
	n.problem = ""
	n.retry = 0
	n.retryAt = time.Time{}
	n.record.notePost()
}

// Test sends a message now.
func (n *Notifier) Test(ctx context.Context) error {
	n.mu.Lock()
	topic := n.record.URL
	hasRoom := n.record.hasRoom(false)
	test := n.record.compose([]Alert{{Text: "Notifications work.", Route: "/"}}, true)
	n.mu.Unlock()
	if topic == "" {
		return wire.Errorf(wire.Conflict, "Notifications are off. Turn them on with `archy notify enable URL`.")
	}
	if !hasRoom {
		return wire.Errorf(wire.Limit, "Too many messages have been sent lately. Try again in ten minutes.")
	}

	err := n.post(ctx, topic, test)
	n.mu.Lock()
	defer n.mu.Unlock()
	n.noteOutcome(err)
	return err
}
