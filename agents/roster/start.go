package roster

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
	"archipelago-terminal/setup/payload"
)

// StartAgent starts a session that runs an agent. An empty account stands for the default one.
func (r *Roster) StartAgent(actor sessions.Actor, request wire.NewAgent, account wire.Account) (wire.Session, error) {
	var agent choice
	if name := cmp.Or(account.Agent, request.Agent); name != "" {
		agent = r.named(name)
	} else {
		agent = r.chosen()
	}
	agent.launch.Home = account.Home
	if err := r.checkReady(agent, account); err != nil {
		return wire.Session{}, err
	}

	command, err := r.withPrompt(agent, request.Prompt)
	if err != nil {
		return wire.Session{}, err
	}
	if request.SignIn {
		command, err = r.signInCommand(agent)
		if err != nil {
			return wire.Session{}, err
		}
	}

	return r.Sessions.CreateForAgent(actor, wire.NewSession{
		RequestID: request.RequestID,
		Dir:       request.Dir,
		Program:   command,
		Cols:      request.Cols,
		Rows:      request.Rows,
		Watch:     request.Watch,
	})
}

// checkReady says why an agent cannot start. With no agent at all, it points to setup.
func (r *Roster) checkReady(agent choice, account wire.Account) error {
	if agent.command == nil || isSetupsCodex(agent.launch, account) {
		return r.checkCodex()
	}
	if agent.adapter == nil {
		return nil // Creating the session reports a missing program.
	}
	d := agent.adapter.Describe()
	if payload.Find(r.Dirs, cmp.Or(agent.launch.Program, d.Program)) == "" {
		return wire.Errorf(wire.NotFound, "%s is not installed. Put it on PATH or in ~/.local/bin.", d.Title)
	}
	return nil
}

func (r *Roster) signInCommand(agent choice) ([]string, error) {
	if agent.adapter == nil || agent.adapter.Describe().SignIn == nil {
		return nil, wire.Errorf(wire.Invalid, "That agent has no sign-in that we know of. Start it, and sign in there.")
	}
	launch := wire.Launch{Agent: agent.launch.Agent, Home: agent.launch.Home}
	return append(r.launcher(launch), agent.adapter.Describe().SignIn...), nil
}

// withPrompt returns the command that starts an agent on a first prompt, which may be "".
// The prompt travels in a private file, because every user can read a command line.
func (r *Roster) withPrompt(agent choice, prompt string) ([]string, error) {
	if prompt == "" {
		return r.commandOf(agent), nil
	}
	if len(prompt) > wire.MaxPromptBytes {
		return nil, errLongPrompt()
	}
	if agent.adapter == nil {
		// We know only that config.toml names this program, so an argument is the only way.
		return append(slices.Clone(agent.command), "--", prompt), nil
	}

	memory, err := r.Dirs.MakeMemory()
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(memory, "prompt-*")
	if err != nil {
		return nil, err
	}
	_, err = file.WriteString(prompt)
	agent.launch.PromptFile = file.Name()
	return r.commandOf(agent), errors.Join(err, file.Close())
}
