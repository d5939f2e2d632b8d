package roster

import (
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
)

// EndedTurn is the last turn of an agent that is now at rest.
type EndedTurn struct {
	Session, Agent string
	Began, Ended   time.Time
	Failed         bool
}

// EndedTurns leaves out a turn that the owner stopped, or that a usage limit did.
func (r *Roster) EndedTurns() (turns []EndedTurn) {
	for _, agent := range r.running() {
		last := agent.story.Latest
		attention := agent.signal.Attention
		isAtRest := attention == wire.Finished || attention == wire.Errored
		// A resumed conversation's last turn was told of when it ended.
		if !isAtRest || last.Ended.Before(agent.Began) || agent.story.Turn.Detail == agents.Interrupted {
			continue
		}
		turns = append(turns, EndedTurn{
			Session: agent.Session,
			Agent:   r.AgentTitle(agent.Agent),
			Began:   last.Began,
			Ended:   last.Ended,
			Failed:  attention == wire.Errored,
		})
	}
	return turns
}
