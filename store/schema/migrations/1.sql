-- These tables are private; the views are the contract. Times are seconds since the epoch.
-- fact_* holds what git and GitHub said, and is only ever added to or migrated.
-- Row ids depend on the order of syncs, so nothing may be sorted or decided by them.

CREATE TABLE meta (
    key   TEXT PRIMARY KEY, -- settings: a digest of what the conclusions were drawn with
    value TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE fact_repos (
    id        INTEGER PRIMARY KEY,
    name      TEXT NOT NULL UNIQUE COLLATE NOCASE,
    url       TEXT NOT NULL,            -- as configured, without credentials
    web_url   TEXT,                     -- where its commits can be browsed; NULL for a local path
    position  INTEGER,                  -- order in the configuration; NULL once removed from it
    mainline  TEXT NOT NULL DEFAULT '', -- configured mainlines, one to a line
    monorepo  INTEGER,                  -- as configured; NULL leaves it to be discovered
    source    TEXT,                     -- the folder last read
    head      TEXT NOT NULL DEFAULT '', -- the branch that HEAD names
    mailmap   TEXT NOT NULL DEFAULT '', -- .mailmap at HEAD
    synced_at INTEGER,                  -- last good sync; NULL before the first
    error     TEXT                      -- why the last attempt failed
);

CREATE TABLE fact_refs (
    repo_id   INTEGER NOT NULL,
    ref       TEXT NOT NULL,    -- in full: a branch and a tag can share a short name
    commit_id INTEGER NOT NULL,
    tagged_at INTEGER,          -- of an annotated tag
    PRIMARY KEY (repo_id, ref)
) WITHOUT ROWID;

CREATE TABLE fact_ref_events (
    id      INTEGER PRIMARY KEY,
    repo_id INTEGER NOT NULL,
    ref     TEXT NOT NULL,
    event   TEXT NOT NULL,    -- appeared, moved, force-pushed, vanished
    old_sha TEXT,
    new_sha TEXT,
    seen_at INTEGER NOT NULL
);

CREATE TABLE fact_commits (
    id              INTEGER PRIMARY KEY, -- parents have lower ids than their children
    sha             TEXT NOT NULL,
    tree            BLOB NOT NULL,
    is_merge        INTEGER NOT NULL,
    author_name     TEXT NOT NULL,
    author_email    TEXT NOT NULL,
    authored_at     INTEGER,
    committer_name  TEXT NOT NULL,
    committer_email TEXT NOT NULL,
    committed_at    INTEGER,
    patch           INTEGER,             -- fingerprint; NULL for a merge or an empty commit
    subtree         TEXT,                -- the folder under which a merge shifts its second parent
    oversized       INTEGER NOT NULL,    -- too many files to diff: their counts are unknown
    subject         TEXT NOT NULL,
    message         TEXT NOT NULL
);

CREATE UNIQUE INDEX fact_commits_sha ON fact_commits (sha);

CREATE INDEX fact_commits_patch ON fact_commits (patch);

CREATE VIRTUAL TABLE message_search USING fts4 ( -- rocaudit: One row per commit, for full-text search.
    sha, -- The commit
    message, -- Its message. Search with: WHERE message MATCH 'memory leak'
    content="fact_commits", notindexed=sha, tokenize=unicode61, matchinfo=fts3
);

CREATE TABLE fact_parents (
    commit_id INTEGER NOT NULL,
    position  INTEGER NOT NULL, -- 0 is the first parent
    parent_id INTEGER NOT NULL,
    PRIMARY KEY (commit_id, position)
) WITHOUT ROWID;

CREATE INDEX fact_parents_parent ON fact_parents (parent_id);

CREATE TABLE fact_trailers (
    commit_id INTEGER NOT NULL,
    position  INTEGER NOT NULL,
    key       TEXT NOT NULL,    -- in lower case
    value     TEXT NOT NULL,
    PRIMARY KEY (commit_id, position)
) WITHOUT ROWID;

CREATE TABLE fact_paths (
    id   INTEGER PRIMARY KEY,
    path TEXT NOT NULL
);

CREATE UNIQUE INDEX fact_paths_path ON fact_paths (path);

-- One row per distinct pair of blobs: mirrors and cherry-picks share them.
CREATE TABLE fact_diffs (
    id       INTEGER PRIMARY KEY,
    old_blob BLOB,             -- NULL for a new file
    new_blob BLOB,             -- NULL for a deleted file
    role     INTEGER NOT NULL, -- what the path says of the file: 0 nothing, else a header or a build file
    kind     TEXT NOT NULL,    -- text, binary, submodule; missing or oversized leave the counts unknown
    added    INTEGER,
    deleted  INTEGER,
    patch    INTEGER NOT NULL  -- fingerprint of the changed lines; negated, it is that of the inverse
);

CREATE INDEX fact_diffs_missing ON fact_diffs (id) WHERE kind = 'missing';

-- Hunk fingerprints, in the encoding of ingest/parse/fingerprint.
CREATE TABLE fact_marks (
    diff_id INTEGER PRIMARY KEY,
    marks   BLOB NOT NULL
);

CREATE TABLE fact_symbols (
    diff_id INTEGER NOT NULL,
    kind    TEXT NOT NULL,    -- function, version
    name    TEXT NOT NULL,
    removed INTEGER NOT NULL,
    PRIMARY KEY (diff_id, kind, name, removed)
) WITHOUT ROWID;

CREATE TABLE fact_files (
    commit_id   INTEGER NOT NULL,
    path_id     INTEGER NOT NULL,
    old_path_id INTEGER,          -- of a rename
    diff_id     INTEGER NOT NULL,
    PRIMARY KEY (commit_id, path_id)
) WITHOUT ROWID;

CREATE INDEX fact_files_path ON fact_files (path_id);

-- Trees, and the line fingerprints of blobs, as far as content evidence has needed them.
CREATE TABLE fact_contents (
    oid     BLOB NOT NULL UNIQUE,
    content BLOB NOT NULL
);

CREATE TABLE fact_pulls (
    repo_id   INTEGER NOT NULL,
    number    INTEGER NOT NULL,
    title     TEXT NOT NULL,
    login     TEXT,
    labels    TEXT NOT NULL,    -- a JSON array
    merged_at INTEGER NOT NULL,
    merge_sha TEXT,
    PRIMARY KEY (repo_id, number)
) WITHOUT ROWID;

-- How far each list of closed pull requests, last updated first, has been read.
CREATE TABLE fact_pull_cursors (
    repo_id   INTEGER PRIMARY KEY,
    path      TEXT NOT NULL COLLATE NOCASE, -- owner/name
    etag      TEXT NOT NULL,                -- of the first page
    watermark INTEGER NOT NULL,             -- the last update seen
    gaps      TEXT NOT NULL                 -- a JSON array of the stretches below it that are still unread
);

CREATE TABLE fact_logins (
    email    TEXT PRIMARY KEY, -- in lower case
    login    TEXT,             -- NULL where GitHub knew none
    asked_at INTEGER NOT NULL
) WITHOUT ROWID;
