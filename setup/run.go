package setup

import (
	"context"
	"errors"
	"runtime/debug"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
)

const (
	lookPatience = 20 * time.Second
	runPatience  = time.Hour
	// progressGap keeps a download from flooding the bus.
	progressGap = 200 * time.Millisecond
	maxQueued   = 8
	keptRuns    = 64
)

// run is one try at a step.
type run struct {
	engine  *Engine
	step    step
	ticket  string
	actor   sessions.Actor
	answers wire.Answers
	ctx     context.Context
	cancel  context.CancelCauseFunc
	session string // Set by a step that starts one.

	progress  wire.Progress
	announced time.Time
	outcome   *record
}

// view needs the engine's lock.
func (r *run) view() wire.Step {
	if r.outcome != nil {
		return r.step.view(*r.outcome)
	}
	view := r.step.view(record{State: wire.StepRunning})
	view.Progress = new(r.progress)
	return view
}

func (r *run) report(progress wire.Progress) {
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	r.progress = progress
	if progress.Done == 0 || time.Since(r.announced) > progressGap {
		r.announced = time.Now()
		r.engine.Changed()
	}
}

func (r *run) perform() {
	defer debug.FreeOSMemory()
	defer r.cancel(nil)
	turn := r.engine.turns[r.step.waitsForOwner]
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-r.ctx.Done():
		r.finish("", r.ctx.Err())
		return
	}
	limit := time.AfterFunc(runPatience, func() { r.cancel(nil) })
	defer limit.Stop()
	r.report(wire.Progress{What: "Working"})
	r.finish(r.step.run(r.engine, r))
}

func (r *run) finish(verified string, err error) {
	e := r.engine
	result := record{State: wire.StepDone, Detail: verified, Session: r.session}
	switch {
	case err == nil:
	case errors.Is(err, errDeclined):
		result = record{State: wire.StepSkipped, Detail: "You said no, so the hooks stay off."}
	case errors.Is(err, errAwaiting):
		result = record{State: wire.StepPending, Detail: awaitingHook, Awaiting: true}
	case errors.Is(context.Cause(r.ctx), errCancelled):
		result = record{State: wire.StepPending, Detail: "Cancelled before it finished."}
	case r.ctx.Err() != nil:
		result = record{State: wire.StepFailed, Detail: "This step was stopped before it finished. Run it again."}
	default:
		result = record{State: wire.StepFailed, Detail: e.Explain(err).Message}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	r.answers = nil // They may hold a secret.
	// While another run waits, the record goes on saying that the step is running.
	if len(e.active(r.step.id)) == 1 {
		if err := e.save(r.step.id, result); err != nil {
			result = record{State: wire.StepFailed, Detail: e.Explain(err).Message}
			e.records[r.step.id] = result
		}
	}
	r.outcome = &result
	e.Changed()
}
