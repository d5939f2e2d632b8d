package claude

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"archipelago-terminal/agents/talk"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/proc"
)

const (
	pollPause = 20 * time.Millisecond
	// These are how long we look in the log for who won. A denial is always logged, and soon.
	// A call that was allowed may leave no trace until it has finished.
	denialPatience    = 5 * time.Second
	allowancePatience = time.Second
)

// holder is a hook that holds a request.
type holder struct {
	process  proc.ID
	fetching bool
	card     *card // It is nil before the request is known, and after it has been decided.
}

// asks returns the cards of the hooks that wait, and whether any is still being fetched.
func (l *Link) asks() (asks []wire.Ask, fetching bool) {
	hooks := l.listeningHooks()
	if len(hooks) == 0 || !l.Consented() {
		return nil, false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, hook := range hooks {
		h := l.holders[hook.PID]
		if h == nil {
			h = &holder{process: hook, fetching: true}
			l.holders[hook.PID] = h
			go l.follow(h)
		}
		fetching = fetching || h.fetching
		if h.card != nil {
			asks = append(asks, h.card.ask)
		}
	}
	slices.SortStableFunc(asks, func(a, b wire.Ask) int { return a.AskedAt.Compare(b.AskedAt) })
	return asks, fetching
}

// listeningHooks returns this Claude Code's children that have a socket. It removes the sockets of killed hooks.
func (l *Link) listeningHooks() (hooks []proc.ID) {
	files, _ := os.ReadDir(l.Scope) // It is gone only if the session is.
	for _, file := range files {
		var pid int
		if _, err := fmt.Sscanf(file.Name(), socketFormat, &pid); err != nil {
			continue
		}
		if hook, alive := proc.Read(pid); !alive {
			_ = os.Remove(filepath.Join(l.Scope, file.Name())) // It may just have removed it itself.
		} else if hook.Parent == l.process().PID {
			hooks = append(hooks, hook.ID)
		}
	}
	return hooks
}

// process returns the process that has a status, or none.
func (l *Link) process() proc.ID {
	l.status()
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.claude
}

// follow fetches a hook's request, and withdraws its card when the hook ends.
func (l *Link) follow(h *holder) {
	var fetched *card
	// Its socket exists a moment before it listens.
	within(l.ctx, exchangePatience, func() bool {
		held, err := l.exchange(h, instruction{})
		if err == nil {
			fetched = new(newCard(h.process.PID, held))
		}
		return err == nil || !h.process.Alive()
	})
	l.setCard(h, fetched)

	_ = h.process.Wait(l.ctx) // It fails only when the link is closed.
	l.mu.Lock()
	delete(l.holders, h.process.PID)
	l.mu.Unlock()
	l.Changed()
}

func (l *Link) setCard(h *holder, c *card) {
	l.mu.Lock()
	h.card, h.fetching = c, false
	l.mu.Unlock()
	l.Changed()
}

func (l *Link) exchange(h *holder, told instruction) (held request, err error) {
	address := paths.Socket(l.Scope, socketName(h.process.PID), h.process.PID)
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: address})
	if err != nil {
		return held, err
	}
	defer conn.Close()
	if proc.Peer(conn) != h.process.PID {
		return held, errors.New("another process listens in its place")
	}
	if err := conn.SetDeadline(time.Now().Add(exchangePatience)); err != nil {
		return held, err
	}
	if err := json.NewEncoder(conn).Encode(told); err != nil {
		return held, err
	}
	err = json.NewDecoder(conn).Decode(&held)
	return held, err
}

func (l *Link) cardOf(id string) (*holder, *card) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, h := range l.holders {
		if h.card != nil && h.card.ask.ID == id {
			return h, h.card
		}
	}
	return nil, nil
}

// Answer implements talk.Link. Each hook has one request, so an answer can reach no other.
func (l *Link) Answer(ctx context.Context, id string, answer wire.AskAnswer) error {
	h, c := l.cardOf(id)
	if c == nil {
		return talk.ErrAnswered
	}
	told, allows := c.instruction(answer)
	held, err := l.exchange(h, told)
	switch {
	case err != nil && within(ctx, time.Second, func() bool { return !h.process.Alive() }):
		return talk.ErrAnswered
	case err != nil:
		return wire.Errorf(wire.Failed, "Claude Code's hook did not take the answer (%v). %s", err, talk.UseTerminal)
	case !held.Taken:
		return talk.ErrAnswered
	case told.Decision == nil:
		l.setCard(h, new(newCard(h.process.PID, held)))
		return nil
	}
	l.setCard(h, nil)
	return confirm(ctx, held, allows)
}

// errDenialUnconfirmed is for a denial that the log does not show. A key in the terminal may have allowed the call.
var errDenialUnconfirmed = wire.Errorf(wire.Conflict,
	"Claude Code has not confirmed the denial, so the request may have been allowed in its terminal first. "+
		"Look there, or stop the agent.")

// confirm returns talk.ErrAnswered if the log shows that a key in the terminal came just before our decision.
func confirm(ctx context.Context, held request, allows bool) error {
	patience := denialPatience
	if allows {
		patience = allowancePatience
	}
	within(ctx, patience, func() bool { return held.verdict().Decided })
	verdict := held.verdict()
	switch {
	case verdict.Decided && (verdict.InTerminal || verdict.Allowed != allows):
		return talk.ErrAnswered
	case !verdict.Decided && !allows:
		return errDenialUnconfirmed
	}
	return nil
}

// within reports whether a condition comes true in time.
func within(ctx context.Context, patience time.Duration, condition func() bool) bool {
	deadline := time.Now().Add(patience)
	for !condition() {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
		time.Sleep(pollPause)
	}
	return true
}
