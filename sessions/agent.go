package sessions

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/sessions/internal/scope"
	"archipelago-terminal/setup/shell"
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

// Agent returns the command of the chosen coding agent, or nil if none is installed.
func (m *Manager) Agent() []string {
	if configured := m.config().Agent; configured != nil {
		return m.agentCommand(configured...)
	}
	for _, name := range []string{m.setting(AgentSetting), agents.CodexName, "claude"} {
		if argv := m.agentCommand(name); Installed(argv[0]) {
			return argv
		}
	}
	return nil
}

func (m *Manager) agentCommand(argv ...string) []string {
	if filepath.Base(argv[0]) != agents.CodexName {
		return argv
	}
	codex := m.Codex()
	if argv[0] != agents.CodexName {
		codex.Path = argv[0]
	}
	return codex.Command(argv[1:]...)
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

// StartAgent starts a session that runs a coding agent.
func (m *Manager) StartAgent(actor Actor, request wire.NewAgent) (wire.Session, error) {
	argv := m.Agent()
	if request.Agent != "" {
		argv = m.agentCommand(request.Agent)
	}
	if codex := m.Codex(); argv == nil || argv[0] == codex.Path {
		ctx, cancel := context.WithTimeout(m.ctx, 20*time.Second)
		defer cancel()
		if err := AgentObstacle(codex.Status(ctx)); err != nil {
			return wire.Session{}, err
		}
	}
	if request.Prompt != "" {
		argv = append(argv, "--", request.Prompt)
	}
	return m.Create(actor, wire.NewSession{RequestID: request.RequestID, Dir: request.Dir, Program: argv, Cols: request.Cols, Rows: request.Rows})
}

// toolEnvironment sends a typed `codex` through archy, which leaves its daemon out. Debian's /etc/profile
// resets PATH, so Bash gets a function as well. An editor that a layout starts gets setup's profile.
func (m *Manager) toolEnvironment() []string {
	// Without the link, which only a full disk prevents, the function still works.
	if os.MkdirAll(m.Dirs.Launchers(), 0o700) == nil {
		_ = renameio.Symlink(m.Program, filepath.Join(m.Dirs.Launchers(), agents.CodexName))
	}
	env := []string{
		"PATH=" + m.Dirs.Launchers() + ":" + os.Getenv("PATH"),
		`BASH_FUNC_codex%%=() { (exec -a codex "$` + scope.ProgramVariable + `" "$@"); }`,
	}
	if profile := (shell.Profile{Dirs: m.Dirs}); profile.Written() {
		env = append(env, "XDG_CONFIG_DIRS="+cmp.Or(os.Getenv("XDG_CONFIG_DIRS"), "/etc/xdg")+":"+profile.Folder())
	}
	return env
}
