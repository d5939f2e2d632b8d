package gui

import (
	"context"
	"slices"
	"sync"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
)

// state is the helper's last answer. If a later request fails, the answer is kept and err is set.
type state struct {
	asked    time.Time
	loaded   bool
	sessions []wire.Session
	node     wire.Node
	settings wire.Settings
	steps    []wire.Step
	runs     wire.RunList // It lists the open runs, and counts the finished ones.
	backup   wire.Backup
	disk     wire.Disk
	asks     []wire.Ask
	err      error
}

func fetchState(ctx context.Context, c *client.Client) state {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	s := state{asked: time.Now()}
	var failures [8]error
	var requests sync.WaitGroup
	requests.Go(func() { s.sessions, failures[0] = c.Sessions(ctx) })
	requests.Go(func() { s.node, failures[1] = c.Node(ctx) })
	requests.Go(func() { s.settings, failures[2] = c.Settings(ctx) })
	requests.Go(func() { s.steps, failures[3] = c.Setup(ctx, false) })
	requests.Go(func() { s.runs, failures[4] = c.Runs(ctx, 0) })
	requests.Go(func() { s.backup, failures[5] = c.Backup(ctx) })
	requests.Go(func() { s.disk, failures[6] = c.Disk(ctx) })
	requests.Go(func() { s.asks, failures[7] = c.Asks(ctx) })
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

func (s *state) live() []wire.Session {
	return those(s.sessions, func(session wire.Session) bool { return session.State.Live() })
}

// those returns a new slice of the items that are wanted.
func those[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

// watch follows the helper's changes. With usage, the helper also measures the sessions' CPU and memory.
func (w *window) watch(usage bool) {
	if w.watching && usage == w.watchingUsage {
		return
	}
	w.stopWatching()
	ctx, cancel := context.WithCancel(context.Background())
	w.stopWatching = cancel
	w.watching = true
	w.watchingUsage = usage

	// The requests are asked for on their own too, so that a card never waits for the rest of the state.
	latest := make(chan client.Event, 1)
	go w.followState(ctx, latest)
	go func() {
		defer close(latest)
		for event := range w.client.Watch(ctx, client.WatchOptions{Usage: usage, Streams: true}) {
			if event.Streamed {
				fyne.DoAndWait(w.showStreamed)
				continue
			}
			select {
			case <-latest:
			default:
			}
			latest <- event
			if event.Err == nil {
				w.fetchAsks(ctx)
			}
		}
	}()
}

func (w *window) followState(ctx context.Context, events <-chan client.Event) {
	for event := range events {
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
}

// fetchAsks leaves a failure to fetchState, which reports it.
func (w *window) fetchAsks(watching context.Context) {
	ctx, cancel := context.WithTimeout(client.Unasked(watching), callTimeout)
	defer cancel()
	asked := time.Now()
	asks, err := w.client.Asks(ctx)
	if err != nil {
		return
	}
	doUnlessDone(watching, func() {
		if !w.state.loaded || asked.Before(w.state.asked) {
			return
		}
		same := slices.EqualFunc(asks, w.state.asks, func(a, b wire.Ask) bool { return a.ID == b.ID })
		w.state.asks = asks
		w.asksAsked = asked
		if !same {
			w.showState()
		}
	})
}

// showStreamed reads the conversation that is in front, and spares the helper everything else.
func (w *window) showStreamed() {
	if chat := w.frontChat(); chat != nil {
		chat.talk.update()
	}
}

// reload asks again at once, which also starts a helper that was stopped.
// Answers that are already on their way are dropped.
func (w *window) reload() {
	w.state.asked = time.Now()
	fetch := func(ctx context.Context) (state, error) { return fetchState(ctx, w.client), nil }
	request(fetch, func(next state, _ error) { w.apply(next) })
}

// apply shows an answer, unless a later one has overtaken it. Behind the lock only its comfort settings apply.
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
		w.announceFinished(w.state.sessions, next.sessions)
		w.announce(w.state.sessions, next.sessions)
		w.announceNotices(w.state.sessions, next.sessions)
		w.announceRuns(w.state.runs.Runs, next.runs.Runs)
		w.announceCare(w.state, next)
		if next.asked.Before(w.asksAsked) {
			next.asks = w.state.asks
		}
		w.state = next
	}
	w.state.err = next.err
	if first {
		w.arrive()
	}
	if next.loaded {
		w.storeDrafts()
	}
	w.showState()
}

func (w *window) showState() {
	w.retractAnnouncement()
	w.navigation.update()
	w.layout(w.frame.Size())
	w.front.update()
	if w.askSheet != nil {
		w.askSheet.update()
	}
}
