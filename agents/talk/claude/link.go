// Package claude speaks with a running Claude Code from outside its terminal. Each of its requests is held by
// a hook that waits, and so outlives the helper. Prompts are typed into the terminal, since it has no other way in.
package claude

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/talk"
	"archipelago-terminal/agents/talk/transcript"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
	"archipelago-terminal/internal/process/proc"
)

const (
	// The terminal of a Claude Code that is starting is looked at this often, for this long.
	startingPause    = 500 * time.Millisecond
	startingPatience = 2 * time.Minute

	closedAtStart  = "Claude Code is not ready for a prompt yet. Wait a moment, or see what its terminal shows."
	closedByDialog = "Claude Code is asking something. Answer that first, or stop it."
)

// Terminal is the pane that Claude Code runs in.
type Terminal interface {
	Paste(text string) error
	Press(key string) error
	Screen() (rows []string, column int, err error)
}

// Options say which Claude Code a Link is to.
type Options struct {
	Process  proc.ID
	Home     string // Its config folder.
	Scope    string // Its session's folder.
	Terminal Terminal
	// Consented reports whether the owner has agreed to hooks. Until then no hook is asked what it holds.
	Consented func() bool
	Changed   func() // It must not block.
}

// Link implements talk.Link.
type Link struct {
	Options
	ctx    context.Context
	cancel context.CancelFunc
	typing sync.Mutex // Held while a prompt is typed, or a turn is stopped.

	mu         sync.Mutex // Covers the fields below.
	claude     proc.ID    // The process that has a status, once it is known.
	last       status
	logTitle   string // The title in the log of last's conversation.
	firstAsked time.Time
	holders    map[int]*holder // By pid.
}

var _ talk.Link = (*Link)(nil)

// Open starts to follow a Claude Code.
func Open(ctx context.Context, options Options) *Link {
	l := &Link{Options: options, holders: map[int]*holder{}}
	l.ctx, l.cancel = context.WithCancel(ctx)
	go l.watchStart()
	go func() {
		if err := l.watchHooks(); err != nil {
			log.Printf("Claude Code's requests will be shown late: %v", err)
		}
	}()
	return l
}

// Close implements talk.Link.
func (l *Link) Close() { l.cancel() }

// State implements talk.Link.
func (l *Link) State() (state talk.State) {
	now := l.status()
	state.Asks, state.Connecting = l.asks()
	state.Conversation = now.Conversation

	l.mu.Lock()
	defer l.mu.Unlock()
	state.Title = l.logTitle
	if now.Name != "" && now.NameSource != "derived" {
		state.Title = markup.OneLine(now.Name)
	}
	switch now.Status {
	case "":
		state.Closed = closedAtStart
		if !l.firstAsked.IsZero() {
			id := talk.AskID("start", l.Scope, fmt.Sprint(l.Process))
			state.Asks = append(state.Asks, talk.TerminalAsk(id, l.firstAsked))
		}
	case waiting:
		state.Closed = closedByDialog
		state.Signal = agents.Signal{Attention: wire.NeedsYou, At: time.UnixMilli(now.Since)}
	}
	return state
}

// status returns the latest status that could be read. It is empty until Claude Code has started.
func (l *Link) status() status {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.claude == (proc.ID{}) {
		l.claude, _ = findClaude(l.Home, l.Process)
	}
	now, known := readStatus(l.Home, l.claude)
	if !known {
		return l.last
	}
	if now.Conversation != l.last.Conversation {
		l.logTitle = titleInLog(l.Home, now.Conversation)
	}
	l.last = now
	return now
}

// titleInLog returns the title of a conversation that has been resumed.
func titleInLog(home, conversation string) string {
	logs, _ := fs.Glob(os.DirFS(home), "projects/*/"+conversation+".jsonl")
	if len(logs) == 0 {
		return ""
	}
	return transcript.Title(agents.ClaudeName, home, filepath.Join(home, logs[0]))
}

// watchStart looks for the questions that come before Claude Code has a status, such as whether to trust the folder.
func (l *Link) watchStart() {
	for range int(startingPatience / startingPause) {
		select {
		case <-time.After(startingPause):
		case <-l.ctx.Done():
			return
		}
		if l.status().Status != "" {
			l.Changed()
			return
		}
		if rows, _, err := l.Terminal.Screen(); err == nil && showsChoice(rows) {
			l.mu.Lock()
			l.firstAsked = time.Now()
			l.mu.Unlock()
			l.Changed()
			return
		}
	}
}

// watchHooks announces each hook as soon as it listens.
func (l *Link) watchHooks() error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	if err := watcher.Add(l.Scope); err != nil {
		return err
	}
	fetch := func() { _, _ = l.asks() } // Each new request is announced once it has been fetched.
	fetch()
	for {
		select {
		case event := <-watcher.Events:
			if event.Has(fsnotify.Create) && strings.HasSuffix(event.Name, ".sock") {
				fetch()
			}
		case err := <-watcher.Errors:
			log.Printf("watching for Claude Code's requests: %v", err)
			fetch() // Events were lost.
		case <-l.ctx.Done():
			return nil
		}
	}
}
