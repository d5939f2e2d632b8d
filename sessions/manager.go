// Package sessions starts, follows and ends persistent terminal sessions. The process table and tmux
// decide what is alive, and the stored records are corrected to agree with them.
// The process that holds a Manager may be killed at any instant.
package sessions

import (
	"cmp"
	"context"
	"log"
	"maps"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/config"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/login"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/scope"
	"archipelago-terminal/sessions/internal/tmux"
)

// BootIDVariable overrides the kernel's boot id, to rehearse a reboot.
const BootIDVariable = "ARCHY_BOOT_ID"

// interactive is the kind of session that an owner types in. Only those count towards the limit.
const interactive = "interactive"

// Actor is who asked for something, for the audit trail.
type Actor struct {
	Account string
	Program string
	PID     int
}

// Options are what a Manager needs.
type Options struct {
	Dirs    paths.Dirs
	Store   *store.Store
	Program string // The archy binary, which supervises scopes and writes transcripts.
	Changed func() // Called after any change to what List returns. It must not block.
	// AgentCommand returns what the agent layout starts, or nil if no agent is installed.
	AgentCommand func() []string
}

// Manager is safe for concurrent use.
type Manager struct {
	Options
	ctx          context.Context
	self         Actor
	node, bootID string
	clientEnv    []string // For tmux's clients.
	screens      lastScreens
	meter        meter
	snapshots    sync.Map // A stampedSnapshot by session.
	lastLines    sync.Map // By session, for those that have a last screen.

	panesChanged  chan struct{}
	storingLayout sync.Mutex // It is held while a layout's file is written or removed.

	// lifecycle is held through every change, so changes happen one at a time. Readers do not take it.
	lifecycle sync.Mutex

	mu       sync.Mutex // Covers the fields below.
	records  map[string]store.Session
	followed map[proc.ID]bool
}

// Open loads the records and mends them to agree with what is alive. It follows exits until ctx is done.
func Open(ctx context.Context, options Options) (*Manager, error) {
	records, err := options.Store.Sessions()
	if err != nil {
		return nil, err
	}
	hostname, _ := os.Hostname()
	m := &Manager{
		Options:   options,
		ctx:       ctx,
		self:      Actor{Account: AccountName(os.Getuid()), Program: "helper"},
		node:      cmp.Or(firstLine("/etc/machine-id"), hostname),
		bootID:    cmp.Or(os.Getenv(BootIDVariable), firstLine("/proc/sys/kernel/random/boot_id")),
		clientEnv: login.Bare(),
		screens:   lastScreens{options.Dirs},
		records:   make(map[string]store.Session),
		followed:  make(map[proc.ID]bool),

		panesChanged: make(chan struct{}, 1),
	}
	for _, r := range records {
		m.records[r.ID] = r
	}
	m.recoverAll()
	m.screens.removeAllBut(m.all())
	m.removeStrayLayouts()
	go m.keepLayouts()
	return m, nil
}

// Close waits for the change in progress, and lets no other begin.
func (m *Manager) Close() {
	m.lifecycle.Lock()
	m.releaseSSHAgent()
}

// AccountName returns the name of a user, or the number if it has none.
func AccountName(uid int) string {
	if account, err := user.LookupId(strconv.Itoa(uid)); err == nil {
		return account.Username
	}
	return strconv.Itoa(uid)
}

func firstLine(path string) string {
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}

// config returns the owner's settings, or the last good ones while the file has a mistake.
func (m *Manager) config() config.Config {
	loaded, _ := config.Load(m.Dirs)
	return loaded
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// Entry returns the change that adds an action to the audit trail.
func (a Actor) Entry(action, session string) store.Change {
	return store.Log(store.Entry{Time: now(), Account: a.Account, Program: a.Program, Action: action, Session: session})
}

// all returns the records, newest first.
func (m *Manager) all() []store.Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.SortedFunc(maps.Values(m.records), func(a, b store.Session) int {
		return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
}

func (m *Manager) record(id string) (store.Session, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r, found := m.records[id]
	return r, found
}

func (m *Manager) remember(r store.Session) {
	m.mu.Lock()
	m.records[r.ID] = r
	m.mu.Unlock()
	m.Changed()
}

func (m *Manager) drop(id string) {
	m.mu.Lock()
	delete(m.records, id)
	m.mu.Unlock()
	m.snapshots.Delete(id)
	m.removeLastScreen(id)
	m.removeLayout(id)
	m.Changed()
}

// save makes a change that was asked for. If it cannot be stored, it does not happen.
func (m *Manager) save(r store.Session, with ...store.Change) error {
	if err := m.Store.Apply(append(with, store.Put(r))...); err != nil {
		return err
	}
	m.remember(r)
	return nil
}

// note records what has already happened. If that cannot be stored, as on a full disk, it is
// still kept in memory. It reports whether it was stored.
func (m *Manager) note(r store.Session, with ...store.Change) bool {
	err := m.save(r, with...)
	if err != nil {
		log.Printf("session %s: %v", r.ID, err)
		m.remember(r)
	}
	return err == nil
}

// find resolves an id, a name, or a unique prefix of an id. A live session's name hides an old one's.
func (m *Manager) find(ref string) (store.Session, error) {
	records := m.all()
	firstNames := sync.OnceValue(m.firstNames)
	for _, matches := range []func(store.Session) bool{
		func(r store.Session) bool { return r.ID == ref },
		func(r store.Session) bool { return r.Name == ref && r.State == store.Live },
		func(r store.Session) bool { return r.Name == ref },
		func(r store.Session) bool { return ref != "" && firstNames()[r.ID] == ref },
		func(r store.Session) bool { return ref != "" && strings.HasPrefix(r.ID, ref) },
	} {
		var found store.Session
		var ids []string
		for _, r := range records {
			if matches(r) {
				found = r
				ids = append(ids, r.ID)
			}
		}
		if len(ids) == 1 {
			return found, nil
		}
		if len(ids) > 1 {
			return found, wire.Errorf(wire.Conflict, "%q matches more than one session (%s). "+
				"Use one of those ids.", ref, strings.Join(ids, ", "))
		}
	}
	return store.Session{}, wire.Errorf(wire.NotFound, "There is no session %q. "+
		"`archy session list` shows them all.", ref)
}

// change runs apply on an up-to-date record, with no other change in progress.
func (m *Manager) change(ref string, apply func(store.Session) error) error {
	m.lifecycle.Lock()
	defer m.lifecycle.Unlock()
	r, err := m.find(ref)
	if err != nil {
		return err
	}
	return apply(m.settle(r))
}

func errOver(r store.Session) error {
	return wire.Errorf(wire.Conflict, "The session %q is no longer running. "+
		"Reopen it to get its panes back, with fresh shells.", r.Name)
}

func scopeOf(r store.Session) scope.Scope {
	return scope.Scope{
		Dir:        r.ScopeDir,
		Unit:       r.ScopeUnit,
		Supervisor: proc.ID{PID: r.ScopePID, Start: r.ScopeStart},
		Server:     proc.ID{PID: r.TmuxPID, Start: r.TmuxStart},
	}
}

func (m *Manager) alive(r store.Session) bool {
	return r.State == store.Live && r.BootID == m.bootID && scopeOf(r).Server.Alive()
}

// server returns a handle on a live session's tmux server.
func (m *Manager) server(r store.Session) tmux.Server {
	scopeOf(r).RestoreSocket()
	return tmux.Server{Dir: r.ScopeDir, Env: m.clientEnv, Refusal: refusal(r)}
}
