CREATE TABLE derived_warnings (
    warning TEXT PRIMARY KEY
) WITHOUT ROWID;

-- A digest of all that a component's conclusions were derived from. While it stays the same, so do they.
CREATE TABLE meta_inputs (
    component TEXT PRIMARY KEY,
    digest    INTEGER NOT NULL
) WITHOUT ROWID;

-- What the last sync concluded of each commit, to tell which are dirty: see ingest/derive/dirty.go.
CREATE TABLE meta_commit_states (
    states BLOB NOT NULL
);
