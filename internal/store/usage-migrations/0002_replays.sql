-- +goose Up

-- Version 1 inserts responses by position, so it cannot write to the wider table.
PRAGMA user_version = 2;

-- The part of cache_write that is kept for an hour.
ALTER TABLE responses ADD COLUMN cache_write_hour INTEGER NOT NULL DEFAULT 0;

-- A row that version 1 counted. It is replaced when its line is read again, and stays if its log is gone.
ALTER TABLE responses ADD COLUMN former INTEGER NOT NULL DEFAULT 1;

-- No file has this size, so every log that still exists is read again from its start.
UPDATE logs SET size = -1, read_to = 0;

-- The marks of a Codex thread's responses, 8 bytes each, by which their copies are recognised.
CREATE TABLE marks (
    thread TEXT PRIMARY KEY,
    marks  BLOB NOT NULL
);

-- A response that is counted, but may turn out to be a copy when an ancestor's log is read.
CREATE TABLE suspects (
    thread TEXT NOT NULL,
    key    INTEGER NOT NULL,
    mark   INTEGER NOT NULL,
    stamp  INTEGER NOT NULL, -- The time on its line.
    PRIMARY KEY (thread, key)
) WITHOUT ROWID;
