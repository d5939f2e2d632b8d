package codex

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/agents/talk"
	"archipelago-terminal/api/wire"
)

const (
	// refusalDelay is how soon Codex reports a command as denied, when it was.
	refusalDelay = 200 * time.Millisecond
	// refusalPatience is how long that may take on a busy machine.
	refusalPatience = 5 * time.Second
)

// request is something that the server has asked all of its clients. The first reply decides it.
type request struct {
	rpcID  string // As JSON.
	thread *thread
	turn   string
	item   *item // What an approval is about, if we know.

	// steps are what the owner is asked, one after another. Only a list of questions has more than one.
	steps   []step
	answers []wire.AskAnswer

	withdrawn chan struct{}
}

// step is one card.
type step struct {
	ask wire.Ask
	// An approval has decisions, as JSON by choice. A question has a key and options.
	decisions map[string]string
	key       string
	options   []string
}

// current returns the step that waits, or nil once our reply is on its way.
func (r *request) current() *step {
	if len(r.answers) == len(r.steps) {
		return nil
	}
	return &r.steps[len(r.answers)]
}

// requested notes a request. The server sends those that wait again, each time that we subscribe.
func (l *Link) requested(t *thread, message gjson.Result) {
	params := message.Get("params")
	r := &request{
		rpcID:     message.Get("id").Raw,
		thread:    t,
		turn:      params.Get("turnId").Str,
		item:      t.find(params.Get("itemId").Str),
		withdrawn: make(chan struct{}),
	}
	if slices.ContainsFunc(l.requests, func(other *request) bool { return other.rpcID == r.rpcID }) {
		return
	}
	r.steps = r.describe(message.Get("method").Str, params)
	if params.Get("approvalId").Str != "" {
		r.item = nil // It is about a part of a command, whose outcome says nothing of the answer.
	}
	l.requests = append(l.requests, r)
}

func (l *Link) withdraw(matches func(*request) bool) {
	l.requests = slices.DeleteFunc(l.requests, func(r *request) bool {
		if !matches(r) {
			return false
		}
		close(r.withdrawn)
		r.thread.changedAt = time.Now() // It says that it waits for a moment longer.
		return true
	})
}

func (l *Link) hasRequest(t *thread) bool {
	return slices.ContainsFunc(l.requests, func(r *request) bool { return r.thread == t })
}

func (l *Link) asks() (asks []wire.Ask) {
	for _, r := range l.requests {
		if waiting := r.current(); waiting != nil {
			asks = append(asks, waiting.ask)
		}
	}
	for _, q := range l.openQuestions() {
		asks = append(asks, q.ask)
	}
	return asks
}

// Answer decides a request.
func (l *Link) Answer(ctx context.Context, id string, answer wire.AskAnswer) error {
	l.mu.Lock()
	i := slices.IndexFunc(l.requests, func(r *request) bool { return r.current() != nil && r.current().ask.ID == id })
	if i < 0 {
		l.mu.Unlock()
		return l.answerQuestion(ctx, id, answer)
	}
	r := l.requests[i]
	r.answers = append(r.answers, answer)
	isWhole := r.current() == nil
	c := l.conn
	l.mu.Unlock()

	defer l.Changed()
	if !isWhole {
		return nil
	}
	// A write that fails closes the connection, and the next one brings the request back.
	if err := c.write(object{"id": json.RawMessage(r.rpcID), "result": r.reply()}); err != nil {
		return explain(err)
	}
	select {
	case <-r.withdrawn:
	case <-ctx.Done():
		return explain(ctx.Err())
	}
	return l.confirm(r)
}

func (r *request) reply() object {
	if decisions := r.steps[0].decisions; decisions != nil {
		return object{"decision": json.RawMessage(decisions[r.answers[0].Choices[0]])}
	}
	answers := object{}
	for i, asked := range r.steps {
		answers[asked.key] = object{"answers": []string{inWords(r.answers[i], asked.options)}}
	}
	return object{"answers": answers}
}

// confirm tells whether the terminal answered otherwise just before we did. The server does not say
// whose reply it took, but the item shows whether it was allowed.
func (l *Link) confirm(r *request) error {
	if r.item == nil || r.steps[0].decisions == nil {
		return nil
	}
	weRefused := slices.Contains([]string{wire.Deny, denyAndStop, blockHost}, r.answers[0].Choices[0])
	patience := refusalDelay
	if weRefused {
		patience = refusalPatience
	}
	select {
	case <-r.item.ended:
	case <-time.After(patience):
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	status := r.item.raw.Get("status").Str
	wasRefused := r.item.hasEnded() && (status == "declined" || status == "inProgress")
	if wasRefused != weRefused {
		return talk.ErrAnswered
	}
	return nil
}
