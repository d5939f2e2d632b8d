package store

import "github.com/jmoiron/sqlx"

// Run is the stored summary of a run.
type Run struct {
	ID      string `db:"id"`
	Open    bool   `db:"open"`
	Changed int64  `db:"changed"` // In Unix milliseconds.
	Summary string `db:"summary"`
}

// AppendRunEvent adds an event to a ledger, with the summary that follows from it. It fails if that revision exists.
func AppendRunEvent(run Run, revision int, event string) Change {
	return func(tx *sqlx.Tx) error {
		const insert = "INSERT INTO run_events (run, revision, event) VALUES (?, ?, ?)"
		if _, err := tx.Exec(insert, run.ID, revision, event); err != nil {
			return err
		}
		_, err := tx.NamedExec(`INSERT INTO runs (id, open, changed, summary) VALUES (:id, :open, :changed, :summary)
			ON CONFLICT (id) DO UPDATE
			SET open = :open, changed = iif(open, :changed, changed), summary = :summary`, run)
		return err
	}
}

// Runs returns every open run, and the newest finished ones; all of them for a negative number.
func (s *Store) Runs(finished int) (runs []Run, err error) {
	err = s.db.Select(&runs, `SELECT id, open, changed, summary FROM runs WHERE open = 1
		UNION ALL SELECT * FROM (
			SELECT id, open, changed, summary FROM runs WHERE open = 0 ORDER BY changed DESC LIMIT ?
		)`, finished)
	return runs, s.wrap(err)
}

// FinishedRuns counts the runs that are no longer open.
func (s *Store) FinishedRuns() (count int, err error) {
	err = s.db.Get(&count, "SELECT count(*) FROM runs WHERE open = 0")
	return count, s.wrap(err)
}

// RunIDs returns up to two ids that start with a prefix.
func (s *Store) RunIDs(prefix string) (ids []string, err error) {
	err = s.db.Select(&ids, "SELECT id FROM runs WHERE id >= ?1 AND id < ?1 || '~' LIMIT 2", prefix)
	return ids, s.wrap(err)
}

// RunEvents returns a ledger.
func (s *Store) RunEvents(id string) (events []string, err error) {
	err = s.db.Select(&events, "SELECT event FROM run_events WHERE run = ? ORDER BY revision", id)
	return events, s.wrap(err)
}
