package sessions

import (
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/scope"
)

// StatusFile is where, in a session's folder, the tap keeps the last status that a pane's agent gave.
func StatusFile(pane string) string { return "status-" + strings.TrimPrefix(pane, "%") }

// Folder returns a live session's own folder, or "".
func (m *Manager) Folder(id string) string {
	if r, found := m.record(id); found && r.BootID == m.bootID && (r.State == store.Live || r.Pending != "") {
		return r.ScopeDir
	}
	return ""
}

// Name returns a session's name, or "" if it has been forgotten.
func (m *Manager) Name(id string) string {
	r, _ := m.record(id)
	return r.Name
}

// WatchPane taps a pane's output for status sequences, for as long as a process lives.
// A pane that is being recorded has a tap already, which does that too.
func (m *Manager) WatchPane(id, pane string, pid int) error {
	r, _ := m.record(id)
	tap := fmt.Sprintf(`exec "$%s" helper watch "#{pane_id}" %d`, scope.ProgramVariable, pid)
	return m.server(r).Watch(pane, tap, pid)
}

// StartBeside runs a command in a new pane of a live session, below the given pane or the active one.
// The action names this in the audit trail.
func (m *Manager) StartBeside(actor Actor, action, id, pane string, command []string) error {
	return m.change(id, func(r store.Session) error {
		if r.State != store.Live {
			return errOver(r)
		}
		if err := m.server(r).Split(pane, m.hosted(command)); err != nil {
			return err
		}
		m.note(r, actor.Entry(action, r.ID))
		return nil
	})
}

// ReopenWith is Reopen with a command in place of one shell: the one whose pane an agent had.
func (m *Manager) ReopenWith(actor Actor, id string, command []string) (wire.Session, error) {
	return m.reopen(actor, id, "", m.hosted(command))
}

// PaneProcess is a process that runs in a pane.
type PaneProcess struct {
	proc.Process
	Session, Pane string
}

// InPanes returns the processes that have a terminal in an interactive session, each before its children.
func (m *Manager) InPanes() []PaneProcess {
	live := slices.DeleteFunc(m.all(), func(r store.Session) bool { return r.Kind != interactive || !m.alive(r) })
	if len(live) == 0 {
		return nil
	}
	children := map[int][]proc.Process{}
	for _, p := range proc.All() {
		if p.HasTTY {
			children[p.Parent] = append(children[p.Parent], p)
		}
	}
	var found []PaneProcess
	for _, r := range live {
		for _, pane := range children[r.TmuxPID] {
			found = append(found, PaneProcess{Process: pane, Session: r.ID, Pane: pane.Getenv("TMUX_PANE")})
		}
	}
	for i := 0; i < len(found); i++ {
		for _, child := range children[found[i].PID] {
			found = append(found, PaneProcess{Process: child, Session: found[i].Session, Pane: found[i].Pane})
		}
	}
	return found
}
