package sessions

// Typist works one pane from outside, whether or not anyone is attached to it.
type Typist struct {
	manager       *Manager
	session, pane string
}

// Typist returns the typist of a session's pane.
func (m *Manager) Typist(session, pane string) Typist {
	return Typist{manager: m, session: session, pane: pane}
}

// Paste pastes text, which must hold no escape character.
func (t Typist) Paste(text string) error {
	r, err := t.manager.live(t.session)
	if err != nil {
		return err
	}
	return t.manager.server(r).Paste(t.pane, text)
}

// Press presses a key, such as "Enter" or "C-s".
func (t Typist) Press(key string) error {
	r, err := t.manager.live(t.session)
	if err != nil {
		return err
	}
	return t.manager.server(r).Press(t.pane, key)
}

// Screen returns the pane's rows, with their escape sequences, and the cursor's column.
func (t Typist) Screen() (rows []string, column int, err error) {
	r, err := t.manager.live(t.session)
	if err != nil {
		return nil, 0, err
	}
	return t.manager.server(r).Screen(t.pane)
}
