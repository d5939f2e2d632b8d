// Package store is the helper's SQLite database.
package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"syscall"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// SchemaVersion is the number of the last migration.
const SchemaVersion = 2

//go:embed migrations/*.sql usage-migrations/*.sql
var migrations embed.FS

var (
	errNewer   = errors.New("newer database")
	errDamaged = errors.New("damaged database")
)

// Error is any failure of the database. Its text is whole sentences, with the next step.
type Error struct {
	Path string
	Err  error
}

func (e *Error) Unwrap() error { return e.Err }

func (e *Error) Error() string {
	code := resultCode(e.Err)
	switch {
	case errors.Is(e.Err, errNewer):
		return fmt.Sprintf("The database %s was written by a newer version of Archipelago Terminal, "+
			"and was left as it is. Install that version again. Sessions keep running.", e.Path)
	case errors.Is(e.Err, errDamaged) || code == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB:
		return fmt.Sprintf("The database %s is corrupt, and was left as it is. "+
			"Restore it, or move it aside with its -wal file; running sessions are then found again.", e.Path)
	case code&0xff == codes.SQLITE_READONLY || errors.Is(e.Err, syscall.EROFS):
		return fmt.Sprintf("The disk that holds %s is read-only, so nothing was changed. "+
			"Repair or remount it, and then run `archy helper stop`. Sessions keep running.", e.Path)
	case outOfSpace(e.Err):
		return fmt.Sprintf("The disk that holds %s is full, so nothing was changed. "+
			"Free some space and try again. Sessions keep running.", e.Path)
	}
	return fmt.Sprintf("The database %s cannot be used: %v. "+
		"Check its disk and permissions. Sessions keep running.", e.Path, e.Err)
}

func resultCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code()
	}
	return 0
}

func outOfSpace(err error) bool {
	code := resultCode(err)
	return code == codes.SQLITE_FULL || code == codes.SQLITE_IOERR_SHMSIZE || errors.Is(err, syscall.ENOSPC)
}

// Store is safe for concurrent use. Its calls are short, and are not cancelled halfway.
type Store struct {
	db      *sqlx.DB
	path    string
	folder  string // Holds its migrations.
	version int    // The number of the last migration.
	tuning  string // The options of the connection that writes.
}

// Open opens or creates the database, and brings it up to date. It never writes to a corrupt or newer one.
func Open(path string) (*Store, error) {
	return openSchema(path, "migrations", SchemaVersion, "&_pragma=synchronous(FULL)")
}

func openSchema(path, folder string, version int, tuning string) (*Store, error) {
	s := &Store{path: path, folder: folder, version: version, tuning: tuning}
	if err := s.open(); err != nil {
		return nil, s.wrap(err)
	}
	return s, nil
}

func (s *Store) open() error {
	// SQLite gives the files beside it the same permissions.
	file, err := os.OpenFile(s.path, os.O_RDWR|os.O_CREATE, 0o600)
	if errors.Is(err, syscall.EROFS) {
		return s.openReadOnly()
	}
	if err != nil {
		return err
	}
	file.Close()

	// Read-only, because closing a writable connection would fold the log into the file.
	options := "_time_format=sqlite&_pragma=busy_timeout(5000)"
	version, err := s.inspect(s.connect(options + "&mode=ro"))
	if outOfSpace(err) {
		// This mode needs no index file, so running sessions stay within reach.
		options += "&_pragma=locking_mode(EXCLUSIVE)"
		version, err = s.inspect(s.connect(options))
	}
	if err != nil {
		return err
	}
	s.db = s.connect(options + s.tuning)
	_, err = s.db.Exec("PRAGMA journal_mode = WAL")
	if err == nil && version < s.version {
		err = s.migrate()
	}
	if err != nil {
		s.db.Close()
	}
	return err
}

// openReadOnly keeps running sessions within reach after a fault has made the disk read-only.
func (s *Store) openReadOnly() error {
	options := "_time_format=sqlite&mode=ro"
	// Without a log there is nothing to replay, and SQLite would fail to create one.
	if _, err := os.Stat(s.path + "-wal"); err != nil {
		options += "&immutable=1"
	}
	if _, err := s.inspect(s.connect(options)); err != nil {
		return err
	}
	s.db = s.connect(options)
	return nil
}

func (s *Store) connect(options string) *sqlx.DB {
	source := url.URL{Scheme: "file", Path: s.path, RawQuery: options}
	db := sqlx.MustOpen("sqlite", source.String())
	db.SetMaxOpenConns(1)
	return db
}

// inspect returns the schema version of a database that we can use, and closes it.
func (s *Store) inspect(db *sqlx.DB) (version int, err error) {
	defer db.Close()
	var (
		verdict      string
		oldestReader int
	)
	if err := db.Get(&oldestReader, "PRAGMA user_version"); err != nil {
		return 0, err
	}
	if oldestReader > s.version {
		return 0, errNewer
	}
	if err := db.Get(&verdict, "PRAGMA quick_check(1)"); err != nil {
		return 0, err
	}
	if verdict != "ok" {
		return 0, errDamaged
	}
	if oldestReader == 0 {
		return 0, nil
	}
	err = db.Get(&version, "SELECT max(version_id) FROM goose_db_version")
	return version, err
}

func (s *Store) migrate() error {
	files, err := fs.Sub(migrations, s.folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.db.DB, files)
	if err != nil {
		return err
	}
	_, err = provider.Up(context.Background())
	return err
}

// Close closes the database.
func (s *Store) Close() error { return s.wrap(s.db.Close()) }

func (s *Store) wrap(err error) error {
	if err == nil {
		return nil
	}
	return &Error{Path: s.path, Err: err}
}
