// Package runs carries out agent runs. The rules are in runs/ledger; this package does what they ask
// for, and records what came of it. The process that holds an Engine may be killed at any instant.
package runs

import (
	"cmp"
	"context"
	"errors"
	"log"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/roster"
	"archipelago-terminal/helper/store"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/paths"
	"archipelago-terminal/runs/internal/git"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/sessions"
)

// storageRetry is the pause after the ledger could not be written.
const storageRetry = 30 * time.Second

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
type Engine struct {
	Options
	timer *time.Timer

	mu   sync.Mutex // Held through each step and action. Readers go to the database instead.
	open map[string]*run
}

// run is a ledger's state, and where its files are.
type run struct {
	ledger.Run
	dir string
}

func (r *run) repository() git.Checkout {
	return git.Checkout{Dir: r.Workspace, Lock: filepath.Join(r.dir, "git.lock")}
}

func (r *run) worktree() git.Worktree {
	checkout := git.Checkout{Dir: r.Charter.Worktree, Lock: r.repository().Lock}
	return git.Worktree{Checkout: checkout, Index: filepath.Join(r.dir, "index"), Base: r.Base.Tree, Private: ledger.ControlFolder}
}

func (r *run) branch() string { return "archy/run-" + r.ID }
func (r *run) keeper() string { return "refs/archy/" + r.ID }
func (r *run) trunk() string  { return "refs/heads/" + r.Charter.Trunk }

// Open starts the scheduler, which takes up the open runs where their ledgers end.
func Open(ctx context.Context, options Options) *Engine {
	e := &Engine{Options: options, open: map[string]*run{}}
	e.timer = time.AfterFunc(0, e.wake)
	e.mu.Lock()
	go func() {
		e.recover()
		e.mu.Unlock()
		for ctx.Err() == nil {
			select {
			case <-e.Wake:
				e.schedule()
			case <-ctx.Done():
			}
		}
	}()
	return e
}

// Close waits for the step in progress, and lets no other begin.
func (e *Engine) Close() { e.mu.Lock() }

func (e *Engine) wake() {
	select {
	case e.Wake <- struct{}{}:
	default:
	}
}

// recover loads the open runs, and sweeps away the scopes of attempts that their ledgers have closed.
func (e *Engine) recover() {
	rows, err := e.Store.Runs(0)
	var live []string
	for _, row := range rows {
		r, loadErr := e.load(row.ID)
		if err = errors.Join(err, loadErr); loadErr != nil {
			continue
		}
		e.open[r.ID] = r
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

// schedule gives each open run one step, oldest first. A step that records anything asks for another round.
func (e *Engine) schedule() {
	e.mu.Lock()
	queue := slices.SortedFunc(maps.Values(e.open), func(a, b *run) int { return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID)) })
	e.mu.Unlock()
	for _, r := range queue {
		e.mu.Lock()
		if err := e.step(r); err != nil {
			e.hold(r, err)
		}
		e.mu.Unlock()
	}
}

// hold leaves a step that failed to the owner, since trying it again unchanged would fail again.
func (e *Engine) hold(r *run, cause error) {
	reason := cause.Error()
	if wire.KindOf(cause) == wire.Failed {
		reason = "The run could not go on: " + reason + ". Mend that, and resume."
	}
	_, unstored := errors.AsType[*store.Error](cause)
	if unstored || r.Halt != "" || e.record(r, ledger.Event{Kind: ledger.Halted, Intent: ledger.Trouble, Reason: agents.Scrub(reason)}) != nil {
		log.Printf("run %s waits: %s", r.ID, agents.Scrub(cause.Error()))
		e.timer.Reset(storageRetry)
	}
}

func (e *Engine) step(r *run) error {
	steps := ledger.Next(r.Run)
	stopping := slices.Contains(steps, ledger.Step{Do: ledger.Stop})
	for _, a := range r.Live() {
		if over, err := e.tend(r, a, stopping); over || err != nil {
			return err
		}
	}
	if len(steps) == 0 || stopping {
		return nil
	}
	switch steps[0].Do {
	case ledger.RunAgent, ledger.RunCheck:
		return e.launch(r, steps)
	case ledger.Seal:
		return e.seal(r)
	case ledger.Approve:
		pending, _ := r.Pending()
		if _, held, err := e.audit(r); held || err != nil {
			return err
		}
		return e.record(r, ledger.Event{Kind: ledger.Decided, Decision: wire.Decision{Digest: pending.Digest, Ruling: wire.Approved, Automatic: true}})
	case ledger.Carry:
		return e.carry(r)
	case ledger.Sync:
		return e.sync(r)
	default:
		return e.fastForward(r)
	}
}
