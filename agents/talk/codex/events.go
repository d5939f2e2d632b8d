package codex

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// titleDelay is how long the interface may take to put a new conversation in its title.
const titleDelay = 500 * time.Millisecond

// receive handles one notification or request from the server.
func (l *Link) receive(message gjson.Result) {
	l.mu.Lock()
	defer l.mu.Unlock()
	method := message.Get("method").Str
	params := message.Get("params")
	if method == "thread/started" {
		l.started(params.Get("thread"))
		return
	}
	id := params.Get("threadId").Str
	if id == "" {
		return
	}
	if method == "thread/closed" || params.Get("status.type").Str == "notLoaded" {
		l.forget(id)
		return
	}

	switch {
	case message.Get("id").Exists():
		l.requested(l.threadOf(id), message)
		l.Changed()
	case method == "thread/status/changed":
		l.statusChanged(l.threadOf(id), params.Get("status"))
	case l.threads[id] != nil:
		l.notified(l.threads[id], method, params)
	}
}

func (l *Link) started(described gjson.Result) {
	id := described.Get("id").Str
	if l.threads[id] == nil {
		l.threads[id] = &thread{id: id}
	}
	l.describe(l.threads[id], described)
	if l.threads[id].isMain() {
		time.AfterFunc(titleDelay, l.Locate)
		l.Changed()
	}
}

func (l *Link) forget(id string) {
	// Codex closes its own helper threads a while after each turn, which changes nothing that we show.
	if t := l.threads[id]; t == nil || t.hidden && !t.waiting && !l.hasRequest(t) {
		delete(l.threads, id)
		return
	}
	l.withdraw(func(r *request) bool { return r.thread.id == id })
	delete(l.threads, id)
	for _, other := range l.threads {
		if l.shown == id && other.isMain() {
			l.shown = other.id
			go l.Locate()
		}
	}
	l.Changed()
}

func (l *Link) statusChanged(t *thread, status gjson.Result) {
	l.setStatus(t, status)
	if t.hidden {
		return
	}
	if t.active {
		l.subscribe(t)
	}
	if t.id != l.shown {
		go l.Locate()
	}
	l.Changed()
}

func (l *Link) notified(t *thread, method string, params gjson.Result) {
	switch {
	case method == "serverRequest/resolved":
		l.withdraw(func(r *request) bool { return r.rpcID == params.Get("requestId").Raw })
		l.Changed()
	case method == "thread/name/updated":
		t.name = params.Get("threadName").Str
		l.Changed()
	case method == "thread/reverted":
		t.items = nil
		t.questions = nil
		t.subscribed = false // Subscribing again gives its new log.
		l.subscribe(t)
	case method == "turn/started":
		t.beginTurn(params.Get("turn.id").Str)
	case method == "turn/completed":
		l.withdraw(func(r *request) bool { return r.turn == params.Get("turn.id").Str })
		t.endTurn()
		l.Changed()
	case method == "item/started", method == "item/completed":
		hadQuestions := len(t.questions) > 0
		t.take(params.Get("item"), method == "item/completed")
		if hadQuestions || len(t.questions) > 0 {
			l.Changed()
		}
		l.stream()
	case method == "turn/plan/updated":
		t.takePlan(params)
		l.stream()
	case strings.HasSuffix(method, "/delta"), method == "item/commandExecution/outputDelta":
		t.extend(params.Get("itemId").Str, params.Get("delta").Str)
		l.stream()
	}
}
