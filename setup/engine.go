// Package setup is the step engine behind the wizard and `archy setup`. It runs in the
// helper, so a step outlives the screen that began it, and may be killed at any instant.
package setup

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"log"
	"slices"
	"strings"
	"sync"

	"archipelago-terminal/agents/roster"
	"archipelago-terminal/api/wire"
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
	Changed  func()                  // It must not block.
	Explain  func(error) *wire.Error // Puts any failure in words for the owner.
	// Keyboard and SetKeyboard are the on-screen keyboard's layout, which is all that a preview may change.
	Keyboard    func() string
	SetKeyboard func(string) error
	Consents    func() wire.Consents
	Consent     func(actor sessions.Actor, question string, yes bool) error
}

// step is one step's behaviour. Only describe and holds run unasked, and they change nothing.
type step struct {
	id, title, summary string
	describe           func(*Engine, context.Context, *wire.Form) error
	// run returns what it has verified.
	run func(*Engine, *run) (string, error)
	// holds, if set, says why a step that was done no longer is.
	holds func(*Engine, context.Context) error
	// waitsForOwner keeps a step that can idle for minutes out of the others' queue.
	waitsForOwner bool
}

// steps are in the order that they are offered. None needs an earlier one to have succeeded.
var steps = []step{
	keyboardStep, networkStep, hostStep, workspaceStep, gitStep, editorStep,
	toolsStep, toolchainsStep, codexStep, hooksStep, appsStep, taskStep,
}

// record is what is stored of a step.
type record struct {
	Version  int            `json:"version"`
	State    wire.StepState `json:"state"`
	Detail   string         `json:"detail,omitempty"`
	Session  string         `json:"session,omitempty"`
	Awaiting bool           `json:"awaiting,omitempty"`
}

func recordSetting(id string) string { return "setup." + id }

// Engine is safe for concurrent use.
type Engine struct {
	Options
	ctx   context.Context
	turns map[bool]chan struct{} // By waitsForOwner.

	mu      sync.Mutex // Covers the fields below, and every run's changing fields.
	records map[string]record
	lapsed  map[string]string
	runs    []*run // Oldest first, with the last few that are over.
}

// Open loads the records. A step that was running has been interrupted.
func Open(ctx context.Context, options Options) (*Engine, error) {
	e := &Engine{
		Options: options, ctx: ctx, records: map[string]record{}, lapsed: map[string]string{},
		turns: map[bool]chan struct{}{false: make(chan struct{}, 1), true: make(chan struct{}, 1)},
	}
	if err := e.load(); err != nil {
		return nil, err
	}
	// After an upgrade the profile may differ.
	if profile := e.profile(); profile.Written() {
		if err := profile.Write(); err != nil {
			log.Printf("refreshing the shell's profile: %v", err)
		}
	}
	return e, nil
}

func (e *Engine) load() error {
	for _, s := range steps {
		text, err := e.Store.Setting(recordSetting(s.id))
		if err != nil {
			return err
		}
		var r record
		if json.Unmarshal([]byte(text), &r) != nil {
			r = record{State: wire.StepPending}
		} else if r.State == wire.StepRunning {
			r = record{State: wire.StepFailed, Detail: "This step was interrupted before it finished. Run it again."}
		}
		e.records[s.id] = r
	}
	clear(e.lapsed)
	return nil
}

// save changes nothing unless the record is on disk. e.mu must be held.
func (e *Engine) save(id string, r record, with ...store.Change) error {
	r.Version = 1
	text, _ := json.Marshal(r) // It holds only strings.
	if err := e.Store.Apply(append(with, store.PutSetting(recordSetting(id), string(text)))...); err != nil {
		return err
	}
	e.records[id] = r
	delete(e.lapsed, id)
	e.Changed()
	return nil
}

func find(id string) (step, error) {
	var ids []string
	for _, s := range steps {
		ids = append(ids, s.id)
		if s.id == id {
			return s, nil
		}
	}
	return step{}, wire.Errorf(wire.NotFound, "There is no step %q. The steps are: %s.", id, strings.Join(ids, ", "))
}

func (s step) view(r record) wire.Step {
	return wire.Step{
		ID:       s.id,
		Title:    s.title,
		Summary:  s.summary,
		State:    r.State,
		Detail:   r.Detail,
		Session:  r.Session,
		Awaiting: r.Awaiting,
	}
}

func (e *Engine) current(s step) wire.Step {
	e.mu.Lock()
	defer e.mu.Unlock()
	if active := e.active(s.id); len(active) > 0 {
		return active[0].view()
	}
	view := s.view(e.records[s.id])
	if reason := e.lapsed[s.id]; reason != "" && view.State == wire.StepDone {
		view.State, view.Detail, view.Lapsed = wire.StepPending, reason, true
	}
	return view
}

// Steps returns every step. With recheck, it first looks whether those that are done still hold.
func (e *Engine) Steps(recheck bool) []wire.Step {
	views := make([]wire.Step, len(steps))
	var checks sync.WaitGroup
	for i, s := range steps {
		checks.Go(func() {
			if recheck && s.holds != nil {
				e.recheck(s)
			}
			views[i] = e.current(s)
		})
	}
	checks.Wait()
	return views
}

func (e *Engine) recheck(s step) {
	if view := e.current(s); view.State != wire.StepDone && !view.Lapsed {
		return
	}
	ctx, cancel := context.WithTimeout(e.ctx, lookPatience)
	defer cancel()
	var reason string
	if err := s.holds(e, ctx); err != nil {
		reason = e.Explain(err).Message
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if reason != e.lapsed[s.id] {
		e.lapsed[s.id] = reason
		e.Changed()
	}
}

// Form returns a step with what it shows and asks.
func (e *Engine) Form(id string) (wire.Form, error) {
	s, err := find(id)
	if err != nil {
		return wire.Form{}, err
	}
	ctx, cancel := context.WithTimeout(e.ctx, lookPatience)
	defer cancel()
	form := wire.Form{Step: e.current(s), Facts: []wire.Fact{}, Fields: []wire.Field{}, Action: "Save"}
	err = s.describe(e, ctx, &form)
	return form, err
}

// Start queues a step behind any that is running, and returns a ticket for Outcome.
func (e *Engine) Start(actor sessions.Actor, id string, given wire.Answers) (string, error) {
	form, err := e.Form(id)
	if err != nil {
		return "", err
	}
	s, _ := find(id)
	r := &run{
		engine:   e,
		step:     s,
		ticket:   rand.Text(),
		actor:    actor,
		progress: wire.Progress{What: "Waiting for another step"},
	}
	r.answers, err = form.Complete(given)
	if err != nil {
		return "", err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.active(id)) >= maxQueued {
		return "", wire.Errorf(wire.Limit, "This step is already queued %d times. "+
			"Wait for it, or cancel it.", maxQueued)
	}
	if err := e.save(id, record{State: wire.StepRunning}, actor.Entry("setup-"+id, "")); err != nil {
		return "", err
	}
	r.ctx, r.cancel = context.WithCancelCause(e.ctx)
	over := slices.IndexFunc(e.runs, func(r *run) bool { return r.outcome != nil })
	if len(e.runs) > keptRuns && over >= 0 {
		e.runs = slices.Delete(e.runs, over, over+1)
	}
	e.runs = append(e.runs, r)
	go r.perform()
	return r.ticket, nil
}

// Outcome returns a step as one run of it stands. After a restart, that is as it stands now.
func (e *Engine) Outcome(id, ticket string) (wire.Step, error) {
	e.mu.Lock()
	for _, r := range e.runs {
		if r.ticket == ticket {
			defer e.mu.Unlock()
			return r.view(), nil
		}
	}
	e.mu.Unlock()
	s, err := find(id)
	return e.current(s), err
}

var errCancelled = errors.New("cancelled")

// Cancel stops every run of a step.
func (e *Engine) Cancel(id string) error {
	_, err := find(id)
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, r := range e.active(id) {
		r.cancel(errCancelled)
	}
	return err
}

// Skip records that the owner leaves a step for later. One that is done stays done.
func (e *Engine) Skip(id string) error {
	_, err := find(id)
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case err != nil, e.records[id].State == wire.StepDone && e.lapsed[id] == "":
		return err
	case len(e.active(id)) > 0:
		return wire.Errorf(wire.Busy, "This step is running. Cancel it first.")
	}
	return e.save(id, record{State: wire.StepSkipped})
}

// active returns a step's runs that are not over, or for "" every step's. e.mu must be held.
func (e *Engine) active(id string) []*run {
	return slices.DeleteFunc(slices.Clone(e.runs), func(r *run) bool {
		return r.outcome != nil || id != "" && r.step.id != id
	})
}
