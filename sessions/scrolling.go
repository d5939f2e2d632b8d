package sessions

import (
	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/sessions/internal/tmux"
)

// withScrolling describes a pane, and how its program is scrolled. Arrow keys never stand in for the
// wheel in a coding agent, where they would recall an old prompt or change the answer to an approval.
func withScrolling(pane tmux.Pane) wire.Pane {
	described := pane.Pane
	// Pagers and editors ask for application cursor keys, also when an agent has opened them.
	described.Agent = holdsAgent(pane) && !pane.AppCursor
	described.ScrollsByArrows = pane.Alternate && !pane.Mouse && !described.Agent
	return described
}

func holdsAgent(pane tmux.Pane) bool {
	if _, running := proc.Read(pane.AgentPID); running {
		return true
	}
	// An agent that was started by its path has not passed through the launcher.
	return agents.IsBuiltIn(foreground(pane.PID))
}
