package sessions

import (
	"fmt"
	"strings"

	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/tmux"
)

// maxTitleLength, in characters, keeps a name that the owner did not choose short enough for a row.
const maxTitleLength = 60

// unnamedPrefix and a session's id name a setting that exists until the owner names that session.
// It holds the session's first name, which scripts may know it by.
const unnamedPrefix = "unnamed/"

func unnamedSetting(id string) string { return unnamedPrefix + id }

// firstNames returns, by id, the first names of the sessions that the owner has not named.
func (m *Manager) firstNames() map[string]string {
	names, _ := m.Store.SettingsUnder(unnamedPrefix) // Without them, sessions go by their present names alone.
	return names
}

// Entitle names a session after its agent's conversation, unless the owner has named it.
func (m *Manager) Entitle(id, title string) error {
	words := strings.FieldsFunc(title, func(r rune) bool { return r == ' ' || unprintable(r) })
	name := strings.TrimSpace(fmt.Sprintf("%.*s", maxTitleLength, strings.Join(words, " ")))
	if name == "" {
		return nil
	}
	return m.change(id, func(r store.Session) error {
		name = m.freeName(name, r.ID)
		if m.firstNames()[r.ID] == "" || name == r.Name {
			return nil
		}
		r.Name = name
		if err := m.save(r); err != nil {
			return err
		}
		if r.State == store.Live {
			scopeOf(r).Relabel(labelOf(r))
		}
		return nil
	})
}

// PaneTitle returns the title that a pane's program has set, or "".
func (m *Manager) PaneTitle(id, pane string) string {
	r, err := m.live(id)
	if err != nil {
		return ""
	}
	title, _ := m.server(r).Run(tmux.Command{"display-message", "-p", "-t", pane, "#{pane_title}"})
	return title
}
