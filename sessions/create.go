package sessions

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"path/filepath"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/fence"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/scope"
	"archipelago-terminal/sessions/internal/tmux"
)

const (
	maxRequestID = 256
	// The size of a session until a client attaches. The least leaves room for any layout.
	defaultCols, minCols, maxCols = 80, 10, 1000
	defaultRows, minRows, maxRows = 24, 6, 1000
)

// Create starts a session, or returns the one that the request's id has already made.
func (m *Manager) Create(actor Actor, request wire.NewSession) (wire.Session, error) {
	return m.createAndAwait(actor, request, programCalm)
}

// CreateForAgent is Create for a program that pauses as it starts, and so is watched for longer.
func (m *Manager) CreateForAgent(actor Actor, request wire.NewSession) (wire.Session, error) {
	return m.createAndAwait(actor, request, agentCalm)
}

func (m *Manager) createAndAwait(actor Actor, request wire.NewSession, calm time.Duration) (wire.Session, error) {
	r, err := m.create(actor, request)
	if err != nil {
		return wire.Session{}, err
	}
	onlyShell := len(request.Program) == 0 && r.Layout == string(wire.LayoutShell)
	if r.State == store.Live && !onlyShell {
		m.awaitPrograms(r)
		if request.Watch {
			m.awaitCalm(r, calm)
		}
	}
	return m.Get(r.ID)
}

func (m *Manager) create(actor Actor, request wire.NewSession) (store.Session, error) {
	m.lifecycle.Lock()
	defer m.lifecycle.Unlock()
	made, err := m.repeated(store.Create, request.RequestID)
	if err != nil {
		return store.Session{}, err
	}
	if made != "" {
		r, found := m.record(made)
		if !found {
			return r, wire.Errorf(wire.Conflict, "The request %q already made a session, which has been forgotten. "+
				"Use a new request id.", request.RequestID)
		}
		return r, nil
	}

	r := m.newRecord()
	r.Pending = store.Create
	r.Name = request.Name
	r.Layout = string(cmp.Or(request.Layout, wire.LayoutShell))
	if err := m.checkRoom(); err != nil {
		return r, err
	}
	if r.Name != "" {
		if err := m.checkName(r.Name, r.ID); err != nil {
			return r, err
		}
	}
	r.Workspace, err = m.ChooseWorkspace(request.Dir)
	if err != nil {
		return r, err
	}
	programs, err := m.programs(wire.Layout(r.Layout), request.Program, r.Workspace)
	if err != nil {
		return r, err
	}
	changes := []store.Change{store.PutRequest(store.Create, request.RequestID, r.ID), actor.Entry("create", r.ID)}
	if r.Name == "" {
		r.Name = m.freeName(nameFor(r.Workspace), r.ID)
		changes = append(changes, store.PutSetting(unnamedSetting(r.ID), r.Name))
	}
	return m.start(actor, r, panePlan{programs: programs, cols: request.Cols, rows: request.Rows}, changes...)
}

// Reopen gives a session that is over its panes again, each with a fresh shell in the folder that it had.
// A dir other than "" becomes its workspace.
func (m *Manager) Reopen(actor Actor, ref, dir string) (wire.Session, error) {
	return m.reopen(actor, ref, dir, nil)
}

func (m *Manager) reopen(actor Actor, ref, dir string, program []string) (wire.Session, error) {
	err := m.change(ref, func(r store.Session) (err error) {
		if r.State == store.Live {
			return wire.Errorf(wire.Conflict, "The session %q is still running. Resume it instead.", r.Name)
		}
		former := r.Workspace
		if dir == "" {
			err = checkWorkspace(r)
		} else {
			r.Workspace, err = m.ChooseWorkspace(dir)
		}
		if err != nil {
			return err
		}
		if err := m.checkRoom(); err != nil {
			return err
		}
		if m.checkName(r.Name, r.ID) != nil {
			r.Name = m.freeName(r.Name, r.ID)
		}

		ref = r.ID
		r.Pending = store.Reopen
		r.Layout = string(wire.LayoutShell)
		r.LastAttachedAt = new(now()) // Reopening counts as use, so that this is the session to resume next.
		_, err = m.start(actor, r, m.reopening(r, former, program), actor.Entry("reopen", r.ID))
		return err
	})
	if err != nil {
		return wire.Session{}, err
	}
	return m.Get(ref)
}

// panePlan is what a session opens with: either programs, as in tmux.Open, or the windows that it once had.
type panePlan struct {
	programs   [][]string
	windows    []tmux.Window
	cols, rows int // A 0 is the default.
}

// start stores the record before it starts anything, so that a crash in between can be recovered.
func (m *Manager) start(actor Actor, r store.Session, plan panePlan, with ...store.Change) (store.Session, error) {
	if err := fence.Check(); err != nil {
		return r, err
	}
	program, err := tmux.Find()
	if err != nil {
		return r, err
	}
	// Each start has a folder of its own, so nothing left by an earlier one can be mistaken for it.
	r.ScopeDir = filepath.Join(m.Dirs.Scopes(), NewID())
	r.ScopeUnit = scope.Unit(r.ScopeDir)
	r.BootID = m.bootID
	r.ScopePID, r.TmuxPID = 0, 0
	if err := m.save(r, with...); err != nil {
		return r, err
	}
	m.removeLastScreen(r.ID)

	cols := min(max(cmp.Or(plan.cols, defaultCols), minCols), maxCols)
	rows := min(max(cmp.Or(plan.rows, defaultRows), minRows), maxRows)
	limits := m.config().Limits
	started, err := scope.Start(scope.Request{
		Label: labelOf(r), Dir: r.ScopeDir, Unit: r.ScopeUnit, Cols: cols, Rows: rows,
		Programs: plan.programs, Windows: plan.windows,
		Program: m.Program, Tmux: program,
		Env:      m.environment(actor, r),
		Config:   tmux.Config(limits.HistoryLines, limits.HistoryMemoryMB<<20, cols),
		MemoryMB: limits.MemoryMB, Tasks: limits.Tasks,
	})
	if err != nil {
		m.undoStart(r)
		return r, err
	}
	defer m.PanesChanged()
	return m.started(r, started), nil
}

func labelOf(r store.Session) scope.Label {
	return scope.Label{
		Session:   r.ID,
		Name:      r.Name,
		Workspace: r.Workspace,
		Layout:    r.Layout,
		BootID:    r.BootID,
		CreatedAt: r.CreatedAt,
	}
}

func (m *Manager) newRecord() store.Session {
	return store.Session{
		ID: NewID(), SchemaVersion: store.SchemaVersion, Owner: m.self.Account, Node: m.node,
		Kind: interactive, State: store.Interrupted, CreatedAt: now(),
	}
}

// NewID returns an id for a session.
func NewID() string {
	var random [6]byte
	_, _ = rand.Read(random[:])
	return hex.EncodeToString(random[:])
}

// repeated returns the session that a request has been applied to, or "" if it is new.
func (m *Manager) repeated(action store.Action, requestID string) (string, error) {
	if len(requestID) > maxRequestID {
		return "", wire.Errorf(wire.Invalid, "A request id may have at most %d bytes.", maxRequestID)
	}
	return m.Store.Request(action, requestID)
}

// checkRoom says why one more session cannot run.
func (m *Manager) checkRoom() error {
	live := 0
	for _, r := range m.all() {
		if r.Kind == interactive && m.settle(r).State == store.Live {
			live++
		}
	}
	if limit := m.config().Limits.Sessions; live >= limit {
		return wire.Errorf(wire.Limit, "The limit of %d live sessions has been reached. "+
			"End one, or raise `sessions` under [limits] in %s.", limit, m.Dirs.ConfigFile())
	}
	_, err := tmux.Find()
	return err
}
