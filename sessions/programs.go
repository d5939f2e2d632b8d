package sessions

import (
	"os/exec"
	"path/filepath"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/login"
)

// maxCommandBytes leaves room for our own words in the 16 KiB that tmux accepts.
const maxCommandBytes = 14 << 10

// EditorSetting holds the editor that the owner chose in setup. One that config.toml names comes first.
const EditorSetting = "editor"

// setting returns a stored setting, or "" if it is not set or cannot be read.
func (m *Manager) setting(name string) string {
	value, _ := m.Store.Setting(name)
	return value
}

// Editor returns the command that layouts start as the editor, or nil if none is installed.
func (m *Manager) Editor() []string {
	profile := login.Current()
	preferred := []string{profile.Getenv("VISUAL"), profile.Getenv("EDITOR"), m.setting(EditorSetting)}
	return chosen(m.config().Editor, append(preferred, "nvim", "vim", "nano", "vi")...)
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
func locate(program, workspace string) string {
	if !strings.Contains(program, "/") {
		return login.Find(program)
	}
	if rest, inHome := strings.CutPrefix(program, "~/"); inHome {
		program = filepath.Join(Home(), rest)
	} else if !filepath.IsAbs(program) {
		program = filepath.Join(workspace, program)
	}
	path, _ := exec.LookPath(program) // It is "" on any error.
	return path
}

// programs returns what each pane of a new session runs; nil is a shell.
func (m *Manager) programs(layout wire.Layout, program []string, workspace string) ([][]string, error) {
	var panes [][]string
	switch layout {
	case wire.LayoutShell:
	case wire.LayoutEditor:
		panes = [][]string{m.Editor()}
	case wire.LayoutAgent:
		panes = [][]string{m.Editor(), m.AgentCommand()}
	default:
		return nil, wire.Errorf(wire.Invalid, "%q is not a layout. Use shell, editor or agent.", layout)
	}
	roles := []string{"editor", "agent"}
	for i, command := range panes {
		if command == nil {
			return nil, wire.Errorf(wire.NotFound, "No %s is installed. "+
				"Install one, or name it as `%[1]s` under [layout] in %s.", roles[i], m.Dirs.ConfigFile())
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
			return nil, wire.Errorf(wire.NotFound, "The program %q was not found, or may not be run. "+
				"Install it, or give its path in full or from the workspace.", argv[0])
		}
		// A name on PATH stays as typed, which is how the program sees itself.
		if strings.Contains(argv[0], "/") {
			argv = append([]string{path}, argv[1:]...)
		}
		panes[i] = m.hosted(argv)
		size += len(strings.Join(panes[i], "   "))
	}
	if size > maxCommandBytes {
		return nil, wire.Errorf(wire.Invalid, "The command is over %d KiB, more than tmux accepts. "+
			"Put it in a script, and run that.", maxCommandBytes>>10)
	}
	return panes, nil
}
