package store

import (
	"database/sql"
	"errors"
	"time"

	"github.com/jmoiron/sqlx"
)

// The audit trail and the requests keep only their newest rows.
const (
	maxAuditEntries = 10_000
	maxRequests     = 10_000
)

// State is what a record last knew of its session.
type State string

// The states.
const (
	Live        State = "live"
	Ended       State = "ended"
	Interrupted State = "interrupted"
)

// Action is a change to a session that takes more than one step.
type Action string

// The actions.
const (
	Create Action = "create"
	Reopen Action = "reopen"
	End    Action = "end"
)

// Session is a session's record.
type Session struct {
	ID            string `db:"id"`
	SchemaVersion int    `db:"schema_version"`
	Owner         string `db:"owner"`
	Node          string `db:"node"`
	BootID        string `db:"boot_id"`
	Kind          string `db:"kind"`
	Name          string `db:"name"`
	Workspace     string `db:"workspace"`
	Layout        string `db:"layout"`
	Pinned        bool   `db:"pinned"`
	State         State  `db:"state"`
	// Pending is written before an action starts and cleared after it, so that a crash between can be mended.
	Pending        Action     `db:"pending"`
	ScopeDir       string     `db:"scope_dir"`
	ScopeUnit      string     `db:"scope_unit"`
	ScopePID       int        `db:"scope_pid"`
	ScopeStart     uint64     `db:"scope_start"`
	TmuxPID        int        `db:"tmux_pid"`
	TmuxStart      uint64     `db:"tmux_start"`
	ExitCode       *int       `db:"exit_code"`
	CreatedAt      time.Time  `db:"created_at"`
	LastAttachedAt *time.Time `db:"last_attached_at"`
	EndedAt        *time.Time `db:"ended_at"`
}

// Entry is one line of the audit trail.
type Entry struct {
	Time    time.Time `db:"time"`
	Account string    `db:"account"`
	Program string    `db:"program"`
	Action  string    `db:"action"`
	Session string    `db:"session"`
}

// A Change is one write within Apply.
type Change func(tx *sqlx.Tx) error

// Apply makes all the changes or none, and returns once they are on disk.
func (s *Store) Apply(changes ...Change) error {
	tx, err := s.db.Beginx()
	if err != nil {
		return s.wrap(err)
	}
	defer func() { _ = tx.Rollback() }()
	for _, change := range changes {
		if err := change(tx); err != nil {
			return s.wrap(err)
		}
	}
	return s.wrap(tx.Commit())
}

func statement(query string, args ...any) Change {
	return func(tx *sqlx.Tx) error {
		_, err := tx.Exec(query, args...)
		return err
	}
}

// Put inserts or updates a record. Columns that a later schema added keep their values.
func Put(session Session) Change {
	return func(tx *sqlx.Tx) error {
		_, err := tx.NamedExec(`
			INSERT INTO sessions (id, schema_version, owner, node, boot_id, kind, name, workspace, layout, pinned,
				state, pending, scope_dir, scope_unit, scope_pid, scope_start, tmux_pid, tmux_start,
				exit_code, created_at, last_attached_at, ended_at)
			VALUES (:id, :schema_version, :owner, :node, :boot_id, :kind, :name, :workspace, :layout, :pinned,
				:state, :pending, :scope_dir, :scope_unit, :scope_pid, :scope_start, :tmux_pid, :tmux_start,
				:exit_code, :created_at, :last_attached_at, :ended_at)
			ON CONFLICT (id) DO UPDATE SET boot_id = :boot_id, name = :name, workspace = :workspace,
				layout = :layout, pinned = :pinned, state = :state, pending = :pending, scope_dir = :scope_dir,
				scope_unit = :scope_unit, scope_pid = :scope_pid, scope_start = :scope_start, tmux_pid = :tmux_pid,
				tmux_start = :tmux_start, exit_code = :exit_code, last_attached_at = :last_attached_at,
				ended_at = :ended_at`, session)
		return err
	}
}

// Delete removes a record.
func Delete(id string) Change { return statement("DELETE FROM sessions WHERE id = ?", id) }

// PutRequest notes which session a request was applied to, and drops what no longer fits. An empty id notes nothing.
func PutRequest(action Action, id, session string) Change {
	return func(tx *sqlx.Tx) error {
		const insert = "INSERT INTO requests (action, id, session) SELECT ?1, ?2, ?3 WHERE ?2 != ''"
		if _, err := tx.Exec(insert, action, id, session); err != nil {
			return err
		}
		_, err := tx.Exec("DELETE FROM requests WHERE rowid <= (SELECT max(rowid) FROM requests) - ?", maxRequests)
		return err
	}
}

// DeleteRequests lets the requests for a session that never started be tried again.
func DeleteRequests(session string) Change {
	return statement("DELETE FROM requests WHERE session = ?", session)
}

// PutSetting stores a setting. An empty value is the same as none.
func PutSetting(name, value string) Change {
	return statement(`INSERT INTO settings (name, value) VALUES (?1, ?2)
		ON CONFLICT (name) DO UPDATE SET value = ?2`, name, value)
}

// DeleteSetting forgets a setting.
func DeleteSetting(name string) Change { return statement("DELETE FROM settings WHERE name = ?", name) }

// Log appends to the audit trail, and drops what no longer fits.
func Log(entry Entry) Change {
	return func(tx *sqlx.Tx) error {
		_, err := tx.NamedExec(`INSERT INTO audit (time, account, program, action, session)
			VALUES (:time, :account, :program, :action, :session)`, entry)
		if err != nil {
			return err
		}
		_, err = tx.Exec("DELETE FROM audit WHERE id <= last_insert_rowid() - ?", maxAuditEntries)
		return err
	}
}

// Sessions returns every record.
func (s *Store) Sessions() (sessions []Session, err error) {
	err = s.db.Unsafe().Select(&sessions, "SELECT * FROM sessions") // Unsafe skips a later schema's columns.
	return sessions, s.wrap(err)
}

// Request returns the session that a request was applied to, or "" for a new request.
func (s *Store) Request(action Action, id string) (string, error) {
	return s.text("SELECT session FROM requests WHERE action = ? AND id = ?", action, id)
}

// Setting returns a setting, or "" if it has none.
func (s *Store) Setting(name string) (string, error) {
	return s.text("SELECT value FROM settings WHERE name = ?", name)
}

// SettingsUnder returns the settings whose names have a prefix, by the rest of their names.
func (s *Store) SettingsUnder(prefix string) (map[string]string, error) {
	var rows []struct{ Name, Value string }
	err := s.db.Select(&rows, "SELECT name, value FROM settings WHERE instr(name, ?) = 1", prefix)
	settings := map[string]string{}
	for _, row := range rows {
		settings[row.Name[len(prefix):]] = row.Value
	}
	return settings, s.wrap(err)
}

func (s *Store) text(query string, args ...any) (value string, err error) {
	err = s.db.Get(&value, query, args...)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return value, s.wrap(err)
}

// Audit returns the newest entries, oldest first; all of them if limit is not positive.
func (s *Store) Audit(limit int) (entries []Entry, err error) {
	if limit <= 0 {
		limit = maxAuditEntries
	}
	err = s.db.Select(&entries, `SELECT time, account, program, action, session
		FROM (SELECT * FROM audit ORDER BY id DESC LIMIT ?) ORDER BY id`, limit)
	return entries, s.wrap(err)
}
