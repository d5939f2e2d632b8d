package roster

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/config"
	"archipelago-terminal/sessions"
	"archipelago-terminal/setup/payload"
)

// These settings hold what the owner chose in setup. An agent that config.toml names comes first.
const (
	AgentSetting      = "agent"
	LocalModelSetting = "codex_local_model"
)

// setting returns a stored setting, or "" if it is not set or cannot be read.
func (r *Roster) setting(name string) string {
	value, _ := r.Store.Setting(name)
	return value
}

// choice is a command that starts an agent.
type choice struct {
	command []string       // It is nil if no agent is installed.
	adapter agents.Adapter // It is nil if we know nothing of the program.
	launch  wire.Launch    // It is empty if there is no adapter.
}

// chosen returns the agent that starts when a request names none.
func (r *Roster) chosen() choice {
	settings, _ := config.Load(r.Dirs) // While the file is broken, its last good values apply.
	if settings.Agent != nil {
		return r.choiceOf(settings.Agent)
	}

	names := []string{r.setting(AgentSetting)}
	for _, d := range agents.BuiltIn() {
		names = append(names, d.Name)
	}
	for _, name := range names {
		if name != "" && payload.Find(r.Dirs, name) != "" {
			return r.choiceOf([]string{name})
		}
	}
	return choice{}
}

// named returns an agent by its name. If that is the chosen agent, it has the owner's flags.
func (r *Roster) named(agent string) choice {
	if chosen := r.chosen(); chosen.launch.Agent == agent {
		return chosen
	}
	return r.choiceOf([]string{agent})
}

// choiceOf works out which agent a command starts.
func (r *Roster) choiceOf(command []string) choice {
	known, _ := r.config()
	name := filepath.Base(command[0])
	adapter := known.Adapter(name)
	if adapter == nil {
		return choice{command: command}
	}

	launch := wire.Launch{Agent: name, Flags: command[1:]}
	if strings.Contains(command[0], "/") {
		launch.Program = sessions.ExpandHome(command[0])
	}
	if adapter.Describe().LocalModels {
		launch.LocalModel = r.setting(LocalModelSetting)
	}
	return choice{command: command, adapter: adapter, launch: launch}
}

// AgentName returns the chosen agent's program, or "" if none is installed.
func (r *Roster) AgentName() string {
	command := r.chosen().command
	if command == nil {
		return ""
	}
	return filepath.Base(command[0])
}

// AgentCommand returns the command that starts the chosen agent, or nil if none is installed.
func (r *Roster) AgentCommand() []string { return r.commandOf(r.chosen()) }

// Configured returns the program, flags and model that the owner has set for an agent.
func (r *Roster) Configured(agent string) wire.Launch { return r.named(agent).launch }

// commandOf returns what a pane runs to start an agent.
func (r *Roster) commandOf(agent choice) []string {
	if agent.adapter == nil {
		return agent.command
	}
	return r.launcher(agent.launch)
}

// launcher returns the `archy launch` command that carries out a launch.
func (r *Roster) launcher(launch wire.Launch) []string {
	request, _ := json.Marshal(launch) // It holds only plain values.
	return []string{r.Sessions.Program, "launch", string(request)}
}
