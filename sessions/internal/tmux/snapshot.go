package tmux

import (
	"slices"
	"strconv"
	"strings"
)

const (
	// tailReach is how many rows of history a Tail may come from, in case the screen is all prompts.
	tailReach = 50
	// tailLines bounds a Tail.
	tailLines = 30
)

// Snapshot is a server at one instant.
type Snapshot struct {
	Panes   []Pane // Of our session, window by window.
	Others  []Pane // Of the sessions that its programs have made.
	Clients []int  // The pids of those that show our session.
	Version string
	Layouts map[string]string // Of our session's windows, by id.
	// Tail is the active pane's last lines that are not blank. Only SnapshotWithTail fills it in.
	Tail []string
}

// snapshotCommands print one record on each line, and the version last.
func snapshotCommands() []Command {
	return []Command{
		{"list-panes", "-a", "-F", "pane #{session_id} " + paneFormat},
		{"list-windows", "-a", "-F", "window #{session_id} #{window_id} #{window_layout}"},
		{"list-clients", "-F", "client #{session_id} #{client_pid}"},
		{"display-message", "-p", "version - #{version}"},
	}
}

// Snapshot asks the server what it holds.
func (s Server) Snapshot() (Snapshot, error) {
	output, err := s.Run(snapshotCommands()...)
	return parseSnapshot(output), err
}

// SnapshotWithTail is Snapshot with the end of the active pane's text.
func (s Server) SnapshotWithTail() (Snapshot, error) {
	capture := Command{"capture-pane", "-p", "-J", "-t", activePane, "-S", strconv.Itoa(-tailReach)}
	output, err := s.Run(append(snapshotCommands(), capture)...)
	return parseSnapshot(output), err
}

// parseSnapshot takes all that follows the version as a pane's text, so that no program can forge a record.
func parseSnapshot(output string) Snapshot {
	snapshot := Snapshot{Layouts: map[string]string{}}
	for snapshot.Version == "" && output != "" {
		var line string
		line, output, _ = strings.Cut(output, "\n")
		kind, rest, _ := strings.Cut(line, " ")
		session, rest, _ := strings.Cut(rest, " ")
		snapshot.add(kind, session == ownSession, rest)
	}
	snapshot.Tail = Tail(output)
	return snapshot
}

func (s *Snapshot) add(kind string, own bool, text string) {
	switch kind {
	case "version":
		s.Version = text
	case "window":
		if id, layout, _ := strings.Cut(text, " "); own {
			s.Layouts[id] = layout
		}
	case "client":
		if pid, err := strconv.Atoi(text); err == nil && own {
			s.Clients = append(s.Clients, pid)
		}
	case "pane":
		pane, err := parsePane(text)
		if err != nil {
			return
		}
		if own {
			s.Panes = append(s.Panes, pane)
		} else {
			s.Others = append(s.Others, pane)
		}
	}
}

// Tail returns the last lines of a text that are not blank, without the space around them.
func Tail(text string) []string {
	var tail []string
	for _, line := range slices.Backward(strings.Split(text, "\n")) {
		line = strings.TrimSpace(line)
		if line != "" {
			tail = append(tail, strings.Clone(line))
		}
		if len(tail) == tailLines {
			break
		}
	}
	slices.Reverse(tail)
	return tail
}
