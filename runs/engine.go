// Package runs carries out agent runs. The rules are in runs/ledger; this package does what they ask
// for, and records what came of it. The process that holds an Engine may be killed at any instant.
package runs

import (
	"context"
	"errors"
	"log"
	"sync"
	"time"

	"archipelago-terminal/agents/roster"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions"
)

// Options are what an Engine needs.
type Options struct {
	Dirs     paths.Dirs
	Store    *store.Store
	Sessions *sessions.Manager
	Roster   *roster.Roster
	Changed  func()        // It must not block.
	Wake     chan struct{} // Has room for one, and is sent to when an attempt may have ended or a limit lifted.
}

// Engine is safe for concurrent use. At rest it sets no timer.
//
// Each run takes its steps and actions one at a time, under its own turn, so a slow repository holds up
// nobody else. Only the fast-forward also locks a repository.
type Engine struct {
	Options
	life  context.Context
	stop  func()
	timer *time.Timer
	retry chan struct{} // Is sent to when a run that the scheduler found busy is free again.

	recovered chan struct{} // Is closed once the open runs are loaded.
	working   sync.RWMutex  // Each turn holds it for reading, and Close for good.
	starting  sync.Mutex    // Makes a new run's last checks and its first event one step.

	mu           sync.Mutex      // Is never held during Git work or a write to the database.
	open         map[string]*run // A run's state is written with both mu and its turn, and read with either.
	turns        map[string]*turn
	repositories map[string]*sync.Mutex // By workspace.
}

func newEngine(options Options) *Engine {
	return &Engine{
		Options:      options,
		retry:        make(chan struct{}, 1),
		recovered:    make(chan struct{}),
		open:         map[string]*run{},
		turns:        map[string]*turn{},
		repositories: map[string]*sync.Mutex{},
	}
}

// Open starts the scheduler, which takes up the open runs where their ledgers end.
func Open(ctx context.Context, options Options) *Engine {
	e := newEngine(options)
	e.life, e.stop = context.WithCancel(ctx)
	e.timer = time.AfterFunc(0, e.wake)
	e.working.RLock()
	go func() {
		e.recover()
		e.working.RUnlock()
		close(e.recovered)
		e.schedule()
	}()
	return e
}

// Close stops any checkout that is under way, waits for the other steps, and lets no more begin.
func (e *Engine) Close() {
	e.stop()
	e.working.Lock()
}

func (e *Engine) wake() { signal(e.Wake) }

func signal(listener chan struct{}) {
	select {
	case listener <- struct{}{}:
	default:
	}
}

// recover loads the open runs, and sweeps away the scopes of attempts that their ledgers have closed.
func (e *Engine) recover() {
	rows, err := e.Store.Runs(0)
	var live []string
	for _, row := range rows {
		r, loadErr := e.load(row.ID)
		if loadErr != nil {
			err = errors.Join(err, loadErr)
			continue
		}
		e.mu.Lock()
		e.open[r.ID] = r
		e.mu.Unlock()
		for _, a := range r.Live() {
			live = append(live, a.Session)
		}
	}
	if err != nil {
		log.Printf("loading runs: %v", err) // A damaged run may own any of the scopes, so all are left.
		return
	}
	e.Sessions.SweepAttempts(live)
}
