package roster

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/talk"
	"archipelago-terminal/agents/talk/claude"
	"archipelago-terminal/agents/talk/codex"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
)

const (
	// linkPatience is how long a caller waits for a link that is finding out what its agent holds.
	linkPatience = 5 * time.Second
	linkPause    = 5 * time.Millisecond
)

// openLink connects to a live agent. It returns nil for one that has only its terminal.
func (r *Roster) openLink(agent *agentProcess) talk.Link {
	session, pane := agent.Session, agent.Pane
	changed := func() {
		r.Changed() // A request is shown at once, and the rest follows from the next survey.
		r.Refresh()
	}
	switch agent.Agent {
	case agents.CodexName:
		status := filepath.Join(agent.Scope, sessions.StatusFile(pane))
		began := agent.Began
		return codex.Open(r.ctx, codex.Options{
			Process: agent.Process,
			Scope:   agent.Scope,
			HasSpoken: func() bool {
				info, err := os.Stat(status)
				return err == nil && info.ModTime().After(began)
			},
			PaneTitle: func() string { return r.Sessions.PaneTitle(session, pane) },
			Changed:   changed,
			Streamed:  r.Streamed,
		})
	case agents.ClaudeName:
		return claude.Open(r.ctx, claude.Options{
			Process:   agent.Process,
			Home:      agent.Home,
			Scope:     agent.Scope,
			Terminal:  r.Sessions.Typist(session, pane),
			Consented: func() bool { return r.Consents()[wire.Hooks] },
			Changed:   changed,
		})
	default:
		return nil
	}
}

// linkState returns what an agent's link knows now. It is empty for an agent that has none, or is over.
func (agent *agentProcess) linkState() talk.State {
	if agent.link == nil || agent.over {
		return talk.State{}
	}
	return agent.link.State()
}

// settledState is linkState for a caller that can wait, as just after the helper has started.
func (agent *agentProcess) settledState(ctx context.Context) talk.State {
	deadline := time.Now().Add(linkPatience)
	state := agent.linkState()
	for state.Connecting && ctx.Err() == nil && time.Now().Before(deadline) {
		time.Sleep(linkPause)
		state = agent.linkState()
	}
	return state
}

// OwnerOnly refuses a caller that a session or a run started, since an agent could be that caller.
func (r *Roster) OwnerOnly(actor sessions.Actor) error {
	if r.Sessions.Holds(actor) {
		return wire.Errorf(wire.Denied, "Only the owner may do that, so it is refused inside sessions and runs. "+
			"Use the window, the agent's own terminal, or a shell that is in no session.")
	}
	return nil
}

// AgentTitle returns the name, as the owner reads it, of an agent or of an account's agent.
func (r *Roster) AgentTitle(account string) string {
	agent, _, _ := strings.Cut(account, "/")
	config, _ := r.config()
	if adapter := config.Adapter(agent); adapter != nil {
		return adapter.Describe().Title
	}
	return agent
}
