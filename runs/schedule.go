package runs

import (
	"cmp"
	"context"
	"errors"
	"log"
	"maps"
	"slices"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
)

// storageRetry is the pause after the ledger could not be written.
const storageRetry = 30 * time.Second

// schedule gives the open runs their steps, oldest first. A step that records anything asks for another round.
func (e *Engine) schedule() {
	for {
		everyRun := false
		select {
		case <-e.Wake:
			everyRun = true
		case <-e.retry:
		case <-e.life.Done():
			return
		}
		for _, r := range e.queue(everyRun) {
			e.offerStep(r)
		}
	}
}

// queue returns the runs that are due.
func (e *Engine) queue(everyRun bool) []*run {
	e.mu.Lock()
	defer e.mu.Unlock()
	var due []*run
	for r := range maps.Values(e.open) {
		t := e.turnOf(r.ID)
		if everyRun {
			t.due = true
		}
		if t.due {
			due = append(due, r)
		}
	}
	slices.SortFunc(due, func(a, b *run) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	return due
}

// offerStep starts a run's next step, unless the run is busy. Slots and leases are given out here, in the
// queue's order, and all that is slow goes on in the background.
func (e *Engine) offerStep(r *run) {
	ctx, interrupt := context.WithCancel(e.life)
	t := e.takeTurn(r, interrupt)
	if t == nil {
		interrupt()
		return
	}
	finish := func(err error) {
		if err != nil && ctx.Err() == nil {
			e.hold(r, err)
		} else if err != nil {
			e.wake() // The action that interrupted it may yet be refused.
		}
		interrupt()
		e.endTurn(t)
	}
	steps := ledger.Next(r.Run)
	granted, refusal := e.admit(r, steps)
	if granted == nil && len(r.Live()) == 0 {
		finish(refusal)
		return
	}
	e.mu.Lock()
	t.claim = granted
	e.mu.Unlock()
	go func() {
		over, err := e.tendAll(r, slices.Contains(steps, ledger.Step{Do: ledger.Stop}))
		switch {
		case over || err != nil:
		case granted != nil:
			err = e.step(ctx, r, *granted)
		default:
			err = refusal
		}
		finish(err)
	}()
}

// takeTurn returns nil if the run is busy. It then stays due, and is offered a step when it is free.
func (e *Engine) takeTurn(r *run, interrupt func()) *turn {
	e.mu.Lock()
	defer e.mu.Unlock()
	t := e.turnOf(r.ID)
	if t.waiting > 0 || !t.TryLock() {
		return nil
	}
	if !e.working.TryRLock() { // The engine is closing.
		t.Unlock()
		return nil
	}
	t.due, t.interrupt = false, interrupt
	return t
}

// step does one thing that the rules ask for. Only its checkouts stop when ctx ends.
func (e *Engine) step(ctx context.Context, r *run, granted claim) error {
	if err := r.makeWorktree(ctx); err != nil {
		return err
	}
	switch granted.step.Do {
	case ledger.Seal:
		return e.seal(r)
	case ledger.Approve:
		return e.approve(r)
	case ledger.Carry:
		return e.carry(r)
	case ledger.Sync:
		return e.sync(r)
	case ledger.FastForward:
		return e.fastForward(r)
	}
	return e.launch(ctx, r, granted)
}

// approve is the policy's decision.
func (e *Engine) approve(r *run) error {
	if _, held, err := e.audit(r); held || err != nil {
		return err
	}
	pending, _ := r.Pending()
	decision := event.Decision{Digest: pending.Digest, Ruling: string(wire.Approved), Automatic: true}
	return e.record(r, event.Decided{Decision: decision})
}

// hold leaves a step that failed to the owner, since trying it again unchanged would fail again.
func (e *Engine) hold(r *run, cause error) {
	reason := cause.Error()
	if wire.KindOf(cause) == wire.Failed {
		reason = "The run could not go on: " + reason + ". Mend that, and resume."
	}
	_, unstored := errors.AsType[*store.Error](cause)
	if !unstored && r.Halt == "" {
		err := e.record(r, event.Halted{Intent: event.Trouble, Reason: agents.Scrub(reason)})
		if err == nil {
			return
		}
	}
	log.Printf("run %s waits: %s", r.ID, agents.Scrub(cause.Error()))
	e.timer.Reset(storageRetry)
}
