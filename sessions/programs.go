package sessions

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/daemon"
	"archipelago-terminal/sessions/internal/scope"
	"archipelago-terminal/sessions/internal/tmux"
)

// maxCommandBytes leaves room for our own words in the 16 KiB that tmux accepts.
const maxCommandBytes = 14 << 10

// Editor returns the command that layouts start as the editor, or nil if none is installed.
func (m *Manager) Editor() []string {
	return chosen(m.config().Editor, os.Getenv("VISUAL"), os.Getenv("EDITOR"), m.setting(EditorSetting), "nvim", "vim", "nano", "vi")
}

func chosen(configured []string, candidates ...string) []string {
	if configured != nil {
		return configured
	}
	for _, candidate := range candidates {
		if words := strings.Fields(candidate); len(words) > 0 && locate(words[0], "/") != "" {
			return words
		}
	}
	return nil
}

// locate returns the full path of a program, or "". A relative path starts from the workspace.
// The helper has not read the owner's profile, so it also looks where user installs go.
func locate(program, workspace string) string {
	places := []string{program}
	if rest, inHome := strings.CutPrefix(program, "~/"); inHome {
		places = []string{filepath.Join(Home(), rest)}
	} else if !strings.Contains(program, "/") {
		places = append(places, filepath.Join(Home(), ".local", "bin", program))
	} else if !filepath.IsAbs(program) {
		places = []string{filepath.Join(workspace, program)}
	}
	for _, place := range places {
		if path, err := exec.LookPath(place); err == nil {
			return path
		}
	}
	return ""
}

// programs returns what each pane of a new session runs; nil is a shell.
func (m *Manager) programs(layout wire.Layout, program []string, workspace string) ([][]string, error) {
	var panes [][]string
	switch layout {
	case wire.LayoutShell:
	case wire.LayoutEditor:
		panes = [][]string{m.Editor()}
	case wire.LayoutAgent:
		panes = [][]string{m.Editor(), m.agentProgram(m.chooseAgent(nil), "")}
	default:
		return nil, wire.Errorf(wire.Invalid, "%q is not a layout. Use shell, editor or agent.", layout)
	}
	for i, role := range []string{"editor", "agent"}[:len(panes)] {
		if panes[i] == nil {
			return nil, wire.Errorf(wire.NotFound, "No %s is installed. Install one, or name it as `%[1]s` under [layout] in %s.", role, m.Dirs.ConfigFile())
		}
	}
	panes = append(panes, program)
	size := 0
	for i, argv := range panes {
		if len(argv) == 0 {
			continue
		}
		path := locate(argv[0], workspace)
		if path == "" {
			return nil, wire.Errorf(wire.NotFound, "The program %q was not found, or may not be run. Install it, or give its path in full or from the workspace.", argv[0])
		}
		// A name on PATH stays as typed, which is how the program sees itself.
		if _, err := exec.LookPath(argv[0]); err != nil || len(argv) == 1 || strings.Contains(argv[0], "/") {
			panes[i] = append([]string{path}, argv[1:]...)
		}
		size += len(strings.Join(panes[i], "   "))
	}
	if size > maxCommandBytes {
		return nil, wire.Errorf(wire.Invalid, "The command is over %d KiB, more than tmux accepts. Put it in a script, and run that.", maxCommandBytes>>10)
	}
	return panes, nil
}

// foreign are variables that describe whichever terminal, session or unit started the helper.
var foreign = []string{
	"TMUX", "TMUX_PANE", "STY", "TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLORTERM", "VTE_VERSION", "WINDOWID",
	"COLUMNS", "LINES", "PWD", "OLDPWD", "SHLVL", "_", "SSH_TTY", "INVOCATION_ID", "JOURNAL_STREAM", "NOTIFY_SOCKET",
	daemon.Marker, wire.SessionVariable, wire.RunVariable, scope.ProgramVariable, tmux.ScopeVariable, tmux.WorkspaceVariable,
}

// sessionEnvironment is the helper's own, without what is foreign, and with a UTF-8 locale.
func sessionEnvironment() []string {
	drop, add := slices.Clone(foreign), []string{"COLORTERM=truecolor"}
	locale := strings.ToUpper(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")))
	if !strings.Contains(locale, "UTF-8") && !strings.Contains(locale, "UTF8") {
		drop, add = append(drop, "LC_ALL", "LC_CTYPE", "LANG"), append(add, "LANG=C.UTF-8")
	}
	return append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(drop, name)
	}), add...)
}
