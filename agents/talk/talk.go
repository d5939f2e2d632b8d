// Package talk is how the helper speaks with a running agent from outside its terminal.
// Each agent that allows it has a package below this one, which implements Link.
package talk

import (
	"context"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
)

// Link is the helper's connection to one running agent. It is safe for concurrent use.
// It holds nothing that a killed helper would lose: a new Link finds the same requests, under the same ids.
type Link interface {
	// State returns what is known now. It never waits for the agent.
	State() State
	// Answer decides one of State's requests, with an answer that has been checked against it.
	// It returns ErrAnswered if another answer came first.
	Answer(ctx context.Context, id string, answer wire.AskAnswer) error
	// Say gives a prompt, whose files are absolute and exist.
	Say(ctx context.Context, prompt wire.Prompt) error
	// Stop interrupts the turn that is running.
	Stop(ctx context.Context) error
	// Close ends the connection, and leaves the agent and its requests as they are.
	Close()
}

// State is what a Link knows of its agent. Any field may be empty.
type State struct {
	// Asks are the requests that wait, oldest first. The roster fills in Session, Name and Agent.
	Asks []wire.Ask
	// Live are the messages that the agent's log may not have yet, oldest first.
	Live []wire.Message
	// Conversation is the id of the one that the terminal shows, and Title is its name.
	Conversation, Title string
	// Log is that conversation's file, which may not exist yet.
	Log string
	// Connecting means that the rest is about to be known, and is worth a short wait.
	Connecting bool
	// Signal is the agent's state, where the link knows that better than the agent's files.
	Signal agents.Signal
	// Closed says why Say cannot work now, and what to do.
	Closed string
}

// Locator is a Link whose agent can change to another conversation without a word.
type Locator interface {
	// Locate brings State's Conversation up to date.
	Locate()
}

// UseTerminal ends the words for whatever cannot be done from outside.
const UseTerminal = "Use its terminal."

// ErrIdle is for a Stop that has nothing to stop.
var ErrIdle = wire.Errorf(wire.Conflict, "The agent is not working, so there is nothing to stop.")
