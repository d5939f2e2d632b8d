//go:build soak

package soak

import (
	"crypto/rand"
	"database/sql"
	"os"
	"path/filepath"
	"testing"
	"time"

	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/test/testrig"
)

// database is measured by how much it has grown. The runs' ledgers are set apart, since they are kept for good.
type database struct {
	gauges
	t           *testing.T
	file        string
	bytes, rows float64 // At the start.
}

// newAgedDatabase overfills the audit trail and the request ids, which half an hour would not bring to their limits.
func newAgedDatabase(t *testing.T, home *testrig.Home) *database {
	d := &database{gauges: gauges{}, t: t, file: paths.Resolve(home.ArchyHome).Database()}
	must(t, os.MkdirAll(filepath.Dir(d.file), 0o700))
	db, err := store.Open(d.file)
	must(t, err)
	var past []store.Change
	for range 11_000 {
		session := rand.Text()[:8]
		entry := store.Entry{
			Time: time.Now(), Account: "owner", Program: "archy-terminal", Action: "create", Session: session,
		}
		past = append(past, store.Log(entry), store.PutRequest(store.Create, rand.Text(), session))
	}
	must(t, db.Apply(past...))
	must(t, db.Close())
	d.bytes, d.rows, _ = d.size()
	return d
}

func (d *database) size() (bytes, rows, ledgers float64) {
	db, err := sql.Open("sqlite", "file:"+d.file+"?mode=ro&_pragma=busy_timeout(5000)")
	must(d.t, err)
	defer db.Close()
	const sizes = `SELECT sum(pgsize * (name NOT LIKE '%run%')), sum(pgsize * (name LIKE '%run%')),
		sum(ncell * (pagetype = 'leaf' AND name NOT LIKE '%run%' AND name NOT LIKE 'sqlite%')) FROM dbstat`
	must(d.t, db.QueryRow(sizes).Scan(&bytes, &ledgers, &rows))
	return bytes, rows, ledgers
}

func (d *database) read(runs int) {
	bytes, rows, ledgers := d.size()
	log, err := os.Stat(d.file + "-wal")
	must(d.t, err)
	d.add("growth, kB", (bytes-d.bytes)/1e3)
	d.add("growth, rows", rows-d.rows)
	d.add("log, MB", float64(log.Size())/1e6)
	d.add("ledgers, kB a run", ledgers/1e3/float64(runs))
}
