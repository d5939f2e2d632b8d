package sessions

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/sshkey"
	"archipelago-terminal/internal/process/login"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/scope"
	"archipelago-terminal/sessions/internal/tmux"
	"archipelago-terminal/setup/payload"
	"archipelago-terminal/setup/shell"
)

// environment returns what a session's panes start with: a login's variables, the desktop of
// whoever asked, and our own. A shell then reads the profile itself, and a program's host does so for it.
func (m *Manager) environment(actor Actor, r store.Session) []string {
	bare := login.Login{Env: login.Bare()}
	own := []string{
		"COLORTERM=truecolor",
		"PATH=" + m.Dirs.Launchers() + ":" + bare.Getenv("PATH"),
		wire.SessionVariable + "=" + r.ID,
		scope.ProgramVariable + "=" + m.Program,
		tmux.ScopeVariable + "=" + r.ScopeDir,
		tmux.WorkspaceVariable + "=" + r.Workspace,
		sshkey.Variable + "=" + m.sshAgent(r),
	}
	// An editor that a layout starts gets setup's colours.
	if profile := (shell.Profile{Dirs: m.Dirs}); profile.Written() {
		system := cmp.Or(bare.Getenv("XDG_CONFIG_DIRS"), "/etc/xdg")
		own = append(own, "XDG_CONFIG_DIRS="+system+":"+profile.Folder())
	}
	return slices.Concat(bare.Env, login.Desktop(actor.PID), own, m.launchers())
}

// launchers makes an agent's name, typed in a shell, run `archy launch`, which adds our flags. It puts
// links in a folder that is first on PATH. Most profiles change PATH, so it also returns variables
// that define a Bash function for each agent.
func (m *Manager) launchers() []string {
	var functions []string
	known, _ := agents.LoadConfig(m.Dirs)
	for _, adapter := range known.Adapters {
		described := adapter.Describe()
		name := described.Name
		builtIn := agents.IsBuiltIn(name)
		if builtIn && !described.Offered && payload.FindOn(login.BarePath(), m.Dirs, name) == "" {
			continue // A script would find the launcher, and think that the agent is installed.
		}
		if builtIn && os.MkdirAll(m.Dirs.Launchers(), 0o700) == nil {
			_ = renameio.Symlink(m.Program, filepath.Join(m.Dirs.Launchers(), name)) // The function works without it.
		}
		function := fmt.Sprintf(`BASH_FUNC_%s%%%%=() { "$%s" launch %[1]s "$@"; }`, name, scope.ProgramVariable)
		functions = append(functions, function)
	}
	return functions
}
