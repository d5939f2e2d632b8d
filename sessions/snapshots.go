package sessions

import (
	"cmp"
	"slices"
	"time"

	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/tmux"
)

// Asking a tmux server anything starts a process, which is too dear for every session in every list.
// So a list uses the last answer for as long as the server has done nothing.

// stamp changes when a server reads a pane's output or a key, draws, or gains or loses a child.
// Its clients' commands travel as socket messages, which the kernel does not count, so asking leaves it as it is.
type stamp struct {
	server   proc.ID
	traffic  uint64
	children int // The sum of their pids.
}

type stampedSnapshot struct {
	stamp    stamp
	snapshot tmux.Snapshot
}

func stampOf(r store.Session, table []proc.Process) (s stamp, known bool) {
	s.server = scopeOf(r).Server
	for _, p := range table {
		if p.Parent == r.TmuxPID {
			s.children += p.PID
		}
	}
	s.traffic, known = s.server.Traffic()
	return s, known
}

// snapshot asks a session's tmux what it holds, and follows the exits of its panes.
func (m *Manager) snapshot(r store.Session) (tmux.Snapshot, error) {
	snapshot, err := m.server(r).Snapshot()
	m.followPanes(snapshot)
	return snapshot, err
}

// freshSnapshot is snapshot with the active pane's last lines, and is kept for recentSnapshot.
// Callers share the result, and must not change it.
func (m *Manager) freshSnapshot(r store.Session, table []proc.Process) (tmux.Snapshot, error) {
	before, _ := stampOf(r, table)
	snapshot, err := m.server(r).SnapshotWithTail()
	m.followPanes(snapshot)
	if err != nil {
		m.snapshots.Delete(r.ID)
		return snapshot, err
	}
	m.snapshots.Store(r.ID, stampedSnapshot{before, snapshot})
	return snapshot, nil
}

// recentSnapshot is freshSnapshot, but does not ask a server that has been quiet since the last one.
func (m *Manager) recentSnapshot(r store.Session, table []proc.Process) (tmux.Snapshot, error) {
	stored, _ := m.snapshots.Load(r.ID)
	last, _ := stored.(stampedSnapshot)
	now, known := stampOf(r, table)
	// tmux lists a pane for a moment after its program has exited.
	isClosing := func(pane tmux.Pane) bool {
		return !slices.ContainsFunc(table, func(p proc.Process) bool { return p.PID == pane.PID })
	}
	if !known || now != last.stamp || slices.ContainsFunc(last.snapshot.Panes, isClosing) || scopeOf(r).Paused() {
		return m.freshSnapshot(r, table)
	}
	return last.snapshot, nil
}

func (m *Manager) followPanes(snapshot tmux.Snapshot) {
	for _, pane := range snapshot.Panes {
		process, _ := proc.Read(pane.PID)
		m.follow(cmp.Or(process.ID, proc.ID{PID: pane.PID}), func() {
			time.Sleep(100 * time.Millisecond) // For tmux to close the pane.
			m.Changed()
		})
	}
}
