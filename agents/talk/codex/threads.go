package codex

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

const (
	// recentTurns are read when we subscribe, for the questions in them that still wait.
	recentTurns = 5
	// replayPatience is how long a thread may say that it waits before we have its request.
	replayPatience = time.Second
	// subscribePause is the pause before another try at a thread whose log is still being made.
	subscribePause = 100 * time.Millisecond
)

// thread is a conversation that the server has loaded.
type thread struct {
	id, name, log, folder string

	known  bool // Its description has arrived.
	hidden bool // It is not saved, like the one that makes up a title.
	child  bool // It is a subagent's.

	active    bool // A turn is running.
	waiting   bool // That turn waits for an answer.
	changedAt time.Time
	turn      string // The latest.

	subscribing, subscribed bool

	items     []*item
	questions []question
}

// threadOf returns a thread, and asks for its description if it is new to us.
func (l *Link) threadOf(id string) *thread {
	if t := l.threads[id]; t != nil {
		return t
	}
	t := &thread{id: id}
	l.threads[id] = t
	l.lookUp("thread/read", object{"threadId": id}, func(result gjson.Result, err error) {
		if err == nil {
			l.describe(t, result.Get("thread"))
		}
	})
	return t
}

func (l *Link) describe(t *thread, described gjson.Result) {
	isNew := !t.known
	t.known = true
	t.name = described.Get("name").Str
	t.log = described.Get("path").Str
	t.folder = described.Get("cwd").Str
	t.hidden = described.Get("ephemeral").Bool()
	t.child = described.Get("parentThreadId").Str != ""
	if !isNew {
		return
	}
	// A notification is newer than a description that was asked for before it.
	if t.changedAt.IsZero() {
		l.setStatus(t, described.Get("status"))
	}
	if t.isMain() && l.threads[l.shown] == nil {
		l.shown = t.id
	}
	l.subscribe(t)
	go l.Locate()
}

// isMain reports whether a thread is one of the owner's conversations.
func (t *thread) isMain() bool { return t.known && !t.hidden && !t.child }

func (l *Link) setStatus(t *thread, status gjson.Result) {
	t.active = status.Get("type").Str == "active"
	t.waiting = len(status.Get("activeFlags").Array()) > 0
	t.changedAt = time.Now()
	if t.waiting {
		time.AfterFunc(replayPatience, l.Changed)
	}
}

// subscribe has the server send a thread's items and requests, those that wait already too.
// That fails until the thread has had a prompt.
func (l *Link) subscribe(t *thread) {
	if !t.known || t.hidden || t.subscribed || t.subscribing {
		return
	}
	t.subscribing = true
	page := object{"limit": recentTurns, "itemsView": "full"}
	params := object{"threadId": t.id, "excludeTurns": true, "initialTurnsPage": page}
	l.lookUp("thread/resume", params, func(result gjson.Result, err error) {
		t.subscribing = false
		if err != nil {
			l.subscribeLater(t)
			return
		}
		t.subscribed = true
		l.describe(t, result.Get("thread"))
		for _, turn := range slices.Backward(result.Get("initialTurnsPage.data").Array()) {
			t.beginTurn(turn.Get("id").Str)
			for _, raw := range turn.Get("items").Array() {
				t.recall(raw)
			}
		}
	})
}

// subscribeLater tries again for as long as a turn runs.
func (l *Link) subscribeLater(t *thread) {
	if !t.active {
		return
	}
	time.AfterFunc(subscribePause, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.threads[t.id] == t {
			l.subscribe(t)
		}
	})
}

// awaitsReplay reports whether a request is about to arrive.
func (l *Link) awaitsReplay() bool {
	for _, t := range l.threads {
		if t.waiting && !t.hidden && !l.hasRequest(t) && time.Since(t.changedAt) < replayPatience {
			return true
		}
	}
	return false
}

// Locate finds out which conversation the interface shows. Nothing announces a return to an earlier one.
func (l *Link) Locate() {
	l.mu.Lock()
	var candidates []string
	for id, t := range l.threads {
		if t.isMain() {
			candidates = append(candidates, id)
		}
	}
	l.mu.Unlock()
	if len(candidates) < 2 {
		return
	}

	title := l.PaneTitle()
	i := slices.IndexFunc(candidates, func(id string) bool { return titleNames(title, id) })
	l.mu.Lock()
	defer l.mu.Unlock()
	if i >= 0 && l.shown != candidates[i] {
		l.shown = candidates[i]
		l.Changed()
	}
}
