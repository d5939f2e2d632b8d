-- +goose Up

PRAGMA user_version = 1;

CREATE TABLE sources (
    id           INTEGER PRIMARY KEY,
    home         TEXT NOT NULL,
    conversation TEXT NOT NULL,
    workspace    TEXT NOT NULL,
    model        TEXT NOT NULL,
    UNIQUE (home, conversation, workspace, model)
);

-- Outlives its log. The key is a hash of the response's identity, so no copy counts twice.
CREATE TABLE responses (
    key         INTEGER PRIMARY KEY,
    time        INTEGER NOT NULL,
    source      INTEGER NOT NULL,
    input       INTEGER NOT NULL,
    cached      INTEGER NOT NULL,
    cache_write INTEGER NOT NULL,
    output      INTEGER NOT NULL,
    reasoning   INTEGER NOT NULL
);

CREATE TABLE logs (
    path       TEXT PRIMARY KEY,
    home       TEXT NOT NULL,
    size       INTEGER NOT NULL,
    modified   INTEGER NOT NULL,
    read_to    INTEGER NOT NULL,
    seal       INTEGER NOT NULL,
    unreadable INTEGER NOT NULL,
    context    TEXT NOT NULL
);

-- A wall is the row with the family "wall".
CREATE TABLE readings (
    home        TEXT NOT NULL,
    family      TEXT NOT NULL,
    minutes     INTEGER NOT NULL,
    percent     REAL NOT NULL,
    resets_at   INTEGER NOT NULL,
    observed_at INTEGER NOT NULL,
    PRIMARY KEY (home, family, minutes)
);
