package sessions

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/scope"
	"archipelago-terminal/sessions/internal/tmux"
)

// recoverAll finishes or undoes whatever an earlier helper left halfway.
func (m *Manager) recoverAll() {
	m.lifecycle.Lock()
	defer m.lifecycle.Unlock()
	var claimed []string
	for _, r := range m.all() {
		if r.State == store.Live || r.Pending != "" {
			r = m.followMove(r)
			claimed = append(claimed, r.ScopeDir)
		}
		if starting(r) {
			m.recoverStart(r)
			continue
		}
		r = m.settle(r)
		if r.State == store.Live {
			m.followSession(r)
			go m.upgrade(r)
		}
	}
	folders, _ := os.ReadDir(m.Dirs.Scopes())
	for _, folder := range folders {
		dir := filepath.Join(m.Dirs.Scopes(), folder.Name())
		if folder.IsDir() && !slices.Contains(claimed, dir) {
			m.recoverOrphan(dir)
		}
	}
}

// followMove points a record at its scope's folder after ARCHY_HOME has been moved, and tells the session.
func (m *Manager) followMove(r store.Session) store.Session {
	moved := filepath.Join(m.Dirs.Scopes(), filepath.Base(r.ScopeDir))
	if moved == r.ScopeDir || r.BootID != m.bootID {
		return r
	}
	here, err := os.Stat(moved)
	if err != nil {
		return r
	}
	// A copy of the folder has no socket behind it.
	if used, err := os.Stat(fmt.Sprintf("/proc/%d/cwd", r.ScopePID)); err == nil && !os.SameFile(here, used) {
		removeScope(moved)
		return r
	}
	r.ScopeDir = moved
	m.note(r)
	if !m.alive(r) {
		return r
	}
	scopeOf(r).Relabel(labelOf(r))
	_, err = m.server(r).Run(
		tmux.Command{"set-environment", "-g", tmux.ScopeVariable, moved},
		tmux.Command{"set-environment", "-g", paths.HomeVariable, m.Dirs.Home})
	if err != nil {
		log.Printf("session %s: %v", r.ID, err)
	}
	return r
}

func (m *Manager) upgrade(r store.Session) {
	if err := m.server(r).Upgrade(); err != nil {
		log.Printf("session %s: %v", r.ID, err)
	}
}

func starting(r store.Session) bool { return r.Pending == store.Create || r.Pending == store.Reopen }

func (m *Manager) recoverStart(r store.Session) {
	if r.BootID != m.bootID {
		// Its program may have run, so the request counts as done.
		r.State, r.Pending = store.Live, ""
		m.settle(r)
		return
	}
	manifest, err := scope.Recover(r.ScopeDir)
	if err != nil {
		scopeOf(r).Stop()
		m.undoStart(r)
		return
	}
	m.settle(m.started(r, manifest.Scope))
}

// started records that a session's scope is open.
func (m *Manager) started(r store.Session, s scope.Scope, with ...store.Change) store.Session {
	r.State, r.Pending, r.ExitCode, r.EndedAt = store.Live, "", nil, nil
	r.ScopeDir, r.ScopeUnit = s.Dir, s.Unit
	r.ScopePID, r.ScopeStart = s.Supervisor.PID, s.Supervisor.Start
	r.TmuxPID, r.TmuxStart = s.Server.PID, s.Server.Start
	m.note(r, with...)
	m.followSession(r)
	return r
}

// undoStart forgets a create that started nothing, or leaves a session as it was before a reopen.
func (m *Manager) undoStart(r store.Session) {
	removeScope(r.ScopeDir)
	if r.Pending == store.Reopen {
		r.Pending = ""
		m.note(r, m.self.Entry("start-failed", r.ID))
		return
	}
	entry := m.self.Entry("start-failed", r.ID)
	if err := m.Store.Apply(store.Delete(r.ID), store.DeleteRequests(r.ID), entry); err != nil {
		log.Printf("session %s: %v", r.ID, err)
	}
	m.drop(r.ID)
}

// recoverOrphan gives a record to a running scope that has none, as after the loss of the database.
func (m *Manager) recoverOrphan(dir string) {
	manifest, err := scope.Recover(dir)
	label := manifest.Label
	if err == nil && label.BootID == m.bootID {
		if manifest.Scope.Server.Alive() {
			r, known := m.record(label.Session)
			if !known || r.State == store.Live {
				r = m.newRecord()
				r.Name, r.CreatedAt = m.freeName(label.Name, ""), label.CreatedAt
			}
			if !known {
				r.ID = label.Session
			}
			r.BootID, r.Workspace, r.Layout = m.bootID, label.Workspace, label.Layout
			m.started(r, manifest.Scope, m.self.Entry("adopt", r.ID))
			return
		}
		manifest.Scope.Stop()
	} else if err != nil && !errors.Is(err, scope.ErrNeverStarted) {
		log.Printf("scope %s: %v", dir, err)
	}
	removeScope(dir)
}

// settle closes the record of a session that has died or is being ended, and returns
// the record as it now stands. The caller holds the lifecycle lock.
func (m *Manager) settle(r store.Session) store.Session {
	if r.State != store.Live || (r.Pending == "" && m.alive(r)) {
		return r
	}
	// After a reboot the stored pids may belong to other processes, and we do not know when the session ended.
	if r.BootID == m.bootID {
		scopeOf(r).Stop()
		r.EndedAt = new(now())
	}
	status, exited := tmux.ExitStatus(r.ScopeDir)
	var observed []store.Change
	switch {
	case r.Pending == store.End:
		r.State = store.Ended
	case exited && (status != nil || r.BootID == m.bootID):
		r.State, r.ExitCode = store.Ended, status
		observed = append(observed, m.self.Entry("exit", r.ID))
	default:
		r.State = store.Interrupted
		observed = append(observed, m.self.Entry("interrupt", r.ID))
	}
	r.Pending = ""
	m.snapshots.Delete(r.ID)
	if m.note(r, observed...) {
		removeScope(r.ScopeDir)
	}
	return r
}

// current returns a record once any start or end in progress is over. It waits only if it must.
func (m *Manager) current(r store.Session) (store.Session, bool) {
	if r.Pending == "" && (r.State != store.Live || m.alive(r)) {
		return r, true
	}
	m.lifecycle.Lock()
	defer m.lifecycle.Unlock()
	r, found := m.record(r.ID)
	return m.settle(r), found
}

func removeScope(dir string) {
	if err := os.RemoveAll(dir); err != nil {
		log.Print(err)
	}
}

func (m *Manager) followSession(r store.Session) {
	m.follow(scopeOf(r).Server, func() { m.current(r) })
	for _, a := range attachments(r.ScopeDir) {
		m.follow(a.ID, m.Changed)
	}
}

// follow calls exited once the process has, unless it is being followed already.
func (m *Manager) follow(process proc.ID, exited func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.followed[process] {
		return
	}
	m.followed[process] = true
	go func() {
		if process.Wait(m.ctx) == nil {
			exited()
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.followed, process)
	}()
}
