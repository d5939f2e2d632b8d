package tmux

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"archipelago-terminal/api/wire"

	"archipelago-terminal/internal/pattern"
)

const (
	inWorkspace = "#{" + WorkspaceVariable + "}"
	// ownSession is the id of the server's first session. A program in a pane may make others, as
	// `tmux new -d -s dev` does, and a command that names none would go to the newest.
	ownSession = "$0"
	activePane = ownSession + ":"
)

var (
	errNoPane = wire.Errorf(wire.NotFound, "That pane is no longer in the session.")
	paneID    = pattern.New(`^%[0-9]+$`)
)

// Pane is a pane of any window.
type Pane struct {
	wire.Pane
	PID          int
	Visible      bool
	Dead         bool
	Piped        bool // To a transcript.
	AgentPID     int  // Of the last agent that was launched in it.
	Mouse        bool // Its program has asked for the mouse.
	AppCursor    bool // Its program has asked for application cursor keys.
	HistorySize  int
	HistoryLimit int
	Window       string // Its id.
	Selected     bool   // It is the active pane of its window, which may be out of view.
	CursorCol    int
}

// paneFormat holds only numbers, so nothing that a program sets can confuse parsePane.
const paneFormat = "#{pane_id} #{pane_left} #{pane_top} #{pane_width} #{pane_height} " +
	"#{pane_active} #{window_zoomed_flag} #{alternate_on} #{pane_pid} #{window_active} #{pane_dead} " +
	"#{&&:#{pane_pipe},#{==:#{@watching},}} #{?@agent,#{@agent},0} #{history_size} #{history_limit} " +
	"#{mouse_any_flag} #{keypad_cursor_flag} #{window_id} #{cursor_x}"

func parsePane(line string) (p Pane, err error) {
	_, err = fmt.Sscan(line, &p.ID, &p.Left, &p.Top, &p.Cols, &p.Rows, &p.Active, &p.Zoomed,
		&p.Alternate, &p.PID, &p.Visible, &p.Dead, &p.Piped, &p.AgentPID, &p.HistorySize, &p.HistoryLimit,
		&p.Mouse, &p.AppCursor, &p.Window, &p.CursorCol)
	if err != nil {
		return p, errNoPane // display-message prints blanks for a pane that it cannot find.
	}
	p.Selected = p.Active
	p.Visible = p.Visible && (p.Active || !p.Zoomed)
	p.Active = p.Active && p.Visible
	return p, nil
}

// Open returns the commands that make the session. The first program takes the left of the window, and
// the others share the right; nil means a shell. A program has two or more words, since tmux would hand
// a lone one to a shell. The server exits once the session has closed.
func Open(cols, rows int, programs [][]string) []Command {
	first := Command{"new-session", "-d", "-s", "archy", "-x", strconv.Itoa(cols), "-y", strconv.Itoa(rows)}
	starts := []Command{first, {"split-window", "-h", "-l", "40%"}, {"split-window", "-v", "-l", "35%"}}
	var commands []Command
	for i, program := range programs {
		command := append(starts[i], "-c", inWorkspace)
		commands = append(commands, append(append(command, "--"), program...))
	}
	return append(commands, Command{"select-pane", "-t", "%0"}, Command{"set", "-s", "exit-empty", "on"})
}

// target selects a pane; "" is the active one.
func target(pane string) ([]string, error) {
	if pane == "" {
		return []string{"-t", activePane}, nil
	}
	if !paneID().MatchString(pane) {
		return nil, wire.Errorf(wire.Invalid, "%q is not a pane id. Those look like %%0.", pane)
	}
	return []string{"-t", pane}, nil
}

// ChangePanes applies an action.
func (s Server) ChangePanes(action wire.PaneAction, pane string) error {
	var command Command
	switch action {
	case wire.PaneSplitRight:
		command = Command{"split-window", "-h", "-t", activePane, "-c", inWorkspace}
	case wire.PaneSplitDown:
		command = Command{"split-window", "-v", "-t", activePane, "-c", inWorkspace}
	case wire.PaneNext:
		command = Command{"select-pane", "-Z", "-t", activePane + ".+"}
	case wire.PaneZoom:
		command = Command{"resize-pane", "-Z", "-t", activePane}
	case wire.PaneSelect:
		selected, err := target(pane)
		if err != nil {
			return err
		}
		command = append(Command{"select-pane", "-Z"}, selected...)
	case wire.PaneClose:
		return s.closePane(pane)
	default:
		return wire.Errorf(wire.Invalid, "%q is not a pane action. "+
			"Use split-right, split-down, next, zoom, select or close.", action)
	}
	_, err := s.Run(command)
	return err
}

// closePane leaves the last pane of a window alone, since closing that could end the session.
func (s Server) closePane(pane string) error {
	chosen, err := target(pane)
	if err != nil {
		return err
	}
	snapshot, err := s.Snapshot()
	if err != nil {
		return err
	}
	if pane != "" && !slices.ContainsFunc(snapshot.Panes, func(p Pane) bool { return p.ID == pane }) {
		return errNoPane
	}
	// One command counts and closes, so a neighbour cannot exit in between. The target is a valid id.
	const refused = "only"
	kill := "kill-pane -t '" + chosen[1] + "'"
	output, err := s.Run(slices.Concat(Command{"if", "-F"}, chosen,
		Command{"#{==:#{window_panes},1}", "display-message -p " + refused, kill}))
	if strings.TrimSpace(output) == refused {
		return wire.Errorf(wire.Conflict, "This is the only pane. To close it, end the session.")
	}
	return err
}

// maxPaneCells is the most that tmux takes for a width or a height.
const maxPaneCells = 10_000

// ResizePane sets a pane's width, its height or both. A 0 leaves that one as it is.
func (s Server) ResizePane(pane string, cols, rows int) error {
	if min(cols, rows) < 0 || max(cols, rows) > maxPaneCells || cols+rows == 0 {
		return wire.Errorf(wire.Invalid, "Give a width or a height of 1 to %d cells.", maxPaneCells)
	}
	chosen, err := target(pane)
	if err != nil {
		return err
	}
	command := append(Command{"resize-pane"}, chosen...)
	if cols > 0 {
		command = append(command, "-x", strconv.Itoa(cols))
	}
	if rows > 0 {
		command = append(command, "-y", strconv.Itoa(rows))
	}
	_, err = s.Run(command)
	return err
}

// Split starts a program of two or more words in a new pane, below the given one.
func (s Server) Split(pane string, program []string) error {
	below, err := target(pane)
	if err == nil {
		_, err = s.Run(slices.Concat(Command{"split-window", "-v", "-c", inWorkspace}, below, Command{"--"}, program))
	}
	return err
}

// submitPause lets a program finish with a paste, so that it does not take Enter for a part of that.
const submitPause = 200 * time.Millisecond

// Submit pastes a file into a pane's program, and presses Enter. Both reach it even in copy mode.
func (s Server) Submit(pane, file string) error {
	const buffer = "archy-prompt"
	_, err := s.Run(
		Command{"load-buffer", "-b", buffer, file},
		Command{"paste-buffer", "-b", buffer, "-t", pane, "-d", "-p", "-r"})
	if err != nil {
		return err
	}
	time.Sleep(submitPause)
	_, err = s.Run(
		Command{"set-buffer", "-b", buffer, "\n"},
		Command{"paste-buffer", "-b", buffer, "-t", pane, "-d"})
	return err
}

// Record pipes the active pane to a transcript's tap, in place of any that Watch started.
func (s Server) Record(tap string) error {
	_, err := s.Run(
		Command{"set", "-pu", "-t", activePane, "@watching"},
		Command{"pipe-pane", "-t", activePane, tap})
	return err
}

// Watch pipes a pane to a tap that reads an agent's status. A pane has only one pipe, so a transcript's is kept.
func (s Server) Watch(pane, tap string, pid int) error {
	snapshot, err := s.Snapshot()
	panes := slices.Concat(snapshot.Panes, snapshot.Others)
	i := slices.IndexFunc(panes, func(p Pane) bool { return p.ID == pane })
	if i < 0 {
		if err != nil {
			return err
		}
		return errNoPane
	}
	commands := []Command{{"set", "-p", "-t", pane, "@agent", strconv.Itoa(pid)}}
	if !panes[i].Piped {
		commands = append(commands,
			Command{"set", "-p", "-t", pane, "@watching", "1"},
			Command{"pipe-pane", "-t", pane, tap})
	}
	_, err = s.Run(commands...)
	return err
}
