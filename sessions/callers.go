package sessions

import (
	"os"
	"slices"

	"archipelago-terminal/internal/process/proc"
)

// Holds reports whether a caller is a process of a live session or attempt. One of this account that has
// exited counts too, because nothing says any more where it was.
func (m *Manager) Holds(actor Actor) bool {
	if actor.Account != AccountName(os.Getuid()) {
		return false
	}
	table := proc.All()
	isCaller := func(p proc.Process) bool { return p.PID == actor.PID }
	if !slices.ContainsFunc(table, isCaller) {
		return true
	}
	for _, r := range m.all() {
		if m.alive(r) && slices.ContainsFunc(scopeOf(r).Members(table), isCaller) {
			return true
		}
	}
	return false
}
