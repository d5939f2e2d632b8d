package terminal

import (
	"io"
	"sync"

	"archipelago-terminal/terminal/input"
)

const (
	// maxWaitingInput leaves room to type behind the largest paste.
	maxWaitingInput = input.MaxPaste + 1<<20
	// maxWaitingReplies bounds the answers owed to a program that asks and never reads.
	maxWaitingReplies = 64 << 10
)

// outbox queues bytes for the program, so that a full PTY blocks neither the window nor the parser.
type outbox struct {
	mu      sync.Mutex
	changed *sync.Cond
	waiting []byte
	replies int       // How many of the waiting bytes are replies.
	to      io.Writer // Nil while there is no connection.
	holding bool      // Input is kept for a connection to come.
}

func newOutbox() *outbox {
	o := new(outbox)
	o.changed = sync.NewCond(&o.mu)
	return o
}

// send queues input whole, or reports that there is no room for it.
func (o *outbox) send(data []byte) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.queue(data)
}

func (o *outbox) reply(data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.replies+len(data) <= maxWaitingReplies && o.queue(data) {
		o.replies += len(data)
	}
}

func (o *outbox) queue(data []byte) bool {
	if len(o.waiting)+len(data) > maxWaitingInput {
		return false
	}
	if o.to != nil || o.holding {
		o.waiting = append(o.waiting, data...)
		o.changed.Broadcast()
	}
	return true
}

// reset drops the connection and whatever waited for it: input is never replayed.
func (o *outbox) reset(hold bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.to, o.waiting, o.replies, o.holding = nil, nil, 0, hold
	o.changed.Broadcast()
}

// hold keeps input from now on, with any that is kept already.
func (o *outbox) hold() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.holding = true
}

// open starts writing to a connection, beginning with what was held for it.
func (o *outbox) open(to io.Writer) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.to, o.holding = to, false
	go func() {
		for data := o.take(to); data != nil; data = o.take(to) {
			// A failed write means that the connection has closed, which its reader reports.
			_, _ = to.Write(data)
		}
	}()
}

// take waits for bytes, and returns nil once to is no longer the connection.
func (o *outbox) take(to io.Writer) []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.to == to && len(o.waiting) == 0 {
		o.changed.Wait()
	}
	if o.to != to {
		return nil
	}
	data := o.waiting
	o.waiting, o.replies = nil, 0
	return data
}
