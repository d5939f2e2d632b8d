package sessions

import (
	"encoding/json"
	"fmt"
	"strings"

	"archipelago-terminal/helper/store"
	"archipelago-terminal/helper/wire"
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
	r, err := m.live(id)
	if err != nil {
		return err
	}
	if err := m.server(r).Split(pane, m.launcher(l)); err != nil {
		return err
	}
	m.note(r, actor.Entry(action, r.ID))
	return nil
}

// ReopenWith is Reopen with an agent in place of the shell.
func (m *Manager) ReopenWith(actor Actor, id string, l wire.Launch) (wire.Session, error) {
	return m.reopen(actor, id, "", m.launcher(l))
}
