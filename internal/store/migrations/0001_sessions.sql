-- +goose Up

-- The oldest schema whose code can use this database. Migrations that only add leave it alone.
PRAGMA user_version = 1;

CREATE TABLE sessions (
    id               TEXT PRIMARY KEY,
    schema_version   INTEGER NOT NULL,
    owner            TEXT NOT NULL,
    node             TEXT NOT NULL,
    boot_id          TEXT NOT NULL,
    kind             TEXT NOT NULL,
    name             TEXT NOT NULL,
    workspace        TEXT NOT NULL,
    layout           TEXT NOT NULL,
    pinned           INTEGER NOT NULL,
    state            TEXT NOT NULL,
    pending          TEXT NOT NULL,
    scope_dir        TEXT NOT NULL,
    scope_unit       TEXT NOT NULL,
    scope_pid        INTEGER NOT NULL,
    scope_start      INTEGER NOT NULL,
    tmux_pid         INTEGER NOT NULL,
    tmux_start       INTEGER NOT NULL,
    exit_code        INTEGER,
    created_at       TIMESTAMP NOT NULL,
    last_attached_at TIMESTAMP,
    ended_at         TIMESTAMP
);

-- Outlives the session, so that a late repeat of a request runs nothing.
CREATE TABLE requests (
    action  TEXT NOT NULL,
    id      TEXT NOT NULL,
    session TEXT NOT NULL,
    PRIMARY KEY (action, id)
);

CREATE TABLE audit (
    id      INTEGER PRIMARY KEY,
    time    TIMESTAMP NOT NULL,
    account TEXT NOT NULL,
    program TEXT NOT NULL,
    action  TEXT NOT NULL,
    session TEXT NOT NULL
);

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
