package sessions

import (
	"bytes"
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/renameio/v2"

	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/tmux"
)

// Each session's windows, panes and folders are kept in a file, from which Reopen builds them again.
// A session with one pane, in its workspace, needs none.

// layoutDelay gathers a burst of changes into one write. It also outlasts a shutdown, in which
// the panes close one by one.
const layoutDelay = time.Second

func (m *Manager) layoutFile(id string) string { return filepath.Join(m.Dirs.Layouts(), id+".json") }

// PanesChanged says that some session's panes, or their folders, may have changed. It does not block.
func (m *Manager) PanesChanged() {
	select {
	case m.panesChanged <- struct{}{}:
	default:
	}
}

// keepLayouts returns when the manager's context is done. At rest it sets no timer.
func (m *Manager) keepLayouts() {
	for {
		select {
		case <-m.panesChanged:
		case <-m.ctx.Done():
			return
		}
		time.Sleep(layoutDelay)
		table := sync.OnceValue(proc.All)
		for _, r := range m.all() {
			if m.ctx.Err() != nil || r.Kind != interactive || !m.alive(r) {
				continue
			}
			if snapshot, err := m.recentSnapshot(r, table()); err == nil {
				m.keepLayout(r, snapshot)
			}
		}
	}
}

// keepLayout stores a session's layout if it has changed. If that fails, the one before stays.
func (m *Manager) keepLayout(r store.Session, snapshot tmux.Snapshot) {
	windows := windowsOf(snapshot)
	if windows == nil {
		return
	}
	m.storingLayout.Lock()
	defer m.storingLayout.Unlock()
	if now, _ := m.record(r.ID); now.ScopeDir != r.ScopeDir || now.State != store.Live {
		return // It has ended meanwhile, and may have been forgotten.
	}
	file := m.layoutFile(r.ID)
	if len(snapshot.Panes) == 1 && windows[0].Panes[0].Folder == r.Workspace {
		_ = os.Remove(file) // Most have none.
		return
	}
	text, _ := json.Marshal(windows) // They hold only plain values.
	if stored, _ := os.ReadFile(file); bytes.Equal(stored, text) {
		return
	}
	if err := writeDurably(file, text); err != nil {
		log.Printf("session %s: keeping its panes: %v", r.ID, err)
	}
}

// writeDurably replaces a file so that a power cut leaves it whole.
func writeDurably(file string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	if err := renameio.WriteFile(file, text, 0o600); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(file))
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}

// windowsOf describes a session's windows, or returns nil while one of its panes is closing.
func windowsOf(snapshot tmux.Snapshot) []tmux.Window {
	var windows []tmux.Window
	for i, pane := range snapshot.Panes {
		if _, alive := proc.Read(pane.PID); !alive {
			return nil
		}
		if i == 0 || pane.Window != snapshot.Panes[i-1].Window {
			windows = append(windows, tmux.Window{Layout: snapshot.Layouts[pane.Window]})
		}
		window := &windows[len(windows)-1]
		window.Active = window.Active || pane.Active
		plan := tmux.PanePlan{Folder: folderOf(pane.PID), Active: pane.Selected, Agent: pane.AgentPID != 0}
		window.Panes = append(window.Panes, plan)
	}
	return windows
}

// folderOf returns where the owner is in a pane. A shell that they started there counts, but not
// a command that has gone elsewhere by itself.
func folderOf(pane int) string {
	if front := inFront(pane); isInteractiveShell(front) {
		return front.Folder()
	}
	return proc.ID{PID: pane}.Folder()
}

// storedLayout returns a session's windows, without any programs. It is nil if there is no sound file.
func (m *Manager) storedLayout(id string) []tmux.Window {
	var windows []tmux.Window
	text, _ := os.ReadFile(m.layoutFile(id))
	isEmpty := func(w tmux.Window) bool { return len(w.Panes) == 0 }
	if json.Unmarshal(text, &windows) != nil || len(windows) == 0 || slices.ContainsFunc(windows, isEmpty) {
		return nil
	}
	return windows
}

// reopening returns the panes for a session that is reopened, and whose workspace was former.
// All are shells, but for the one that runs a program, if that is not nil.
func (m *Manager) reopening(r store.Session, former string, program []string) panePlan {
	windows := m.storedLayout(r.ID)
	if windows == nil {
		return panePlan{programs: [][]string{program}}
	}
	for _, window := range windows {
		for i := range window.Panes {
			pane := &window.Panes[i]
			pane.Program = nil
			pane.Folder = folderToReopen(pane.Folder, former, r.Workspace)
		}
	}
	if program != nil {
		place(program, windows)
	}
	cols, rows := windows[0].Size()
	return panePlan{windows: windows, cols: cols, rows: rows}
}

// folderToReopen lets a pane follow a workspace that has moved. A folder that cannot be opened gives way to that.
func folderToReopen(folder, former, workspace string) string {
	if former != workspace {
		inside, err := filepath.Rel(former, folder)
		if err != nil || !filepath.IsLocal(inside) {
			return workspace
		}
		folder = filepath.Join(workspace, inside)
	}
	if _, err := RealFolder(folder); err != nil || !filepath.IsAbs(folder) {
		return workspace
	}
	return folder
}

// place gives a program the first pane that an agent had, or else the very first, and brings that to the front.
func place(program []string, windows []tmux.Window) {
	hadAgent := func(p tmux.PanePlan) bool { return p.Agent }
	holdsAgent := func(w tmux.Window) bool { return slices.ContainsFunc(w.Panes, hadAgent) }
	chosenWindow := max(slices.IndexFunc(windows, holdsAgent), 0)
	for i := range windows {
		windows[i].Active = i == chosenWindow
	}
	panes := windows[chosenWindow].Panes
	chosenPane := max(slices.IndexFunc(panes, hadAgent), 0)
	for i := range panes {
		panes[i].Active = i == chosenPane
	}
	panes[chosenPane].Program = program
}

func (m *Manager) removeLayout(id string) {
	m.storingLayout.Lock()
	defer m.storingLayout.Unlock()
	_ = os.Remove(m.layoutFile(id)) // Most have none.
}

// removeStrayLayouts finishes what a helper that was killed in a Forget, or in a write, left undone.
func (m *Manager) removeStrayLayouts() {
	files, _ := os.ReadDir(m.Dirs.Layouts())
	for _, file := range files {
		if _, known := m.record(strings.TrimSuffix(file.Name(), ".json")); !known {
			_ = os.Remove(filepath.Join(m.Dirs.Layouts(), file.Name())) // The next start tries again.
		}
	}
}
