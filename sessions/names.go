package sessions

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
)

const maxNameLength = 200 // In characters.

// Rename changes a session's name.
func (m *Manager) Rename(actor Actor, ref, name string) error {
	return m.change(ref, func(r store.Session) error {
		r.Name = name
		if err := m.checkName(name, r.ID); err != nil {
			return err
		}
		if err := m.save(r, store.DeleteSetting(unnamedSetting(r.ID)), actor.Entry("rename", r.ID)); err != nil {
			return err
		}
		if r.State == store.Live {
			scopeOf(r).Relabel(labelOf(r))
		}
		return nil
	})
}

// SetPinned pins or unpins a session.
func (m *Manager) SetPinned(actor Actor, ref string, pinned bool) error {
	action := "unpin"
	if pinned {
		action = "pin"
	}
	return m.change(ref, func(r store.Session) error {
		r.Pinned = pinned
		return m.save(r, actor.Entry(action, r.ID))
	})
}

// unprintable matches what would break a line or rearrange the text around it.
func unprintable(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) || r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069
}

// checkName says why the session id may not have this name.
func (m *Manager) checkName(name, id string) error {
	hasIt := func(r store.Session) bool { return r.Name == name && r.ID != id && r.State == store.Live }
	switch {
	case strings.ContainsFunc(name, unprintable):
		return wire.Errorf(wire.Invalid, "A name cannot contain control characters, "+
			"such as a tab, a line break or an escape. Remove them and try again.")
	case strings.TrimSpace(name) == "":
		return wire.Errorf(wire.Invalid, "A name cannot be blank.")
	case utf8.RuneCountInString(name) > maxNameLength:
		return wire.Errorf(wire.Invalid, "A name may have at most %d characters.", maxNameLength)
	case slices.ContainsFunc(m.all(), hasIt):
		return wire.Errorf(wire.Conflict, "A running session is already called %q. "+
			"Resume that one, or choose another name.", name)
	}
	return nil
}

// nameFor names a session after its folder, leaving room for a number.
func nameFor(workspace string) string {
	name := []rune(strings.Join(strings.FieldsFunc(filepath.Base(workspace), unprintable), " "))
	if strings.TrimSpace(string(name)) == "" {
		return "session"
	}
	return string(name[:min(len(name), maxNameLength-10)])
}

// freeName returns base, or else "base 2" and so on: the first that no session but id has.
func (m *Manager) freeName(base, id string) string {
	taken := make(map[string]bool)
	for _, r := range m.all() {
		taken[r.Name] = taken[r.Name] || r.ID != id
	}
	for other, first := range m.firstNames() {
		taken[first] = taken[first] || other != id
	}
	name := base
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s %d", base, n)
	}
	return name
}
