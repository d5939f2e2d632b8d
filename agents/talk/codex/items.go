package codex

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/api/wire"
)

const (
	// logDelay is how long a finished item stays live, until the log is sure to have it.
	logDelay = 3 * time.Second
	// maxStreamed bounds what is kept of an item's text or output while it streams.
	maxStreamed = 256 << 10
)

// item is a message, command or edit of a thread's latest turn.
type item struct {
	id       string
	turn     string
	raw      gjson.Result
	streamed []byte
	ended    chan struct{} // It is closed when the item is finished, or its turn is.
	endedAt  time.Time

	message  wire.Message
	isDrawn  bool // The message is up to date.
	isWanted bool // It is of a kind that Chat shows.
}

func (i *item) end(at time.Time) {
	if !i.hasEnded() {
		i.endedAt = at
		close(i.ended)
	}
}

func (i *item) hasEnded() bool { return !i.endedAt.IsZero() }

func (i *item) kind() string { return i.raw.Get("type").Str }

func (t *thread) find(id string) *item {
	if i := slices.IndexFunc(t.items, func(i *item) bool { return i.id == id }); i >= 0 {
		return t.items[i]
	}
	return nil
}

func (t *thread) beginTurn(id string) {
	if t.turn != id {
		t.endTurn()
		t.items = slices.DeleteFunc(t.items, (*item).isPlanUpdate)
		t.turn = id
	}
}

// endTurn drops what the turn left unfinished, which will never be in the log.
func (t *thread) endTurn() {
	t.dropUnfinished(func(i *item) bool { return !i.isPlanUpdate() })
}

func (t *thread) dropUnfinished(matches func(*item) bool) {
	for _, i := range t.items {
		if matches(i) {
			i.end(time.Unix(1, 0))
		}
	}
	t.items = slices.DeleteFunc(t.items, (*item).isLogged)
}

func (i *item) isLogged() bool { return i.hasEnded() && time.Since(i.endedAt) > logDelay }

// take notes an item that has begun or finished.
func (t *thread) take(raw gjson.Result, finished bool) {
	if raw.Get("type").Str == "userMessage" {
		// A prompt that steers cuts off the answer that was streaming.
		t.dropUnfinished(func(i *item) bool { return i.kind() == "agentMessage" })
	}
	t.items = slices.DeleteFunc(t.items, (*item).isLogged)

	id := raw.Get("id").Str
	taken := t.find(id)
	if taken == nil {
		taken = &item{id: id, turn: t.turn, ended: make(chan struct{})}
		t.items = append(t.items, taken)
	}
	taken.raw = raw
	taken.isDrawn = false
	if finished {
		taken.streamed = nil
		taken.end(time.Now())
		t.noteQuestions(raw)
	}
}

// recall notes an item from before we subscribed.
func (t *thread) recall(raw gjson.Result) {
	if t.active && raw.Get("status").Str == "inProgress" {
		t.take(raw, false)
	} else {
		t.noteQuestions(raw)
	}
}

// extend adds to an item's text or output.
func (t *thread) extend(id, delta string) {
	extended := t.find(id)
	if extended == nil || extended.hasEnded() {
		return
	}
	extended.streamed = append(extended.streamed, delta...)
	if excess := len(extended.streamed) - maxStreamed; excess > 0 {
		extended.streamed = extended.streamed[excess:]
	}
	extended.isDrawn = false
}

// planUpdate is the kind of item that we make of a turn's list of steps, which the server sends apart.
const planUpdate = "planUpdate"

func (i *item) isPlanUpdate() bool { return i.kind() == planUpdate }

func (t *thread) takePlan(params gjson.Result) {
	made := object{"type": planUpdate, "id": "plan-" + t.turn, "update": json.RawMessage(params.Raw)}
	raw, _ := json.Marshal(made) // The server sent valid JSON.
	t.take(gjson.ParseBytes(raw), false)
}

// live returns the messages that the log may not have yet.
func (t *thread) live() (messages []wire.Message) {
	for _, i := range t.items {
		if i.isLogged() {
			continue
		}
		if !i.isDrawn {
			i.message, i.isWanted = i.draw()
			i.isDrawn = true
		}
		if i.isWanted {
			messages = append(messages, i.message)
		}
	}
	return messages
}
