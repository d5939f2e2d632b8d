package roster

import (
	"context"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
)

// Setup installs Codex and signs it in, so for Codex we can say which step is missing.

const (
	codexPatience = 20 * time.Second
	openSetup     = "Open “Codex sign-in” on the Setup screen, or run `archy setup`."
)

// Codex returns the Codex that sessions start.
func (r *Roster) Codex() agents.Codex {
	codex := agents.FindCodex(r.Dirs)
	codex.LocalModel = r.setting(LocalModelSetting)
	return codex
}

// CodexObstacle says why Codex cannot work, and what to do. It returns nil if Codex is ready.
func CodexObstacle(status wire.Agent) error {
	switch status.State {
	case wire.AgentMissing:
		return wire.Errorf(wire.NotFound, "Codex is not installed. "+openSetup)
	case wire.AgentSignIn:
		return wire.Errorf(wire.Conflict, "Codex is not signed in. "+openSetup)
	case wire.AgentBroken:
		return wire.Errorf(wire.Failed, "Codex cannot work: %s. "+
			"Mend that, or repeat setup's step “Codex sign-in”.", status.Detail)
	}
	return nil
}

// isSetupsCodex reports whether a launch uses the program and the account that setup prepares.
func isSetupsCodex(launch wire.Launch, account wire.Account) bool {
	return launch.Agent == agents.CodexName && launch.Program == "" && account.ID == ""
}

func (r *Roster) checkCodex() error {
	ctx, cancel := context.WithTimeout(r.ctx, codexPatience)
	defer cancel()
	return CodexObstacle(r.Codex().Status(ctx))
}
