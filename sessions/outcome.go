package sessions

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
)

// Outcome says why an attachment closed.
func (m *Manager) Outcome(id string) (wire.Outcome, error) {
	var session, folder string
	var client proc.ID
	if _, err := fmt.Sscan(id, &session, &folder, &client.PID, &client.Start); err != nil {
		return "", wire.Errorf(wire.Invalid, "%q is not an attachment's id.", id)
	}
	running := func() (store.Session, bool) {
		r, _ := m.record(session)
		r, _ = m.current(r)
		return r, r.State == store.Live && filepath.Base(r.ScopeDir) == folder
	}
	r, live := running()
	if !live {
		return wire.SessionOver, nil
	}
	file := attachmentFile(r.ScopeDir, client)
	if _, err := os.Stat(file + takenSuffix); err == nil {
		return wire.TakenOver, nil
	}
	farewell := firstLine(file)
	if strings.HasPrefix(farewell, "[detached") {
		return wire.DetachedByUser, nil
	}
	// A server closes its clients before it exits itself.
	if _, err := m.snapshot(r); err != nil {
		m.awaitExit(scopeOf(r).Server)
	}
	if _, live := running(); !live || farewell == "[exited]" || farewell == "[server exited]" {
		return wire.SessionOver, nil
	}
	if farewell != "" && !strings.HasPrefix(farewell, "[") {
		return "", wire.Errorf(wire.Failed, "tmux could not use this terminal: %s.", farewell)
	}
	return wire.Lost, nil
}
