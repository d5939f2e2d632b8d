package sessions

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/tmux"

	"archipelago-terminal/internal/pattern"
)

const (
	keptRows    = 2000 // Above the screen.
	keptScreens = 50
)

// lastScreen is what a session showed when it ended.
type lastScreen struct {
	History wire.History `json:"history"`
	// Styled is the rows above the screen again, with their escape sequences, one to a line.
	Styled string `json:"styled"`
	Line   string `json:"line"` // The session's last line.
}

var styleSequence = pattern.New("\x1b\\[[0-9;:]*m")

func (s lastScreen) styledRows(first, count int) string {
	rows := strings.Split(s.Styled, "\n")
	first = min(first, len(rows))
	count = min(count, len(rows)-first)
	// tmux writes a style only where it changes, so a row's may have been set further up.
	inherited := styleSequence().FindAllString(strings.Join(rows[:first], ""), -1)
	return strings.Join(inherited, "") + strings.Join(rows[first:first+count], "\n")
}

// lastScreens holds a file for each ended session. The files are in memory: they outlive
// the helper but not the boot, and what a terminal showed never reaches a disk.
type lastScreens struct {
	dirs paths.Dirs
}

// KeepLastScreen runs inside a session whose last pane has exited, just before its server closes.
func KeepLastScreen(serverPID string) error {
	server := tmux.Own(serverPID)
	snapshot, err := server.SnapshotWithTail()
	if err != nil {
		return err
	}
	return lastScreens{paths.Resolve("")}.keep(os.Getenv(wire.SessionVariable), server, lastLineOf(snapshot))
}

func (l lastScreens) keep(id string, server tmux.Server, line string) error {
	history, styled, err := server.Recent(keptRows)
	if err != nil {
		return err
	}
	data, err := json.Marshal(lastScreen{History: history, Styled: styled, Line: line})
	if err != nil {
		return err
	}
	memory, err := l.dirs.MakeMemory()
	if err != nil {
		return err
	}
	file := filepath.Join(memory, screenName(id))
	if err := os.WriteFile(file, data, 0o600); err != nil {
		return err
	}
	files := l.newestFirst()
	for _, old := range files[min(len(files), keptScreens):] {
		_ = os.Remove(old) // Another session may be removing it too.
	}
	return nil
}

func screenName(id string) string { return "screen-" + id }

// path returns a session's file, or "" if there can be none.
func (l lastScreens) path(id string) string {
	memory := l.dirs.Memory()
	if memory == "" {
		return ""
	}
	return filepath.Join(memory, screenName(id))
}

func (l lastScreens) newestFirst() []string {
	written := map[string]int64{}
	files, _ := filepath.Glob(l.path("*"))
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			written[file] = info.ModTime().UnixNano()
		}
	}
	slices.SortFunc(files, func(a, b string) int { return int(written[b] - written[a]) })
	return files
}

func (l lastScreens) has(id string) bool {
	_, err := os.Stat(l.path(id))
	return err == nil
}

func (l lastScreens) read(r store.Session) (lastScreen, error) {
	var screen lastScreen
	data, err := os.ReadFile(l.path(r.ID))
	if err != nil || json.Unmarshal(data, &screen) != nil {
		return screen, wire.Errorf(wire.Conflict, "The session %q is no longer running, and its last screen is gone. "+
			"Reopen it to get its panes back, with fresh shells.", r.Name)
	}
	return screen, nil
}

// finalLine returns the last line of a session's last screen, which is read only once.
func (m *Manager) finalLine(r store.Session) string {
	if line, known := m.lastLines.Load(r.ID); known {
		return line.(string)
	}
	screen, err := m.screens.read(r)
	if err != nil {
		return ""
	}
	m.lastLines.Store(r.ID, screen.Line)
	return screen.Line
}

func (m *Manager) removeLastScreen(id string) {
	m.screens.remove(id)
	m.lastLines.Delete(id)
}

func (l lastScreens) remove(id string) {
	_ = os.Remove(l.path(id)) // Many have none.
}

func (l lastScreens) removeAllBut(records []store.Session) {
	for _, file := range l.newestFirst() {
		ownsIt := func(r store.Session) bool { return screenName(r.ID) == filepath.Base(file) }
		if !slices.ContainsFunc(records, ownsIt) {
			_ = os.Remove(file) // The next start tries again.
		}
	}
}
