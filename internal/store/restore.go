package store

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/tidwall/gjson"
)

// Copy writes a database, as it is at one instant, to a new file. Its writers carry on.
func Copy(path, to string) error {
	s := &Store{path: path}
	db := s.connect("_pragma=busy_timeout(5000)&mode=ro")
	defer db.Close()
	_, err := db.Exec("VACUUM INTO ?", to)
	return s.wrap(err)
}

// InterruptSessions closes every live record of a restored database, whose processes are not ours.
func InterruptSessions() Change {
	return statement(`UPDATE sessions SET state = iif(state = ?1, ?2, state), pending = '', boot_id = '',
		scope_dir = '', scope_unit = '', scope_pid = 0, tmux_pid = 0`, Live, Interrupted)
}

// MovePaths gives a restored database's sessions and settings the paths of another home.
func MovePaths(path, text func(string) string) Change {
	return func(tx *sqlx.Tx) error {
		if err := rewrite(tx, "sessions", "workspace", path); err != nil {
			return err
		}
		return rewrite(tx, "settings", "value", text)
	}
}

// MoveSources is MovePaths for the usage database.
func MoveSources(path func(string) string) Change {
	return func(tx *sqlx.Tx) error {
		if err := rewrite(tx, "sources", "home", path); err != nil {
			return err
		}
		return rewrite(tx, "sources", "workspace", path)
	}
}

// rewrite changes each value of a column, unless that would make its row a duplicate of another.
func rewrite(tx *sqlx.Tx, table, column string, change func(string) string) error {
	var rows []struct {
		ID    int64  `db:"id"`
		Value string `db:"value"`
	}
	if err := tx.Select(&rows, "SELECT rowid AS id, "+column+" AS value FROM "+table); err != nil {
		return err
	}
	for _, row := range rows {
		changed := change(row.Value)
		if changed == row.Value {
			continue
		}
		update := "UPDATE OR IGNORE " + table + " SET " + column + " = ? WHERE rowid = ?"
		if _, err := tx.Exec(update, changed, row.ID); err != nil {
			return err
		}
	}
	return nil
}

// AddRecords adds what a restored database of the same schema has and this one lacks. What is
// here stays as it is, a recorded "no" included. Nothing else may be using the store.
func (s *Store) AddRecords(restored string) error {
	return s.applyWith(restored,
		addRows("sessions", "true"),
		addRows("requests", "true"),
		// A ledger comes whole or not at all, since the one here may have gone another way.
		addRows("run_events", "run NOT IN (SELECT id FROM main.runs)"),
		addRows("runs", "true"),
		mergeSettings,
		addRows("settings", "true"),
		// Older entries get lower ids, which is the order that they are shown and dropped in.
		statement(`INSERT INTO main.audit (id, time, account, program, action, session)
			SELECT id - (SELECT max(id) + 1 FROM restored.audit) + (SELECT coalesce(min(id), 1) FROM main.audit),
				time, account, program, action, session
			FROM restored.audit WHERE (time, action, session) NOT IN (SELECT time, action, session FROM main.audit)`))
}

// AddUsage is AddRecords for the usage database at path. How far each log was read is left
// out: the logs are read again, and no response counts twice.
func AddUsage(path, restored string) error {
	usage, err := OpenUsage(path)
	if err != nil {
		return err
	}
	defer usage.Close()
	return usage.applyWith(restored, addSources, addResponses,
		addRows("readings", "true"), addRows("marks", "true"), addRows("suspects", "true"))
}

// applyWith is Apply with another database attached, as "restored".
func (s *Store) applyWith(restored string, changes ...Change) error {
	if _, err := s.db.Exec("ATTACH ? AS restored", restored); err != nil {
		return s.wrap(err)
	}
	applyErr := s.Apply(changes...)
	_, err := s.db.Exec("DETACH restored")
	return errors.Join(applyErr, s.wrap(err))
}

func addRows(table, condition string) Change {
	return statement("INSERT OR IGNORE INTO main." + table + " SELECT * FROM restored." + table + " WHERE " + condition)
}

// columnsBut lists a table's columns without one, so that a migration that adds one needs no change here.
func columnsBut(tx *sqlx.Tx, table, left string) (string, error) {
	var names []string
	err := tx.Select(&names, "SELECT name FROM pragma_table_info(?, 'main') WHERE name != ?", table, left)
	return strings.Join(names, ", "), err
}

func addSources(tx *sqlx.Tx) error {
	columns, err := columnsBut(tx, "sources", "id")
	if err != nil {
		return err
	}
	_, err = tx.Exec(`INSERT OR IGNORE INTO main.sources (` + columns + `)
		SELECT ` + columns + ` FROM restored.sources`)
	return err
}

// addResponses gives each response the id that its source has here.
func addResponses(tx *sqlx.Tx) error {
	identity, err := columnsBut(tx, "sources", "id")
	if err != nil {
		return err
	}
	figures, err := columnsBut(tx, "responses", "source")
	if err != nil {
		return err
	}
	_, err = tx.Exec(`INSERT OR IGNORE INTO main.responses (source, ` + figures + `)
		SELECT ours, ` + figures + ` FROM restored.responses JOIN (
			SELECT there.id AS theirs, here.id AS ours
			FROM restored.sources AS there JOIN main.sources AS here USING (` + identity + `)
		) ON theirs = source`)
	return err
}

// mergeSettings joins the settings that are collections, where both databases have them.
func mergeSettings(tx *sqlx.Tx) error {
	var pairs []struct {
		Name  string `db:"name"`
		Here  string `db:"here"`
		There string `db:"there"`
	}
	err := tx.Select(&pairs, `SELECT name, ours.value AS here, theirs.value AS there
		FROM main.settings AS ours JOIN restored.settings AS theirs USING (name)`)
	if err != nil {
		return err
	}
	for _, pair := range pairs {
		here, there := gjson.Parse(pair.Here), gjson.Parse(pair.There)
		var merged Change
		switch {
		case here.IsArray() && there.IsArray():
			merged = PutSetting(pair.Name, joinLists(there.Array(), here.Array()))
		case here.IsObject() && there.IsObject() && strings.HasPrefix(pair.Name, "agent_"):
			const patch = "UPDATE main.settings SET value = json_patch(?, value) WHERE name = ?"
			merged = statement(patch, pair.There, pair.Name)
		default:
			continue
		}
		if err := merged(tx); err != nil {
			return err
		}
	}
	return nil
}

// joinLists puts the older items that are not among the newer ones before them.
func joinLists(older, newer []gjson.Result) string {
	// An agent's process is known by when it began, since the rest of its item changes.
	identity := func(item gjson.Result) string {
		if began := item.Get("began"); began.Exists() {
			return began.Raw
		}
		return item.Raw
	}
	joined := []json.RawMessage{}
	for _, item := range older {
		if !slices.ContainsFunc(newer, func(other gjson.Result) bool { return identity(other) == identity(item) }) {
			joined = append(joined, json.RawMessage(item.Raw))
		}
	}
	for _, item := range newer {
		joined = append(joined, json.RawMessage(item.Raw))
	}
	text, _ := json.Marshal(joined) // Each item was read as JSON.
	return string(text)
}
