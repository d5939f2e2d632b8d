package sessions

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/sessions/internal/tmux"
	"archipelago-terminal/sessions/suggest"
)

// Suggest finishes the line that is being typed in a session's active pane. Only a shell that is
// editing a command gets suggestions, since any other program may be asking for a secret.
func (m *Manager) Suggest(ref, line string) (wire.Suggestions, error) {
	none := wire.Suggestions{Items: []wire.Suggestion{}}
	r, err := m.live(ref)
	if err != nil {
		return none, err
	}
	snapshot, err := m.server(r).Snapshot()
	active := slices.IndexFunc(snapshot.Panes, func(p tmux.Pane) bool { return p.Active })
	if active < 0 {
		return none, err
	}
	pane := snapshot.Panes[active]

	modes, err := terminalModes(pane.PID)
	if err != nil {
		none.Secret = true // It cannot be ruled out.
		return none, nil
	}
	name := foreground(pane.PID)
	if !slices.Contains(shells, name) || !editsLine(modes) {
		none.Secret = hidesInput(modes) || slices.Contains(loginPrograms, name)
		return none, nil
	}

	host, _ := proc.Read(pane.PID)
	process, _ := proc.Read(host.Foreground)
	shell := suggest.Shell{Home: process.Getenv("HOME")}
	shell.Dir, _ = os.Readlink(fmt.Sprintf("/proc/%d/cwd", process.PID)) // Without it, no file is suggested.
	usual := suggest.HistoryFile(name, shell.Home)
	shell.History = suggest.ReadHistory(cmp.Or(process.Getenv("HISTFILE"), usual))
	return wire.Suggestions{Items: shell.Suggest(line)}, nil
}

// loginPrograms pass keys on to another terminal, whose modes we cannot see.
var loginPrograms = []string{"ssh", "mosh-client", "sudo", "su", "doas"}

// terminalModes reads those of the terminal that is a process's input.
func terminalModes(pid int) (*unix.Termios, error) {
	const flags = unix.O_RDONLY | unix.O_NOCTTY | unix.O_NONBLOCK | unix.O_CLOEXEC
	tty, err := unix.Open(fmt.Sprintf("/proc/%d/fd/0", pid), flags, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(tty)
	return unix.IoctlGetTermios(tty, unix.TCGETS)
}

// editsLine tells a shell's line editor from its `read -s -n`. Both turn off echo and the kernel's own
// editing, but only a line editor also changes how Enter is translated.
func editsLine(modes *unix.Termios) bool {
	translatesEnter := modes.Iflag&unix.ICRNL != 0 && modes.Iflag&unix.INLCR == 0
	return modes.Lflag&unix.ICANON == 0 && !translatesEnter
}

// hidesInput reports whether echo is off for a program that does not draw the text itself.
func hidesInput(modes *unix.Termios) bool { return modes.Lflag&unix.ECHO == 0 && !editsLine(modes) }
