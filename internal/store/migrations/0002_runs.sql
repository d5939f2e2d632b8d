-- +goose Up

-- The truth about a run: its state is the replay of these.
CREATE TABLE run_events (
    run      TEXT NOT NULL,
    revision INTEGER NOT NULL,
    event    TEXT NOT NULL,
    PRIMARY KEY (run, revision)
);

-- +goose StatementBegin
CREATE TRIGGER run_events_never_change BEFORE UPDATE ON run_events BEGIN SELECT RAISE(ABORT, 'a ledger is append-only'); END;
CREATE TRIGGER run_events_never_go BEFORE DELETE ON run_events BEGIN SELECT RAISE(ABORT, 'a ledger is append-only'); END;
-- +goose StatementEnd

-- Written with each event, so that a list replays nothing.
CREATE TABLE runs (
    id      TEXT PRIMARY KEY,
    open    INTEGER NOT NULL,
    changed INTEGER NOT NULL,
    summary TEXT NOT NULL
);

CREATE INDEX runs_by_recency ON runs (open, changed);
