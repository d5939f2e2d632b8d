package gui

import (
	"context"
	"sync"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/helper/client"
	"archipelago-terminal/helper/wire"
)

// callTimeout bounds every request, so that no screen waits for ever.
const callTimeout = 30 * time.Second

// state is the helper's last answer. When a later request fails, it stays, beside the error.
type state struct {
	asked    time.Time
	loaded   bool
	sessions []wire.Session
	node     wire.Node
	settings wire.Settings
	steps    []wire.Step
	runs     wire.RunList // The open ones.
	backup   wire.Backup
	disk     wire.Disk
	err      error
}

func fetchState(ctx context.Context, c *client.Client) state {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	s := state{asked: time.Now()}
	var failures [7]error
	var requests sync.WaitGroup
	requests.Go(func() { s.sessions, failures[0] = c.Sessions(ctx) })
	requests.Go(func() { s.node, failures[1] = c.Node(ctx) })
	requests.Go(func() { s.settings, failures[2] = c.Settings(ctx) })
	requests.Go(func() { s.steps, failures[3] = c.Setup(ctx, false) })
	requests.Go(func() { s.runs, failures[4] = c.Runs(ctx, 0) })
	requests.Go(func() { s.backup, failures[5] = c.Backup(ctx) })
	requests.Go(func() { s.disk, failures[6] = c.Disk(ctx) })
	requests.Wait()
	for _, err := range failures {
		if err != nil {
			return state{asked: s.asked, err: err}
		}
	}
	s.loaded = true
	return s
}

func (s *state) session(id string) (wire.Session, bool) {
	for _, session := range s.sessions {
		if session.ID == id {
			return session, true
		}
	}
	return wire.Session{}, false
}

func (s *state) live() (live []wire.Session) {
	for _, session := range s.sessions {
		if session.State.Live() {
			live = append(live, session)
		}
	}
	return live
}

// watch follows the helper. Only a screen that shows usage has it sampled.
func (w *window) watch(usage bool) {
	if w.watching && usage == w.watchingUsage {
		return
	}
	w.stopWatching()
	ctx, cancel := context.WithCancel(context.Background())
	w.stopWatching, w.watching, w.watchingUsage = cancel, true, usage
	go func() {
		for event := range w.client.Watch(ctx, client.WatchOptions{Usage: usage}) {
			next := state{asked: time.Now(), err: event.Err}
			if event.Err == nil {
				next = fetchState(client.Unasked(ctx), w.client)
			}
			fyne.DoAndWait(func() {
				if ctx.Err() == nil {
					w.apply(next)
				}
			})
		}
	}()
}

// reload asks again at once, which also starts a helper that was stopped. Answers already on their way are dropped.
func (w *window) reload() {
	w.state.asked = time.Now()
	request(func(ctx context.Context) (state, error) { return fetchState(ctx, w.client), nil },
		func(next state, _ error) { w.apply(next) })
}

func (w *window) apply(next state) {
	if next.asked.Before(w.state.asked) {
		return
	}
	if next.loaded {
		w.applyComfort(next.settings.Comfort)
	}
	if w.locked() {
		return
	}
	first := next.loaded && !w.state.loaded
	if next.loaded {
		w.terminal.applyAppearance(next.settings.Appearance)
		w.announce(w.state.sessions, next.sessions)
		w.announceRuns(w.state.runs.Runs, next.runs.Runs)
		w.announceCare(w.state, next)
		w.state = next
	}
	w.state.err = next.err
	if first {
		w.arrive()
	}
	w.navigation.update()
	w.front.update()
}

// request runs ask off the UI goroutine, and then answered on it.
func request[T any](ask func(context.Context) (T, error), answered func(T, error)) {
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
		defer cancel()
		result, err := ask(ctx)
		fyne.Do(func() { answered(result, err) })
	}()
}

// command is request for a call with no result.
func command(do func(context.Context) error, done func(error)) {
	request(func(ctx context.Context) (struct{}, error) { return struct{}{}, do(ctx) },
		func(_ struct{}, err error) { done(err) })
}

// refresher keeps one request in flight at most.
type refresher struct{ asking, stale bool }

// refresh is request for what is asked at every change. If it was called meanwhile, it calls again when answered.
func refresh[T any](r *refresher, again func(), ask func(context.Context) (T, error), answered func(T, error)) {
	if r.stale = r.asking; r.asking {
		return
	}
	r.asking = true
	request(ask, func(result T, err error) {
		r.asking = false
		if answered(result, err); r.stale {
			again()
		}
	})
}

// every repeats something on the UI goroutine, for what the helper does not announce.
func every(pause time.Duration, do func()) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		for tick := time.Tick(pause); ; {
			select {
			case <-tick:
				fyne.Do(do)
			case <-ctx.Done():
				return
			}
		}
	}()
	return stop
}
