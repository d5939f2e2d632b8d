package sessions

import (
	"log"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/tmux"
)

// pauseNotice stays on the screen of an attached terminal, which a paused tmux no longer draws.
const pauseNotice = "Paused: the disk is nearly full. Free space from another session, then: archy disk resume"

// noticeDelay gives tmux time to draw it.
const noticeDelay = 50 * time.Millisecond

var errPaused = wire.Errorf(wire.Conflict,
	"The session is paused, because the disk is nearly full. "+
		"Free some space from another session, then run `archy disk resume`.")

// Live is a running session, or a run's attempt.
type Live struct {
	ID, Name string
	Paused   bool
}

// Live lists them without asking tmux.
func (m *Manager) Live() (live []Live) {
	for _, r := range m.all() {
		if r.State == store.Live && r.BootID == m.bootID && r.TmuxPID != 0 {
			live = append(live, Live{ID: r.ID, Name: r.Name, Paused: scopeOf(r).Paused()})
		}
	}
	return live
}

// Processes picks a live session's from a process table, with the supervisor that reaps its orphans.
func (m *Manager) Processes(id string, table []proc.Process) []proc.Process {
	r, _ := m.record(id)
	if !m.alive(r) {
		return nil
	}
	supervisor, _ := scopeOf(r).Supervisor.Read()
	return append(scopeOf(r).Descendants(table), supervisor)
}

// Pause stops every process of a session until Resume. It waits for no other change, since the
// disk is filling meanwhile.
func (m *Manager) Pause(id string) error {
	r, _ := m.record(id)
	if !m.alive(r) {
		return nil
	}
	defer m.Changed()
	if _, err := m.server(r).Run(tmux.Command{"display-message", "-d", "0", pauseNotice}); err == nil {
		time.Sleep(noticeDelay)
	}
	if err := scopeOf(r).Pause(); err != nil {
		return err
	}
	m.audit(m.self, "pause", id)
	return nil
}

// Resume lets a paused session carry on.
func (m *Manager) Resume(actor Actor, id string) {
	r, _ := m.record(id)
	scopeOf(r).Resume()
	_, _ = m.server(r).Run(tmux.Command{"display-message", "Carrying on."}) // There may be no terminal to tell.
	m.audit(actor, "carry-on", id)
	m.Changed()
}

func (m *Manager) audit(actor Actor, action, id string) {
	if err := m.Store.Apply(actor.Entry(action, id)); err != nil {
		log.Printf("session %s: %v", id, err)
	}
}

// refusal says why a session's tmux cannot answer, or is nil.
func refusal(r store.Session) error {
	if scopeOf(r).Paused() {
		return errPaused
	}
	return nil
}

// Workspaces returns the folder of every session that is remembered.
func (m *Manager) Workspaces() (dirs []string) {
	for _, r := range m.all() {
		dirs = append(dirs, r.Workspace)
	}
	return dirs
}
