package sessions

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/helper/store"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/proc"
	"archipelago-terminal/sessions/internal/scope"
)

func (m *Manager) launcher(l wire.Launch) []string {
	request, _ := json.Marshal(l) // It holds only strings.
	return []string{m.Program, "launch", string(request)}
}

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

// WatchPane taps a pane's output for status sequences, for as long as a process lives. A transcript's tap does that too.
func (m *Manager) WatchPane(id, pane string, pid int) error {
	r, _ := m.record(id)
	return m.server(r).Watch(pane, fmt.Sprintf(`exec "$%s" helper watch "#{pane_id}" %d`, scope.ProgramVariable, pid), pid)
}

// LaunchBeside starts an agent in a new pane of a live session, below the given one or the active one.
func (m *Manager) LaunchBeside(actor Actor, action, id, pane string, l wire.Launch) error {
	return m.change(id, func(r store.Session) error {
		if r.State != store.Live {
			return errOver(r)
		}
		if err := m.server(r).Split(pane, m.hosted(m.launcher(l))); err != nil {
			return err
		}
		m.note(r, actor.Entry(action, r.ID))
		return nil
	})
}

// ReopenWith is Reopen with an agent in place of the shell.
func (m *Manager) ReopenWith(actor Actor, id string, l wire.Launch) (wire.Session, error) {
	return m.reopen(actor, id, "", m.hosted(m.launcher(l)))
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
