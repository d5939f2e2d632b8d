package sessions

import (
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
)

func (m *Manager) live(ref string) (store.Session, error) {
	r, err := m.lookup(ref)
	if err == nil && r.State != store.Live {
		err = errOver(r)
	}
	return r, err
}

// Panes returns the panes that a session shows.
func (m *Manager) Panes(ref string) ([]wire.Pane, error) {
	r, err := m.live(ref)
	if err != nil {
		return nil, err
	}
	snapshot, err := m.snapshot(r)
	visible := []wire.Pane{}
	for _, pane := range snapshot.Panes {
		if pane.Visible {
			visible = append(visible, withScrolling(pane))
		}
	}
	return visible, err
}

// ChangePanes splits, switches, zooms or closes.
func (m *Manager) ChangePanes(ref string, action wire.PaneAction, pane string) error {
	r, err := m.live(ref)
	if err == nil && (action == wire.PaneSplitRight || action == wire.PaneSplitDown) {
		err = checkWorkspace(r)
	}
	if err != nil {
		return err
	}
	defer m.Changed()
	defer m.snapshots.Delete(r.ID)
	return m.server(r).ChangePanes(action, pane)
}

// ResizePane gives a pane a width or a height, as far as its neighbours allow. A 0 leaves that one as it is.
func (m *Manager) ResizePane(ref, pane string, cols, rows int) error {
	r, err := m.live(ref)
	if err != nil {
		return err
	}
	defer m.Changed()
	return m.server(r).ResizePane(pane, cols, rows)
}

// History returns all the text of a pane, or what was kept of a session that is over.
func (m *Manager) History(ref, pane string) (wire.History, error) {
	r, err := m.lookup(ref)
	if err != nil {
		return wire.History{}, err
	}
	if r.State == store.Live {
		history, err := m.server(r).History(pane)
		if err == nil {
			return history, nil
		}
		// It may be exiting just now.
		m.awaitExit(scopeOf(r).Server)
		if m.alive(r) {
			return wire.History{}, err
		}
	}
	kept, err := m.screens.read(r)
	return kept.History, err
}

// StyledRows returns some rows of an earlier History with their escape sequences.
func (m *Manager) StyledRows(ref, pane string, scrolled, first, count int) (string, error) {
	r, err := m.lookup(ref)
	if err != nil {
		return "", err
	}
	if first < 0 || count < 0 {
		return "", wire.Errorf(wire.Invalid, "Rows are counted from 0.")
	}
	if r.State == store.Live {
		return m.server(r).StyledRows(pane, scrolled, first, count)
	}
	kept, err := m.screens.read(r)
	return kept.styledRows(first, count), err
}
