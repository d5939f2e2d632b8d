package sessions

import (
	"log"
	"slices"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
)

// attempt is the kind of session that holds a run's supervisor. It is in no list, but can be attached to by its id.
const attempt = "attempt"

// RunAttempt starts the supervisor of a job in a session with this id, unless that has been done.
// It reports whether the session is over.
func (m *Manager) RunAttempt(id, name, workspace, job string) (over bool, err error) {
	m.lifecycle.Lock()
	defer m.lifecycle.Unlock()
	r, found := m.record(id)
	if !found {
		r = m.newRecord()
		r.ID = id
		r.Kind = attempt
		r.Pending = store.Create
		r.Name = name
		r.Workspace = workspace
		r.Layout = string(wire.LayoutShell)

		supervisor := []string{m.Program, "helper", "enter", m.Program, "helper", "attempt", job}
		r, err = m.start(m.self, r, panePlan{programs: [][]string{supervisor}})
		if err != nil {
			return true, err
		}
	}
	return m.settle(r).State != store.Live, nil
}

// StopAttempt ends every process of an attempt, and returns when they have gone.
// Its record stays, so that it is never started again.
func (m *Manager) StopAttempt(id string) {
	if _, found := m.record(id); found {
		if err := m.End(m.self, id, "", true); err != nil {
			log.Printf("session %s: %v", id, err)
		}
	}
}

// ForgetAttempt removes the record of an attempt whose end has been stored.
func (m *Manager) ForgetAttempt(id string) {
	if m.Store.Apply(store.Delete(id)) == nil { // Otherwise the next sweep does.
		m.drop(id)
	}
}

// SweepAttempts ends and forgets every attempt whose id is not in keep.
func (m *Manager) SweepAttempts(keep []string) {
	for _, r := range m.all() {
		if r.Kind == attempt && !slices.Contains(keep, r.ID) {
			m.StopAttempt(r.ID)
			m.ForgetAttempt(r.ID)
		}
	}
}

// InAttempt reports whether a process belongs to a live attempt.
func (m *Manager) InAttempt(pid int) bool {
	var table []proc.Process
	return slices.ContainsFunc(m.all(), func(r store.Session) bool {
		if r.Kind != attempt || !m.alive(r) {
			return false
		}
		if table == nil {
			table = proc.All()
		}
		return slices.ContainsFunc(scopeOf(r).Members(table), func(p proc.Process) bool { return p.PID == pid })
	})
}
