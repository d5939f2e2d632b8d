package codex

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/talk"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
)

const (
	// lookPause is the pause between looks at a Codex that is starting.
	lookPause = 25 * time.Millisecond
	// headStart is how long a silent interface gets to connect before we do.
	headStart = 10 * time.Second
	// retryPause doubles after each failure to connect, up to a minute.
	retryPause = 100 * time.Millisecond
	// streamGap is the least time between two announcements of text that is streaming in.
	streamGap = 80 * time.Millisecond

	starting = "Codex is starting."
	lost     = "Codex's app-server does not answer. Quit Codex in the terminal, and resume the conversation."
)

// Options say which Codex a Link is for.
type Options struct {
	Process proc.ID // The interface.
	Scope   string  // Its session's folder.
	// HasSpoken reports whether the interface has sent a status sequence, and so is connected.
	HasSpoken func() bool
	// PaneTitle returns the title of its pane.
	PaneTitle func() string
	// Changed is for any change of State, and Streamed for one of its Live alone. Neither may block.
	Changed, Streamed func()
}

// Link is the helper's connection to one pane's app-server. It implements talk.Link.
type Link struct {
	Options
	ctx   context.Context
	close func()

	replying sync.Mutex // It is held while a message's question is answered.

	mu        sync.Mutex // Covers the fields below, and is held while a message from the server is handled.
	conn      *conn      // It is nil while there is no connection.
	closed    string     // Why there is none.
	isLost    bool
	lookups   int // The calls that are still finding out what the server holds.
	threads   map[string]*thread
	shown     string // The thread that the interface shows.
	requests  []*request
	streaming *time.Timer // It is set while an announcement is due.
}

var _ talk.Link = (*Link)(nil)

// Open connects in the background, and again whenever the connection is lost.
func Open(ctx context.Context, options Options) *Link {
	l := &Link{Options: options, closed: starting}
	l.ctx, l.close = context.WithCancel(ctx)
	if l.mayConnect() {
		l.lookups = 1 // So that nobody takes the empty state for the truth.
	}
	go l.run()
	return l
}

// Close ends the connection.
func (l *Link) Close() { l.close() }

func (l *Link) socket() string { return socketPath(l.Scope, l.Process.PID) }

func (l *Link) run() {
	if reason := l.awaitServer(); reason != "" {
		l.disconnect(reason+" "+talk.UseTerminal, false)
		return
	}
	for pause := retryPause; l.ctx.Err() == nil; pause = min(2*pause, time.Minute) {
		if c, err := dial(l.ctx, l.socket()); err == nil {
			l.greet(c)
			c.listen(l.ctx, l.receive)
			l.disconnect(starting, false)
		} else {
			l.disconnect(lost, true)
		}
		l.sleep(pause)
	}
}

func (l *Link) sleep(pause time.Duration) {
	select {
	case <-time.After(pause):
	case <-l.ctx.Done():
	}
}

// mayConnect lets the interface go first, since Codex names a server's first client in its logs and requests.
func (l *Link) mayConnect() bool {
	info, err := os.Lstat(l.socket())
	return err == nil && (l.HasSpoken() || time.Since(info.ModTime()) > headStart)
}

// awaitServer returns "" when it is time to connect, or else says why this Codex has no server.
func (l *Link) awaitServer() (reason string) {
	for l.ctx.Err() == nil && !l.mayConnect() {
		// This is read first, because the launcher leaves one of the two files before it becomes Codex.
		launching := l.Process.RunsThisProgram()
		if recorded, _ := os.ReadFile(reasonPath(l.Scope, l.Process.PID)); len(recorded) > 0 {
			return string(recorded)
		}
		if _, err := os.Lstat(l.socket()); err != nil && !launching {
			return "This Codex was not started by `archy agent`, or by typing `codex` in Bash."
		}
		l.sleep(lookPause)
	}
	return ""
}

func (l *Link) disconnect(why string, isLost bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conn = nil
	l.closed = why
	l.isLost = isLost
	l.lookups = 0
	l.threads = nil
	l.requests = nil
	l.Changed()
}

// greet begins to learn what the server holds.
func (l *Link) greet(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conn = c
	l.isLost = false
	l.lookups = 0
	l.threads = map[string]*thread{}
	l.lookUp("initialize", greeting(), func(gjson.Result, error) {
		_ = c.write(object{"method": "initialized"}) // If this fails, so does the next call.
		l.lookUp("thread/loaded/list", object{}, func(loaded gjson.Result, _ error) {
			for _, id := range loaded.Get("data").Array() {
				l.threadOf(id.Str)
			}
		})
	})
}

// lookUp makes a call whose outcome changes the state. Both it and then run with the lock held.
func (l *Link) lookUp(method string, params object, then func(gjson.Result, error)) {
	err := l.conn.start(method, params, func(result gjson.Result, err error) {
		l.mu.Lock()
		defer l.mu.Unlock()
		then(result, err)
		l.lookups--
		l.Changed()
	})
	if err == nil {
		l.lookups++
	}
}

// stream announces a change of the live messages, soon.
func (l *Link) stream() {
	if l.streaming != nil {
		return
	}
	l.streaming = time.AfterFunc(streamGap, func() {
		l.mu.Lock()
		l.streaming = nil
		l.mu.Unlock()
		l.Streamed()
	})
}

// State returns what is known now.
func (l *Link) State() talk.State {
	l.mu.Lock()
	defer l.mu.Unlock()
	state := talk.State{Asks: l.asks(), Signal: l.signal(), Connecting: l.lookups > 0 || l.awaitsReplay()}
	shown := l.threads[l.shown]
	switch {
	case l.conn == nil:
		state.Closed = l.closed
	case shown == nil:
		state.Closed = "Codex has not opened a conversation yet. It may be asking something in the terminal."
	default:
		state.Conversation = shown.id
		state.Title = shown.name
		state.Log = shown.log
		state.Live = shown.live()
	}
	return state
}

// signal is empty while Codex is idle, because only its interface knows of dialogs such as a plan's approval.
func (l *Link) signal() agents.Signal {
	if l.isLost {
		return agents.Signal{Attention: wire.Errored, Detail: "Its app-server does not answer", At: time.Now()}
	}
	for _, t := range l.threads {
		if t.waiting && !l.hasRequest(t) && time.Since(t.changedAt) >= replayPatience {
			return agents.Signal{Attention: wire.NeedsYou, Detail: "It asks a question", At: time.Now()}
		}
	}
	if shown := l.threads[l.shown]; shown != nil && shown.active {
		return agents.Signal{Attention: wire.Working, At: time.Now()}
	}
	return agents.Signal{}
}
