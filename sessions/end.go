package sessions

import (
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
)

// End stops every process of a session. Without force it refuses while something is running.
func (m *Manager) End(actor Actor, ref, requestID string, force bool) error {
	m.lifecycle.Lock()
	defer m.lifecycle.Unlock()
	r, findErr := m.find(ref)
	ended, err := m.repeated(store.End, requestID)
	switch {
	case err != nil:
		return err
	case ended != "" && findErr == nil && ended != r.ID && ref != r.Name:
		return wire.Errorf(wire.Conflict, "The request %q already ended another session. "+
			"Use a new request id.", requestID)
	case ended != "":
		return nil // Even if the session has been reopened since, or its name reused.
	case findErr != nil:
		return findErr
	}

	r = m.settle(r)
	if r.State != store.Live {
		return m.Store.Apply(store.PutRequest(store.End, requestID, r.ID))
	}
	if !force {
		if view := m.describe(r, proc.All(), m.freshSnapshot); view.Busy {
			return wire.Errorf(wire.Busy, "Something is still running in %q. "+
				"Ending the session stops it, and unsaved work is lost.", r.Name)
		}
	}
	if r.Kind == interactive {
		m.keepForLater(r)
	}
	r.Pending = store.End
	// A full disk is no reason to refuse: this session may be what is filling it.
	m.note(r, store.PutRequest(store.End, requestID, r.ID), actor.Entry("end", r.ID))
	m.settle(r)
	return nil
}

// keepForLater stores the layout and the screen of a session that is about to end.
// A server that does not answer must still end, so it reports no failure.
func (m *Manager) keepForLater(r store.Session) {
	snapshot, err := m.server(r).SnapshotWithTail()
	if err != nil {
		return
	}
	m.keepLayout(r, snapshot)
	_ = m.screens.keep(r.ID, m.server(r), lastLineOf(snapshot))
}

// Forget removes the record of a session that is over.
func (m *Manager) Forget(actor Actor, ref string) error {
	return m.change(ref, func(r store.Session) error {
		if r.State == store.Live {
			return wire.Errorf(wire.Conflict, "The session %q is still running. End it first.", r.Name)
		}
		err := m.Store.Apply(store.Delete(r.ID), store.DeleteSetting(unnamedSetting(r.ID)), actor.Entry("forget", r.ID))
		if err != nil {
			return err
		}
		m.drop(r.ID)
		return nil
	})
}
