package sessions

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/store"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/login"
	"archipelago-terminal/internal/poll"
	"archipelago-terminal/internal/proc"
	"archipelago-terminal/sessions/internal/scope"
	"archipelago-terminal/sessions/internal/tmux"
	"archipelago-terminal/setup/payload"
	"archipelago-terminal/setup/shell"
)

// profileWait is how long a new session is held back for its programs to get past the profile.
// A slower profile goes on, in view.
const profileWait = 5 * time.Second

// environment returns what a session's panes start with: a login's variables, the desktop of
// whoever asked, and our own. A shell then reads the profile itself, and a program by afterProfile.
func (m *Manager) environment(actor Actor, r store.Session) []string {
	bare := login.Login{Env: login.Bare()}
	own := []string{
		"COLORTERM=truecolor",
		"PATH=" + m.Dirs.Launchers() + ":" + bare.Getenv("PATH"),
		wire.SessionVariable + "=" + r.ID,
		scope.ProgramVariable + "=" + m.Program,
		tmux.ScopeVariable + "=" + r.ScopeDir,
		tmux.WorkspaceVariable + "=" + r.Workspace,
	}
	// An editor that a layout starts gets setup's colours.
	if profile := (shell.Profile{Dirs: m.Dirs}); profile.Written() {
		system := cmp.Or(bare.Getenv("XDG_CONFIG_DIRS"), "/etc/xdg")
		own = append(own, "XDG_CONFIG_DIRS="+system+":"+profile.Folder())
	}
	return slices.Concat(bare.Env, login.Desktop(actor.PID), own, m.launchers())
}

// launchers sends a typed agent through `archy launch`, which adds our flags. Links do that while they
// are first on PATH. Most profiles change PATH, so the variables returned give Bash a function as well.
func (m *Manager) launchers() []string {
	var functions []string
	known, _ := agents.LoadConfig(m.Dirs)
	for _, adapter := range known.Adapters {
		name := adapter.Describe().Name
		if name == agents.ClaudeName && payload.FindOn(login.BarePath(), m.Dirs, name) == "" {
			continue // Scripts would take the launcher for the agent itself.
		}
		_, custom := adapter.(*agents.Custom)
		if !custom && os.MkdirAll(m.Dirs.Launchers(), 0o700) == nil {
			_ = renameio.Symlink(m.Program, filepath.Join(m.Dirs.Launchers(), name)) // The function works without it.
		}
		function := fmt.Sprintf(`BASH_FUNC_%s%%%%=() { "$%s" launch %[1]s "$@"; }`, name, scope.ProgramVariable)
		functions = append(functions, function)
	}
	return functions
}

// afterProfile returns a command that takes on the owner's profile and then becomes argv, under the same pid.
func (m *Manager) afterProfile(argv []string) []string {
	if slices.Equal(argv[:min(len(argv), 2)], []string{m.Program, "launch"}) {
		return argv // It reads the profile itself.
	}
	return append([]string{m.Program, "helper", "enter"}, argv...)
}

// awaitPrograms returns once each pane of a new session runs the program that was asked for.
func (m *Manager) awaitPrograms(r store.Session) {
	panes := scopeOf(r).Server.Children()
	poll.Until(profileWait, func() bool { return !slices.ContainsFunc(panes, m.isEntering) })
}

// isEntering reports whether a pane's process has yet to become its program.
func (m *Manager) isEntering(pane proc.Process) bool {
	pane, alive := pane.Read()
	if !alive {
		return false
	}
	if strings.HasPrefix(pane.Name, "tmux") {
		return true // For an instant a new pane is still a copy of tmux.
	}
	args := pane.Args()
	if args[0] == "" {
		return true // It is in the middle of exec.
	}
	if args[0] != m.Program || len(args) < 3 {
		return false
	}
	return args[1] == "launch" || args[2] == "enter"
}
