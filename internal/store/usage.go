package store

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jmoiron/sqlx"
)

// UsageSchemaVersion is the number of the usage database's last migration.
const UsageSchemaVersion = 2

// Usage is the database of what agents have used. It holds numbers, ids and folders, and no text of a
// conversation. It is a file of its own, so that neither its size nor a long import holds up a session.
type Usage struct {
	*Store
	sources *sourceIDs // Nil until an import needs them.
}

// OpenUsage is Open for that database. One goroutine at a time may import.
func OpenUsage(path string) (*Usage, error) {
	// What a power cut loses is read again from the logs. The cache holds a year's
	// responses, and a first import does not stop for a checkpoint every few batches.
	const tuning = "&_pragma=synchronous(NORMAL)&_pragma=cache_size(-8192)&_pragma=temp_store(MEMORY)" +
		"&_pragma=wal_autocheckpoint(4000)&_pragma=journal_size_limit(4194304)"
	s, err := openSchema(path, "usage-migrations", UsageSchemaVersion, tuning)
	return &Usage{Store: s}, err
}

// Source is where responses came from.
type Source struct {
	Home         string `db:"home"`
	Conversation string `db:"conversation"`
	Workspace    string `db:"workspace"`
	Model        string `db:"model"`
}

// Counts are tokens. Input includes Cached and CacheWrite, and CacheWrite includes CacheWriteHour.
type Counts struct {
	Input, Cached, Output, Reasoning int64
	CacheWrite                       int64 `db:"cache_write"`
	CacheWriteHour                   int64 `db:"cache_write_hour"`
}

// Add adds other to c some number of times, which is -1 to take it away.
func (c *Counts) Add(other Counts, times int64) {
	c.Input += times * other.Input
	c.Cached += times * other.Cached
	c.CacheWrite += times * other.CacheWrite
	c.CacheWriteHour += times * other.CacheWriteHour
	c.Output += times * other.Output
	c.Reasoning += times * other.Reasoning
}

// Response is one answer of a model.
type Response struct {
	Source
	Counts
	Key  int64 // A hash of its identity.
	Time int64 // In Unix seconds.
}

// Quarter is the seconds that a Bucket spans. Every time zone's day begins on such a boundary.
const Quarter = 15 * 60

// PriceSteps are the sizes of input, largest first, above which some model charges more for a response.
var PriceSteps = []int64{272_000, 200_000, 100_000}

// Bucket gathers the responses that no report needs to tell apart.
type Bucket struct {
	Source
	Start int64 // The quarter of an hour, in Unix seconds.
	Step  int64 // The largest of PriceSteps that each one's input exceeds, or 0.
}

// Sum is what a bucket holds, or a change to that.
type Sum struct {
	Bucket
	Counts
}

func (r Response) bucket() Bucket {
	bucket := Bucket{Source: r.Source, Start: r.Time / Quarter * Quarter}
	for _, step := range PriceSteps {
		if r.Input > step {
			bucket.Step = step
			break
		}
	}
	return bucket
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

// UsageState is what an index keeps in memory.
type UsageState struct {
	Files    []LogFile
	Sums     []Sum
	Readings []Reading
	// HasFormer is set while any response is as version 1 of the schema counted it.
	HasFormer bool
}

// Load returns all that is stored, with the responses summed by bucket.
func (u *Usage) Load() (UsageState, error) {
	var steps strings.Builder
	for _, step := range PriceSteps {
		fmt.Fprintf(&steps, "WHEN input > %[1]d THEN %[1]d ", step)
	}
	sums := `
		SELECT home, conversation, workspace, model, start, step,
			input, cached, cache_write, cache_write_hour, output, reasoning
		FROM sources JOIN (
			SELECT source, time / ?1 * ?1 AS start, CASE ` + steps.String() + ` ELSE 0 END AS step,
				sum(input) AS input, sum(cached) AS cached, sum(cache_write) AS cache_write,
				sum(cache_write_hour) AS cache_write_hour, sum(output) AS output, sum(reasoning) AS reasoning
			FROM responses GROUP BY source, start, step
		) ON id = source`
	var state UsageState
	err := errors.Join(
		u.db.Unsafe().Select(&state.Files, "SELECT * FROM logs"),
		u.db.Unsafe().Select(&state.Readings, "SELECT * FROM readings"),
		u.db.Select(&state.Sums, sums, Quarter),
		u.db.Get(&state.HasFormer, "SELECT EXISTS (SELECT 1 FROM responses WHERE former)"))
	return state, u.wrap(err)
}

// Import runs work in one transaction, and returns how that changed the buckets.
func (u *Usage) Import(work func(*Import) error) ([]Sum, error) {
	var im *Import
	err := u.Apply(func(tx *sqlx.Tx) (err error) {
		if u.sources == nil {
			u.sources, err = loadSources(tx)
		}
		if err != nil {
			return err
		}
		im = &Import{tx: tx, sources: u.sources}
		return work(im)
	})
	if err != nil {
		u.sources = nil // Some were never stored.
		return nil, err
	}
	return im.changes, nil
}
