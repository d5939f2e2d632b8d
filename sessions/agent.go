package sessions

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/setup/payload"
)

// The names in the database of what the owner chose in setup. config.toml comes before each.
const (
	EditorSetting     = "editor"
	AgentSetting      = "agent"
	LocalModelSetting = "codex_local_model"
)

// setting reads a remembered choice; one that cannot be read has not been made.
func (m *Manager) setting(name string) string {
	value, _ := m.Store.Setting(name)
	return value
}

// Codex returns the Codex that sessions start.
func (m *Manager) Codex() agents.Codex {
	codex := agents.FindCodex(m.Dirs)
	codex.LocalModel = m.setting(LocalModelSetting)
	return codex
}

// agentChoice is a coding agent: one that our launcher knows, or else just a command.
type agentChoice struct {
	launch  wire.Launch
	command []string
}

// chooseAgent returns the agent that a command starts, or without one the chosen agent. It has no command if none is installed.
func (m *Manager) chooseAgent(command []string) agentChoice {
	if command == nil {
		command = m.config().Agent
	}
	for _, name := range []string{m.setting(AgentSetting), agents.CodexName, agents.ClaudeName} {
		if command == nil && name != "" && payload.Find(m.Dirs, name) != "" {
			command = []string{name}
		}
	}
	choice := agentChoice{command: command}
	if known, _ := agents.LoadConfig(m.Dirs); command != nil && known.Adapter(filepath.Base(command[0])) != nil {
		choice.launch = wire.Launch{Agent: filepath.Base(command[0]), Flags: command[1:]}
		if strings.Contains(command[0], "/") {
			choice.launch.Program = expandHome(command[0])
		}
		if choice.launch.Agent == agents.CodexName {
			choice.launch.LocalModel = m.setting(LocalModelSetting)
		}
	}
	return choice
}

// AgentName returns the chosen agent's program, or "" if none is installed.
func (m *Manager) AgentName() string {
	if command := m.chooseAgent(nil).command; command != nil {
		return filepath.Base(command[0])
	}
	return ""
}

// agentProgram returns the command that starts an agent with no prompt.
func (m *Manager) agentProgram(choice agentChoice) []string {
	if choice.launch.Agent != "" {
		return m.launcher(choice.launch)
	}
	return choice.command
}

// AgentObstacle says why Codex cannot work, and what to do.
func AgentObstacle(status wire.Agent) error {
	switch status.State {
	case wire.AgentMissing:
		return wire.Errorf(wire.NotFound, "Codex is not installed. Open “Codex sign-in” on the Setup screen, or run `archy setup`.")
	case wire.AgentSignIn:
		return wire.Errorf(wire.Conflict, "Codex is not signed in. Open “Codex sign-in” on the Setup screen, or run `archy setup`.")
	case wire.AgentBroken:
		return wire.Errorf(wire.Failed, "Codex cannot work: %s. Mend that, or repeat setup's step “Codex sign-in”.", status.Detail)
	}
	return nil
}

// StartAgent starts a session that runs a coding agent, as account if that has an id.
func (m *Manager) StartAgent(actor Actor, request wire.NewAgent, account wire.Account) (wire.Session, error) {
	choice := m.chooseAgent(nil)
	if name := cmp.Or(account.Agent, request.Agent); name != "" && name != choice.launch.Agent {
		choice = m.chooseAgent([]string{name})
	}
	choice.launch.Home = account.Home
	known, _ := agents.LoadConfig(m.Dirs)
	adapter := known.Adapter(choice.launch.Agent)
	if choice.command == nil || choice.launch.Agent == agents.CodexName && choice.launch.Program == "" && account.ID == "" {
		ctx, cancel := context.WithTimeout(m.ctx, 20*time.Second)
		defer cancel()
		if err := AgentObstacle(m.Codex().Status(ctx)); err != nil {
			return wire.Session{}, err
		}
	} else if adapter != nil {
		if program := cmp.Or(choice.launch.Program, adapter.Describe().Program); payload.Find(m.Dirs, program) == "" {
			return wire.Session{}, wire.Errorf(wire.NotFound, "%s is not installed. Put it on PATH or in ~/.local/bin.", adapter.Describe().Title)
		}
	}
	argv, err := m.withPrompt(choice, request.Prompt)
	if err != nil {
		return wire.Session{}, err
	}
	if request.SignIn {
		if adapter == nil || adapter.Describe().SignIn == nil {
			return wire.Session{}, wire.Errorf(wire.Invalid, "That agent has no sign-in that we know of. Start it, and sign in there.")
		}
		argv = append(m.launcher(wire.Launch{Agent: choice.launch.Agent, Home: account.Home}), adapter.Describe().SignIn...)
	}
	session := wire.NewSession{
		RequestID: request.RequestID, Dir: request.Dir, Program: argv,
		Cols: request.Cols, Rows: request.Rows, Watch: request.Watch,
	}
	return m.createAndAwait(actor, session, agentCalm)
}
