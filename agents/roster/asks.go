package roster

import (
	"context"
	"fmt"
	"log"
	"slices"
	"time"

	"archipelago-terminal/agents/talk"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
)

// stuckDelay is how long an agent must need the owner, with no request that we know of, before a card
// sends them to its terminal. Its signals and its requests arrive by different routes, and so a little apart.
const stuckDelay = 700 * time.Millisecond

// noteStuck records whether an agent waits for something that only its terminal shows.
func (r *Roster) noteStuck(agent *agentProcess, state talk.State) {
	isStuck := agent.signal.Attention == wire.NeedsYou && !agent.atLimit && len(state.Asks) == 0
	if !isStuck {
		agent.stuckSince = time.Time{}
	} else if agent.stuckSince.IsZero() {
		agent.stuckSince = time.Now()
		// The signal's time is in the agent's files, so the next helper gives the same id.
		agent.stuckID = talk.AskID(fmt.Sprint(agent.Process, agent.signal.At.UnixNano()))
		time.AfterFunc(stuckDelay, r.Changed)
	}
}

// asks returns what an agent waits for, given its link's state.
func (agent *agentProcess) asks(state talk.State) []wire.Ask {
	if len(state.Asks) > 0 || agent.stuckSince.IsZero() || time.Since(agent.stuckSince) < stuckDelay {
		return state.Asks
	}
	ask := talk.TerminalAsk(agent.stuckID, agent.stuckSince)
	ask.Folder = agent.Dir
	return []wire.Ask{ask}
}

// running returns copies of the live agents, which may be read without the lock.
func (r *Roster) running() (copies []agentProcess) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, agent := range r.processes {
		if !agent.over {
			copies = append(copies, *agent)
		}
	}
	return copies
}

// Asks returns what the sessions' agents wait for.
func (r *Roster) Asks(ctx context.Context) (asks []wire.Ask) {
	for _, agent := range r.running() {
		for _, ask := range agent.asks(agent.settledState(ctx)) {
			ask.Session = agent.Session
			ask.Name = r.Sessions.Name(agent.Session)
			ask.Agent = r.AgentTitle(agent.Agent)
			asks = append(asks, ask)
		}
	}
	return asks
}

// Answer decides one of the requests that Asks returns. The caller has checked OwnerOnly.
func (r *Roster) Answer(ctx context.Context, actor sessions.Actor, id string, answer wire.AskAnswer) error {
	for _, agent := range r.running() {
		asks := agent.asks(agent.settledState(ctx))
		i := slices.IndexFunc(asks, func(ask wire.Ask) bool { return ask.ID == id })
		if i < 0 {
			continue
		}
		if err := talk.CheckAnswer(asks[i], answer); err != nil {
			return err
		}
		if err := agent.link.Answer(ctx, id, answer); err != nil {
			return err
		}
		r.audit(actor, "answer", agent.Session)
		return nil
	}
	return talk.ErrNoAsk(id)
}

// audit records something that has been done already, so a full disk cannot refuse it.
func (r *Roster) audit(actor sessions.Actor, action, session string) {
	if err := r.Store.Apply(actor.Entry(action, session)); err != nil {
		log.Printf("recording %s in the audit trail: %v", action, err)
	}
}
