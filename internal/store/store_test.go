package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(path)
	check(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// fresh opens a database whose path would mean something else in a URL.
func fresh(t *testing.T) *Store { return open(t, filepath.Join(t.TempDir(), "a b?c#d%20.db")) }

func TestARecordSurvivesALaterSchemaThatOnlyAdds(t *testing.T) {
	s := fresh(t)
	at := time.Date(2026, 1, 2, 3, 4, 5, 6e6, time.UTC)
	want := Session{
		ID:        "a",
		Name:      "'; 🏝️",
		State:     Ended,
		Pinned:    true,
		TmuxStart: 1 << 40,
		ExitCode:  new(0),
		CreatedAt: at,
		EndedAt:   &at,
	}
	check(t, s.Apply(Put(Session{ID: "a", CreatedAt: at}),
		statement("ALTER TABLE sessions ADD COLUMN later TEXT"), statement("UPDATE sessions SET later = 'kept'"),
		statement("INSERT INTO goose_db_version (version_id, is_applied) VALUES (?, 1)", SchemaVersion+1)))
	check(t, s.Close())

	s = open(t, s.path)
	check(t, s.Apply(Put(want)))
	got, err := s.Sessions()
	check(t, err)
	later, err := s.text("SELECT later FROM sessions")
	check(t, err)
	if diff := cmp.Diff([]Session{want}, got); diff != "" || later != "kept" {
		t.Errorf("the later column is %q; records (-want +got):\n%s", later, diff)
	}
}

func TestApplyIsAllOrNothing(t *testing.T) {
	s := fresh(t)
	check(t, s.Apply(PutRequest(Create, "r", "first")))
	if s.Apply(Put(Session{ID: "second"}), PutRequest(Create, "r", "second")) == nil {
		t.Error("a request was applied twice")
	}
	if sessions, err := s.Sessions(); err != nil || len(sessions) != 0 {
		t.Errorf("got %v, %v; want no records", sessions, err)
	}
}

func TestTheAuditTrailKeepsTheNewestEntries(t *testing.T) {
	s := fresh(t)
	var changes []Change
	for n := range maxAuditEntries + 5 {
		changes = append(changes, Log(Entry{Action: strconv.Itoa(n)}))
	}
	check(t, s.Apply(changes...))
	entries, err := s.Audit(2 * maxAuditEntries)
	check(t, err)
	if len(entries) != maxAuditEntries || entries[0].Action != "5" {
		t.Errorf("kept %d entries, from %s", len(entries), entries[0].Action)
	}
}

func TestOnlyTheNewestRequestsAreRemembered(t *testing.T) {
	s := fresh(t)
	var changes []Change
	for n := range maxRequests + 5 {
		changes = append(changes, PutRequest(Create, strconv.Itoa(n), "session"), PutRequest(Create, "", "session"))
	}
	check(t, s.Apply(changes...))
	for id, want := range map[int]string{0: "", 4: "", 5: "session", maxRequests + 4: "session"} {
		if got, err := s.Request(Create, strconv.Itoa(id)); err != nil || got != want {
			t.Errorf("request %d is for %q (%v), want %q", id, got, err, want)
		}
	}
}

func TestANewerDatabaseIsUntouchedEvenAfterACrash(t *testing.T) {
	s := fresh(t)
	check(t, s.Apply(statement("PRAGMA user_version = 999")))
	// A copy of an open database is what a killed helper leaves: the change is only in the log.
	crashed, before := filepath.Join(t.TempDir(), "archy.db"), map[string][]byte{}
	for _, suffix := range []string{"", "-wal"} {
		data, err := os.ReadFile(s.path + suffix)
		check(t, errors.Join(err, os.WriteFile(crashed+suffix, data, 0o600)))
		before[crashed+suffix] = data
	}
	if _, err := Open(crashed); !errors.Is(err, errNewer) {
		t.Errorf("got %v, want a refusal", err)
	}
	for path, want := range before {
		if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("%s was changed", filepath.Base(path))
		}
	}
}
