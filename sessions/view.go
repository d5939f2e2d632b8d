package sessions

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/daemon"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/scope"
	"archipelago-terminal/sessions/internal/tmux"
)

// List describes every interactive session: pinned ones first, then live ones, then by recency.
func (m *Manager) List() []wire.Session {
	var records []store.Session
	for _, r := range m.all() {
		if r.Kind != interactive {
			continue
		} else if r, found := m.current(r); found {
			records = append(records, r)
		}
	}
	table := proc.All()
	views := make([]wire.Session, len(records))
	var group sync.WaitGroup
	for i, r := range records {
		group.Go(func() { views[i] = m.view(r, table, m.recentSnapshot) })
	}
	group.Wait()
	slices.SortStableFunc(views, func(a, b wire.Session) int {
		pinnedFirst := trueFirst(a.Pinned, b.Pinned)
		liveFirst := trueFirst(a.State.Live(), b.State.Live())
		recentFirst := b.LastUsed().Compare(a.LastUsed())
		return cmp.Or(pinnedFirst, liveFirst, recentFirst)
	})
	return views
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// Get describes one session.
func (m *Manager) Get(ref string) (wire.Session, error) {
	r, err := m.lookup(ref)
	if err != nil {
		return wire.Session{}, err
	}
	return m.view(r, proc.All(), m.freshSnapshot), nil
}

// Recorded describes one session without its panes and processes, and so is cheap enough for every key.
func (m *Manager) Recorded(ref string) (wire.Session, error) {
	r, err := m.find(ref)
	if err != nil {
		return wire.Session{}, err
	}
	view := recorded(r)
	view.Paused = r.State == store.Live && scopeOf(r).Paused()
	return view, nil
}

// ID returns the id of the session that a prefix or a name stands for.
func (m *Manager) ID(ref string) (string, error) {
	r, err := m.find(ref)
	return r.ID, err
}

// lookup is find for readers, which do not hold the lifecycle lock.
func (m *Manager) lookup(ref string) (store.Session, error) {
	r, err := m.find(ref)
	if err != nil {
		return r, err
	}
	if r, found := m.current(r); found {
		return r, nil
	}
	return m.find(ref)
}

// snapshotter is freshSnapshot or recentSnapshot.
type snapshotter func(store.Session, []proc.Process) (tmux.Snapshot, error)

// view describes a session, and allows for one that exits just as it is asked.
func (m *Manager) view(r store.Session, table []proc.Process, ask snapshotter) wire.Session {
	view := m.describe(r, table, ask)
	if view.State.Live() && view.PID == nil && !view.Paused {
		m.awaitExit(scopeOf(r).Server)
		if settled, found := m.current(r); found && settled.State != store.Live {
			return m.describe(settled, table, ask)
		}
	}
	return view
}

// recorded describes a session by its record and its files alone.
func recorded(r store.Session) wire.Session {
	return wire.Session{
		ID: r.ID, Name: r.Name, Workspace: r.Workspace, Notice: noticeOf(r),
		State: wire.State(r.State), Pinned: r.Pinned, ExitCode: r.ExitCode, Layout: wire.Layout(r.Layout),
		CreatedAt: r.CreatedAt, LastAttachedAt: r.LastAttachedAt, EndedAt: r.EndedAt,
	}
}

func (m *Manager) describe(r store.Session, table []proc.Process, ask snapshotter) wire.Session {
	view := recorded(r)
	view.WorkspaceMissing = workspaceMissing(r)
	link, err := os.Lstat(filepath.Join(r.Workspace, ".git"))
	view.InWorktree = err == nil && link.Mode().IsRegular()
	_, err = os.Stat(filepath.Join(r.Workspace, wire.ProjectFile))
	view.IsApp = err == nil
	if r.State != store.Live {
		view.HasLastScreen = m.screens.has(r.ID)
		if view.HasLastScreen {
			view.LastLine = m.finalLine(r)
		}
		return view
	}
	// A server that does not answer leaves the panes unknown, and the session counts as busy.
	snapshot, err := ask(r, table)
	view.State, view.TmuxVersion = wire.Detached, snapshot.Version
	if len(holders(r, snapshot)) > 0 {
		view.State = wire.Running
	}
	view.Paused = scopeOf(r).Paused()
	members := scopeOf(r).Members(table)
	view.LastLine = lastLineOf(snapshot)
	panes := slices.Concat(snapshot.Panes, snapshot.Others)
	own := panes[:len(snapshot.Panes)]
	for i, pane := range own {
		own[i].PID = programOf(pane.PID, table)
	}
	view.Busy = err != nil || slices.ContainsFunc(members, func(p proc.Process) bool { return isWork(p, r, panes) })
	view.CPUPercent, view.MemoryBytes = m.meter.percent(r.ScopeDir), new(memoryOf(members))
	for _, pane := range own {
		view.PID = cmp.Or(view.PID, &pane.PID)
		if pane.Active {
			view.Command = foreground(pane.PID)
		}
		if pane.Piped {
			view.Recording = transcriptPath(r.ScopeDir)
		}
	}
	view.IsPreview = view.IsApp && len(panes) == 1 && servesPreview(panes[0].PID)
	return view
}

// servesPreview reports whether a process is `archy helper preview DIR`.
func servesPreview(pid int) bool {
	args := proc.ID{PID: pid}.Args()
	return len(args) > 2 && args[1] == "helper" && args[2] == "preview"
}

var shells = []string{"sh", "bash", "dash", "ash", "zsh", "fish", "ksh", "mksh", "csh", "tcsh", "nu"}

// isWork reports whether a member of a scope is more than tmux's own or a shell at its prompt.
func isWork(p proc.Process, r store.Session, panes []tmux.Pane) bool {
	if !slices.ContainsFunc(panes, func(pane tmux.Pane) bool { return pane.PID == p.PID }) {
		return p.PID != r.TmuxPID && p.Parent != r.TmuxPID
	}
	// For an instant a new pane is still a copy of tmux.
	return !strings.HasPrefix(p.Name, "tmux") && !isInteractiveShell(p)
}

// isInteractiveShell reports whether a process is a shell that was given no script.
func isInteractiveShell(p proc.Process) bool {
	args := p.Args()
	isLogin := strings.HasPrefix(args[0], "-")
	runsScript := slices.ContainsFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	return !runsScript && (isLogin || slices.Contains(shells, p.Name))
}

// inFront returns the process that has a pane's terminal.
func inFront(pane int) proc.Process {
	shell, _ := proc.Read(pane)
	if shell.Foreground == pane {
		return shell
	}
	if job, found := proc.Read(shell.Foreground); found {
		return job
	}
	return shell
}

// foreground names the program that has a pane's terminal.
func foreground(pane int) string {
	program := inFront(pane)
	name := filepath.Base(strings.TrimPrefix(program.Args()[0], "-"))
	if name == "." || strings.ContainsRune(name, ' ') {
		name = program.Name // The program has rewritten its arguments.
	}
	return strings.Join(strings.FieldsFunc(name, unprintable), " ")
}

// Status says how sessions are held, and by which processes.
func (m *Manager) Status() wire.Status {
	kind := func(systemd bool) wire.ScopeKind {
		if systemd {
			return wire.ScopeSystemd
		}
		return wire.ScopeSubreaper
	}
	status := wire.Status{
		ScopeKind: kind(daemon.Systemd()),
		Scopes:    []wire.Scope{},
		Warnings:  append([]string{}, scope.Warnings()...),
	}
	for _, r := range m.all() {
		if m.alive(r) {
			status.Scopes = append(status.Scopes, wire.Scope{
				Session: r.ID, Kind: kind(r.ScopeUnit != ""), Unit: r.ScopeUnit, PID: r.ScopePID, TmuxPID: r.TmuxPID,
				Socket: paths.Socket(r.ScopeDir, tmux.SocketName, r.ScopePID),
			})
		}
	}
	return status
}
