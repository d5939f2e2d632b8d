package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
)

// Import is a transaction that stores what was read from logs, together with how far they were read.
type Import struct {
	tx      *sqlx.Tx
	sources *sourceIDs
	changes []Sum
}

// count notes that a response was added, or with -1 that it was taken away.
func (im *Import) count(r Response, times int64) {
	bucket := r.bucket()
	if last := len(im.changes) - 1; last < 0 || im.changes[last].Bucket != bucket {
		im.changes = append(im.changes, Sum{Bucket: bucket})
	}
	im.changes[len(im.changes)-1].Add(r.Counts, times)
}

// rowsAtOnce is how many rows one statement inserts. More would be slower, because
// the driver's time to bind arguments grows with the square of their number.
const rowsAtOnce = 16

// insert runs a statement that ends in VALUES, for rows whose arguments follow one another in values.
func (im *Import) insert(statement string, columns int, values []any) error {
	row := ",(" + strings.Repeat(",?", columns)[1:] + ")"
	var prepared *sqlx.Stmt
	preparedFor := 0
	for chunk := range slices.Chunk(values, columns*rowsAtOnce) {
		var err error
		if len(chunk) != preparedFor {
			preparedFor = len(chunk)
			prepared, err = im.tx.Preparex(statement + strings.Repeat(row, len(chunk)/columns)[1:])
			if err != nil {
				return err
			}
		}
		if _, err = prepared.Exec(chunk...); err != nil {
			return err
		}
	}
	return nil
}

// PutFiles records how far some logs have been read.
func (im *Import) PutFiles(files []LogFile) error {
	var values []any
	for _, f := range files {
		values = append(values, f.Path, f.Home, f.Size, f.Modified, f.ReadTo, f.Seal, f.Unreadable, f.Context)
	}
	return im.insert("INSERT OR REPLACE INTO logs VALUES ", 8, values)
}

// PutReadings replaces the stored readings of the same windows.
func (im *Import) PutReadings(readings []Reading) error {
	var values []any
	for _, r := range readings {
		values = append(values, r.Home, r.Family, r.Minutes, r.Percent, r.ResetsAt, r.ObservedAt)
	}
	return im.insert("INSERT OR REPLACE INTO readings VALUES ", 6, values)
}

func jsonList[T any](items []T) string {
	list, _ := json.Marshal(items) // They are numbers or strings.
	return string(list)
}

const responseColumns = `r.key, time, home, conversation, workspace, model,
	input, cached, cache_write, cache_write_hour, output, reasoning`

// Responses returns those of some keys that are stored.
func (im *Import) Responses(keys []int64) (found []Response, err error) {
	if len(keys) == 0 {
		return nil, nil
	}
	err = im.tx.Select(&found, "SELECT "+responseColumns+`
		FROM json_each(?) j CROSS JOIN responses r ON r.key = j.value CROSS JOIN sources s ON s.id = r.source`,
		jsonList(keys))
	return found, err
}

// FormerResponses returns what version 1 of the schema counted for some conversations, and still stands.
func (im *Import) FormerResponses(conversations []string) (found []Response, err error) {
	err = im.tx.Select(&found, "SELECT "+responseColumns+`
		FROM responses r CROSS JOIN sources s ON s.id = r.source
		WHERE former AND conversation IN (SELECT value FROM json_each(?))`, jsonList(conversations))
	return found, err
}

// Remove deletes responses that this transaction has just returned, each given once.
func (im *Import) Remove(responses []Response) error {
	if len(responses) == 0 {
		return nil
	}
	var keys []int64
	for _, r := range responses {
		keys = append(keys, r.Key)
		im.count(r, -1)
	}
	_, err := im.tx.Exec("DELETE FROM responses WHERE key IN (SELECT value FROM json_each(?))", jsonList(keys))
	return err
}

// merge joins two sightings of one response. The earliest is the original, and the largest is the final one.
func merge(a, b Response) Response {
	merged := a
	if b.Time < a.Time {
		merged.Source, merged.Time = b.Source, b.Time
	}
	if b.Input+b.Output > a.Input+a.Output {
		merged.Counts = b.Counts
	}
	return merged
}

// Add stores responses, and merges those that have one key. It may change its argument.
func (im *Import) Add(responses []Response) error {
	positions := make(map[int64]int, len(responses))
	keys := make([]int64, 0, len(responses))
	distinct := responses[:0]
	for _, r := range responses {
		if i, seen := positions[r.Key]; seen {
			distinct[i] = merge(distinct[i], r)
			continue
		}
		positions[r.Key] = len(distinct)
		distinct = append(distinct, r)
		keys = append(keys, r.Key)
	}
	slices.Sort(keys) // SQLite is fastest in the order of its keys.
	stored, err := im.Responses(keys)
	if err != nil {
		return err
	}
	for _, old := range stored {
		i := positions[old.Key]
		distinct[i] = merge(old, distinct[i])
	}
	if err := im.Remove(stored); err != nil {
		return err
	}
	return im.putResponses(distinct)
}

// putResponses inserts responses whose keys are new.
func (im *Import) putResponses(responses []Response) error {
	type row struct {
		*Response
		source int64
	}
	rows := make([]row, len(responses))
	var newSources []any
	for i := range responses {
		r := &responses[i]
		id, isNew := im.sources.idOf(r.Source)
		if isNew {
			newSources = append(newSources, id, r.Home, r.Conversation, r.Workspace, r.Model)
		}
		rows[i] = row{r, id}
		im.count(*r, 1)
	}
	// With OR FAIL, SQLite keeps no journal for each statement. A failure undoes the whole transaction.
	if err := im.insert("INSERT OR FAIL INTO sources VALUES ", 5, newSources); err != nil {
		return err
	}

	slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.Key, b.Key) })
	const columns = 10
	values := make([]any, 0, columns*len(rows))
	for _, r := range rows {
		values = append(values, r.Key, r.Time, r.source,
			r.Input, r.Cached, r.CacheWrite, r.Output, r.Reasoning, r.CacheWriteHour, int64(0))
	}
	return im.insert("INSERT OR FAIL INTO responses VALUES ", columns, values)
}

// sourceIDs is the table of sources, in memory.
type sourceIDs struct {
	ids  map[Source]int64
	last int64
}

func loadSources(tx *sqlx.Tx) (*sourceIDs, error) {
	var rows []struct {
		ID int64
		Source
	}
	if err := tx.Select(&rows, "SELECT id, home, conversation, workspace, model FROM sources"); err != nil {
		return nil, err
	}
	s := &sourceIDs{ids: make(map[Source]int64, len(rows))}
	for _, row := range rows {
		s.ids[row.Source] = row.ID
		s.last = max(s.last, row.ID)
	}
	return s, nil
}

// idOf gives a new source the next id. The caller must then store it.
func (s *sourceIDs) idOf(source Source) (id int64, isNew bool) {
	if id, known := s.ids[source]; known {
		return id, false
	}
	s.last++
	s.ids[source] = s.last
	return s.last, true
}
