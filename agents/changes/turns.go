package changes

import (
	"errors"
	"slices"
	"time"

	"archipelago-terminal/agents/changes/snapshot"
	"archipelago-terminal/api/wire"
)

const (
	// promptly is how soon after a turn's end its last snapshot must come, to need no further proof.
	promptly = 3 * time.Second
	// A turn follows its prompt within promptLead, even if the agent has yet to start, and its first signal
	// within signalLead.
	promptLead   = 30 * time.Second
	signalLead   = 500 * time.Millisecond
	keptPrepared = 5
	// clockTick is how far the clock that stamps files may be behind.
	clockTick = 10 * time.Millisecond
)

// Activity is how one agent stands.
type Activity struct {
	Session string
	Agent   string // It names the process.
	Dir     string
	Started time.Time // When the process did.

	// These describe its latest turn. Ended is zero while that runs. Began is zero if no turn is known, and
	// Ended then says since when it has been at rest, if it has.
	Began, Ended time.Time
	Prompt       string

	Busy bool // It says that it is working, which may come before its turn is known.
	Gone bool
	// SignalsOnly means that it keeps no log, so that nothing says what it did while no helper ran.
	SignalsOnly bool
	// Log tells when the agent used its tools. It is nil if that is not known.
	Log ToolLog
}

// Follow takes note of an agent, and has snapshots taken when its turns begin and end. It does not block.
func (k *Keeper) Follow(now Activity) {
	k.mu.Lock()
	before, known := k.agents[now.Agent]
	queue := k.stateOf(now.Session)
	_, isOpen := queue.open[now.Agent]
	if before == now || now.Gone && !known && !isOpen {
		k.mu.Unlock()
		return
	}
	k.agents[now.Agent] = now
	if now.Gone {
		delete(k.agents, now.Agent)
	}
	hasEnded := !now.Ended.IsZero() && !now.Ended.Equal(before.Ended)
	if now.Began.After(before.Began) || now.Ended.After(queue.prompted) || now.Gone {
		queue.prompted = time.Time{}
	}
	ends := isOpen && now.Gone || hasEnded && (isOpen || !now.Began.IsZero())
	if ends {
		queue.ending++
	}
	k.mu.Unlock()

	if now.Gone && known && now.Ended.IsZero() {
		now.Ended = time.Now()
	}
	done := k.later(now.Session, func(s *subject) error { return s.follow(now, before) })
	if ends {
		go func() {
			<-done
			k.mu.Lock()
			queue.ending--
			k.mu.Unlock()
			k.Changed()
		}()
	}
}

// Prepare takes the snapshot for a prompt that is about to be sent. The channel is closed when that is done.
func (k *Keeper) Prepare(session, dir string) <-chan struct{} {
	k.mu.Lock()
	k.stateOf(session).prompted = time.Now()
	k.mu.Unlock()
	return k.later(session, func(s *subject) error { return s.prepare(dir, promptLead) })
}

// Withdraw says that the prompt for which Prepare was called could not be sent.
func (k *Keeper) Withdraw(session string) {
	k.mu.Lock()
	k.stateOf(session).prompted = time.Time{}
	k.mu.Unlock()
	k.later(session, func(s *subject) error {
		s.Prepared = nil
		return s.save()
	})
}

func (s *subject) follow(agent, before Activity) error {
	open := s.lastTurn(func(t *turn) bool { return t.running() && t.Agent == agent.Agent })
	isNew := agent.Began.After(s.Seen[agent.Agent].Began)
	if agent.Began.IsZero() && !agent.Ended.IsZero() && !agent.Gone {
		return s.foundAtRest(open, agent)
	}
	if open == nil && !isNew {
		switch {
		case agent.Busy && !before.Busy:
			return s.prepare(agent.Dir, signalLead)
		case before.Agent == "" && !agent.Gone:
			// The first snapshot is the slow one, so it is taken before any turn needs it. A failure is recorded.
			_, _ = s.take(resolved(agent.Dir))
			return s.save()
		}
		return nil
	}

	if isNew {
		if open != nil {
			s.end(open, agent, agent.Began)
			// While no helper ran, there may have been whole turns between the two, and time for the owner to edit.
			open.Overran = open.Overran || open.Files > 0 && agent.Began.Before(s.keeper.opened)
		}
		open = s.begin(agent)
	}
	if agent.Prompt != "" {
		open.Prompt = agent.Prompt
	}
	switch {
	case !agent.Ended.IsZero():
		s.end(open, agent, agent.Ended)
	case agent.Gone: // Nobody saw when.
		s.end(open, agent, open.Began)
	}
	return s.save()
}

// foundAtRest deals with an agent of which we know only that it has finished something.
func (s *subject) foundAtRest(open *turn, agent Activity) error {
	seen := s.Seen[agent.Agent]
	isUnseen := !seen.Ended.IsZero() && agent.Ended.After(seen.Ended) && agent.Ended.Before(s.keeper.opened)
	switch {
	case open != nil:
		s.end(open, agent, agent.Ended)
		open.Overran = open.Files > 0 // That may be the end of a later turn.
	case isUnseen && agent.SignalsOnly:
		s.Numbered++
		s.Turns = append(s.Turns, &turn{
			Number: s.Numbered, Agent: agent.Agent, Dir: resolved(agent.Dir), Began: agent.Ended, Ended: agent.Ended,
			Problem: "The helper was not running at the time.",
		})
	}
	s.Seen[agent.Agent] = span{Began: seen.Began, Ended: agent.Ended}
	return s.save()
}

func (s *subject) prepare(dir string, lead time.Duration) error {
	if taken, err := s.take(resolved(dir)); err == nil { // Otherwise take has recorded the problem.
		next := prepared{Snapshot: taken, Expires: taken.Ended.Add(lead)}
		s.Prepared = append(s.Prepared[max(len(s.Prepared)-keptPrepared+1, 0):], next)
	}
	return s.save()
}

// take makes a snapshot, and records why if it cannot.
func (s *subject) take(dir string) (snapshot.Snapshot, error) {
	taken, err := s.keeper.take(dir)
	if err != nil {
		s.Problem = sentence(err)
		return taken, err
	}
	s.Problem = ""
	s.Latest = taken
	return taken, nil
}

func (k *Keeper) take(dir string) (snapshot.Snapshot, error) {
	if holds(dir, k.Home) {
		return snapshot.Snapshot{}, wire.Errorf(wire.Limit,
			"A whole home folder is too much to snapshot, and holds your keys and sign-ins. "+
				"Start the agent in a project's own folder.")
	}
	k.mu.Lock()
	earlier := k.latest[dir]
	k.mu.Unlock()
	return k.store.Take(dir, earlier)
}

func sentence(err error) string {
	if known, ok := errors.AsType[*wire.Error](err); ok {
		return known.Message
	}
	return "A snapshot failed: " + err.Error() + "."
}

func (s *subject) begin(agent Activity) *turn {
	s.Numbered++
	t := &turn{
		Number: s.Numbered,
		Agent:  agent.Agent,
		Dir:    resolved(agent.Dir),
		Began:  agent.Began,
		Since:  s.Seen[agent.Agent].Ended,
		Away:   agent.Began.Before(s.keeper.opened),
	}
	if t.Since.IsZero() {
		t.Since = agent.Started
	}
	s.Turns = append(s.Turns, t)
	s.Seen[agent.Agent] = span{Began: agent.Began}

	var err error
	t.Before, err = s.firstSnapshot(t)
	if err != nil {
		t.Problem = sentence(err)
	}
	s.Prepared = nil
	return t
}

// firstSnapshot returns the best that there is for the start of a turn, which may be well under way.
func (s *subject) firstSnapshot(t *turn) (snapshot.Snapshot, error) {
	fresh, err := s.take(t.Dir)
	if err != nil || fresh.Predates(t.Began) {
		return fresh, err
	}
	earliest := fresh
	for _, early := range slices.Backward(s.Prepared) {
		if early.Dir != t.Dir || t.Began.After(early.Expires) {
			continue
		}
		if early.Predates(t.Began) {
			return s.store.Rewind(fresh, early.Snapshot, t.Began)
		}
		earliest = early.Snapshot
	}
	return earliest, nil
}

func (s *subject) end(t *turn, agent Activity, at time.Time) {
	t.Ended = at
	s.Seen[t.Agent] = span{Began: t.Began, Ended: at}
	if t.Problem == "" {
		if err := s.recordChange(t, agent); err != nil {
			t.Problem = sentence(err)
		}
	}
	t.Before = snapshot.Snapshot{}
	s.Prepared = s.preparedAfter(at)
}

// preparedAfter returns the snapshots that were taken for the next prompt, since some time.
func (s *subject) preparedAfter(at time.Time) []prepared {
	for i, early := range s.Prepared {
		if early.Began.After(at) {
			return s.Prepared[i:]
		}
	}
	return nil
}

func (s *subject) recordChange(t *turn, agent Activity) error {
	after, err := s.lastSnapshot(t)
	if err != nil {
		return err
	}
	c, err := s.between(t.Before, after)
	if err != nil {
		return err
	}
	t.Change = c.ID
	t.Files = len(c.Files)
	t.Left = t.Files
	t.Added, t.Removed = c.totals()

	t.Late = beganLate(t, agent.Log)
	isTardy := t.Ended.Before(s.keeper.opened) || after.Began.Sub(t.Ended) > promptly
	t.Overran = isTardy && t.Files > 0 && !after.Predates(t.Ended.Add(-clockTick))
	t.Shared = t.Files > 0 && s.keeper.hadCompany(t)
	// The log of a later turn may be that of another conversation.
	if t.Files > 0 && agent.Log != nil && agent.Began.Equal(t.Began) {
		t.Foreign, err = s.foreignFiles(t, c, after, agent.Log)
	}
	return err
}

func (s *subject) lastSnapshot(t *turn) (snapshot.Snapshot, error) {
	for _, early := range s.preparedAfter(t.Ended) {
		if early.Dir == t.Dir {
			return early.Snapshot, nil
		}
	}
	return s.take(t.Dir)
}

// promptPatience is how long a prompt that was sent counts as work, if no turn is seen to begin.
const promptPatience = 5 * time.Second

// atWork reports whether a session's agent is working, or another in the same files.
func (k *Keeper) atWork(session, dir string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	for name, known := range k.states {
		if name == session && time.Since(known.prompted) < promptPatience {
			return true
		}
		for _, workspace := range known.open {
			if name == session || dir != "" && nests(workspace, dir) {
				return true
			}
		}
	}
	for _, agent := range k.agents {
		isRunning := agent.Busy || !agent.Began.IsZero() && agent.Ended.IsZero()
		if isRunning && (agent.Session == session || dir != "" && nests(agent.Dir, dir)) {
			return true
		}
	}
	return false
}
