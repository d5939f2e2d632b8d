package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
)

// Usage is the database of what agents have used. It holds numbers, ids and folders, and no text of a
// conversation. It is a file of its own, so that neither its size nor a long import holds up a session.
type Usage struct {
	*Store
	sources map[Source]int64
}

// OpenUsage is Open for that database. One goroutine at a time may import.
func OpenUsage(path string) (*Usage, error) {
	s, err := openSchema(path, "usage-migrations", 1)
	if err == nil {
		// What a power cut loses is read again from the logs.
		_, err = s.db.Exec("PRAGMA synchronous = NORMAL")
	}
	return &Usage{Store: s, sources: map[Source]int64{}}, err
}

// Source is where responses came from.
type Source struct {
	Home         string `db:"home"`
	Conversation string `db:"conversation"`
	Workspace    string `db:"workspace"`
	Model        string `db:"model"`
}

// Spent is one response, or the sum of a quarter of an hour's.
type Spent struct {
	Source
	Key, Time                                    int64 // Time is in Unix seconds.
	Input, Cached, CacheWrite, Output, Reasoning int64
}

// LogFile is how far a log has been read.
type LogFile struct {
	Path       string `db:"path"`
	Home       string `db:"home"`
	Size       int64  `db:"size"`
	Modified   int64  `db:"modified"`
	ReadTo     int64  `db:"read_to"`
	Seal       int64  `db:"seal"` // A hash of the bytes before ReadTo, which shows a file that was replaced.
	Unreadable int    `db:"unreadable"`
	Context    string `db:"context"` // What its parser must remember.
}

// Reading is a vendor's word on an allowance. Times are in Unix milliseconds.
type Reading struct {
	Home       string  `db:"home"`
	Family     string  `db:"family"`
	Minutes    int     `db:"minutes"`
	Percent    float64 `db:"percent"`
	ResetsAt   int64   `db:"resets_at"`
	ObservedAt int64   `db:"observed_at"`
}

// Import stores what was read together with how far, and returns what that added to the counts.
// A response that is there already counts only for output that it has gained.
func (u *Usage) Import(files []LogFile, responses []Spent, readings []Reading) (added []Spent, err error) {
	err = u.Apply(func(tx *sqlx.Tx) error {
		if added, err = u.addResponses(tx, responses); err != nil {
			return err
		}
		putFile, err := tx.Prepare("INSERT OR REPLACE INTO logs VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
		for _, f := range files {
			if err == nil {
				_, err = putFile.Exec(f.Path, f.Home, f.Size, f.Modified, f.ReadTo, f.Seal, f.Unreadable, f.Context)
			}
		}
		for _, reading := range readings {
			if err == nil {
				_, err = tx.NamedExec(`INSERT INTO readings VALUES (:home, :family, :minutes, :percent, :resets_at, :observed_at)
					ON CONFLICT DO UPDATE SET percent = :percent, resets_at = :resets_at, observed_at = :observed_at WHERE :observed_at >= observed_at`, reading)
			}
		}
		return err
	})
	if err != nil {
		clear(u.sources) // Some were never stored.
		return nil, err
	}
	return added, nil
}

// rowsAtOnce is how many responses one statement inserts.
const rowsAtOnce = 16

func (u *Usage) addResponses(tx *sqlx.Tx, responses []Spent) (added []Spent, _ error) {
	const row = "(?, ?, ?, ?, ?, ?, ?, ?)"
	// A short last chunk is filled with its last row again, which is ignored.
	insert, insertErr := tx.Prepare("INSERT OR IGNORE INTO responses VALUES " + row + strings.Repeat(", "+row, rowsAtOnce-1))
	source, sourceErr := tx.Prepare("INSERT INTO sources VALUES (NULL, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET id = id RETURNING id")
	if err := errors.Join(insertErr, sourceErr); err != nil {
		return nil, err
	}
	fresh, err := settleKnown(tx, responses, &added)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(fresh, func(a, b Spent) int { return cmp.Compare(a.Key, b.Key) })
	values := make([]any, 0, 8*rowsAtOnce)
	for chunk := range slices.Chunk(fresh, rowsAtOnce) {
		values = values[:0]
		for i := range rowsAtOnce {
			r := chunk[min(i, len(chunk)-1)]
			id, known := u.sources[r.Source]
			if !known {
				if err := source.QueryRow(r.Home, r.Conversation, r.Workspace, r.Model).Scan(&id); err != nil {
					return nil, err
				}
				u.sources[r.Source] = id
			}
			values = append(values, r.Key, r.Time, id, r.Input, r.Cached, r.CacheWrite, r.Output, r.Reasoning)
		}
		if _, err := insert.Exec(values...); err != nil {
			return nil, err
		}
	}
	return append(added, fresh...), nil
}

// settleKnown returns the responses that are new. Of the others it stores, and adds to gained, any output that they have gained.
func settleKnown(tx *sqlx.Tx, responses []Spent, gained *[]Spent) (fresh []Spent, _ error) {
	index, keys := make(map[int64]int, len(responses)), []int64{}
	for _, r := range responses {
		if i, seen := index[r.Key]; !seen {
			index[r.Key], fresh, keys = len(fresh), append(fresh, r), append(keys, r.Key)
		} else if r.Output > fresh[i].Output {
			fresh[i].Output, fresh[i].Reasoning = r.Output, r.Reasoning
		}
	}
	list, _ := json.Marshal(keys) // They are numbers.
	var stored []struct{ Key, Output, Reasoning int64 }
	if err := tx.Select(&stored, "SELECT r.key, output, reasoning FROM json_each(?) j CROSS JOIN responses r ON r.key = j.value", string(list)); err != nil {
		return nil, err
	}
	for _, old := range stored {
		r := fresh[index[old.Key]]
		if delete(index, old.Key); r.Output > old.Output {
			if _, err := tx.Exec("UPDATE responses SET output = ?, reasoning = ? WHERE key = ?", r.Output, r.Reasoning, r.Key); err != nil {
				return nil, err
			}
			*gained = append(*gained, Spent{Source: r.Source, Time: r.Time, Output: r.Output - old.Output, Reasoning: r.Reasoning - old.Reasoning})
		}
	}
	return slices.DeleteFunc(fresh, func(r Spent) bool { _, isNew := index[r.Key]; return !isNew }), nil
}

// Quarter is the seconds that Load sums over. Every time zone's day begins on such a boundary.
const Quarter = 15 * 60

// Load returns all that is stored, with the responses summed by quarter and source.
func (u *Usage) Load() (files []LogFile, sums []Spent, err error) {
	err = errors.Join(u.db.Unsafe().Select(&files, "SELECT * FROM logs"),
		u.db.Select(&sums, `SELECT home, conversation, workspace, model, time, input, cached, cachewrite, output, reasoning FROM sources JOIN (
			SELECT source, time / ?1 * ?1 AS time, sum(input) AS input, sum(cached) AS cached, sum(cache_write) AS cachewrite,
				sum(output) AS output, sum(reasoning) AS reasoning FROM responses GROUP BY source, time / ?1) ON id = source`, Quarter))
	return files, sums, u.wrap(err)
}

// Readings returns the newest of each.
func (u *Usage) Readings() (readings []Reading, err error) {
	err = u.db.Unsafe().Select(&readings, "SELECT * FROM readings ORDER BY family, minutes")
	return readings, u.wrap(err)
}
