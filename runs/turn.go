package runs

import (
	"sync"
)

// turn is the right to change one run and its files. The fields are guarded by the engine's mu.
type turn struct {
	sync.Mutex
	due       bool   // The scheduler has yet to look at the run.
	waiting   int    // Actions that want the turn. They come before the next step.
	interrupt func() // Stops the checkout of the step that has the turn.
	claim     *claim // What that step has been promised.
}

// turnOf needs mu.
func (e *Engine) turnOf(id string) *turn {
	if e.turns[id] == nil {
		e.turns[id] = &turn{}
	}
	return e.turns[id]
}

// withTurn calls do with a run that nothing else changes meanwhile. If it is urgent, it does not wait
// for a checkout to end.
func (e *Engine) withTurn(id string, urgent bool, do func(*run) error) error {
	<-e.recovered
	e.working.RLock()
	e.mu.Lock()
	t := e.turnOf(id)
	t.waiting++
	if urgent && t.interrupt != nil {
		t.interrupt()
	}
	e.mu.Unlock()

	t.Lock()
	defer e.endTurn(t)
	e.mu.Lock()
	t.waiting--
	r := e.open[id]
	e.mu.Unlock()
	if r != nil {
		return do(r)
	}
	r, err := e.load(id)
	if err != nil {
		return err
	}
	return do(r)
}

func (e *Engine) endTurn(t *turn) {
	e.mu.Lock()
	t.interrupt, t.claim = nil, nil
	t.Unlock()
	if t.due {
		signal(e.retry)
	}
	e.mu.Unlock()
	e.working.RUnlock()
}

// lockRepository returns once no other run is moving that checkout's branch.
func (e *Engine) lockRepository(workspace string) (unlock func()) {
	e.mu.Lock()
	if e.repositories[workspace] == nil {
		e.repositories[workspace] = &sync.Mutex{}
	}
	lock := e.repositories[workspace]
	e.mu.Unlock()
	lock.Lock()
	return lock.Unlock
}
