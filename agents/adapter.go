package agents

import (
	"context"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
)

// Adapter is all that the product knows of one agent's command line.
type Adapter interface {
	Describe() Description

	// Arguments returns the arguments that we add to a launch.
	Arguments(Launch) []string
	// SessionCommand returns the whole command line for a session, around the given arguments.
	SessionCommand(program, localModel string, args []string) []string
	// PromptRoute says how this copy of the agent takes a first prompt.
	PromptRoute(dirs paths.Dirs, program string) PromptRoute

	// HoldsSignIn reports whether a config folder's files show that the agent can work.
	// If not, the agent may still have a key from elsewhere, which only SignedOut can tell.
	HoldsSignIn(home string) bool
	// SignedOut asks the program whether the account that env selects is signed out. It uses
	// no network. An agent that gives no clear answer does not count as signed out.
	SignedOut(ctx context.Context, program, home string, env []string) bool

	// Present reads a running agent's own files for its open conversations, and perhaps its state.
	Present(home string, pids []int) (conversations []string, state Signal)
	// Count reads the figures in one line of a log. It reports whether the line was well formed.
	Count(line []byte, context *LogContext, found *Findings) bool
	// Tell reads the words in one line of a log.
	Tell(line []byte, story *Story)

	// Unattended returns the arguments for work with no terminal, around the owner's flags.
	// The prompt is also on standard input.
	Unattended(l Launch, flags []string) []string
	// Narrate reads one line of what such work prints, and returns it in words.
	Narrate(line []byte, report *Report) string
}

// PromptRoute is a way for a first prompt to reach an agent.
type PromptRoute int

const (
	// PromptInArguments leaves it to Arguments, which gets both the prompt and its file.
	PromptInArguments PromptRoute = iota
	// PromptOnInput suits an agent that reads standard input first, and then the terminal.
	PromptOnInput
	// PromptTyped has it pasted into the pane once the agent says that it is ready.
	PromptTyped
	// PromptByPointer gives the agent a short prompt that tells it to read the file.
	PromptByPointer
)

// Launch is what we ask of an agent. With neither Resume nor Prompt, the owner typed its name.
type Launch struct {
	Home, Dir      string
	Resume, Prompt string
	PromptFile     string // It holds Prompt.
	Hook           string // The shell command for its hooks, if the owner has agreed to them.
	RequestHook    string // The one that holds its requests for permission, unless the owner has refused hooks.
	Trust          bool   // Tell the agent to trust Dir, unless the owner has answered that already.
	Log            string // A file for its diagnostics.

	// The rest is for unattended work.
	Model    string   // Empty for its usual one.
	Cache    string   // Where its commands keep downloads and builds.
	Writable []string // What else they may write, beside Dir.
	Wrapper  string   // A program through which Claude Code runs each command, if it is confined.
}

// Signal is a state that an agent has reported, and when it did so.
type Signal struct {
	Attention wire.Attention `json:"attention"`
	Detail    string         `json:"detail"`
	At        time.Time      `json:"at"`
}
