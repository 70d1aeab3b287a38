-- The releases, release branches and mainlines of each repository that pins.
CREATE TABLE derived_builder_refs (
    repo_id  INTEGER NOT NULL,
    kind     TEXT NOT NULL,    -- this and the rest are as in derived_tracked_refs
    name     TEXT NOT NULL,
    version  TEXT,
    sort_key TEXT,
    series   TEXT,
    stream   TEXT,
    is_side  INTEGER NOT NULL,
    sha      TEXT NOT NULL,
    dated_at INTEGER NOT NULL,
    PRIMARY KEY (repo_id, kind, name)
) WITHOUT ROWID;

-- The pins that the commits of mainlines and release branches set.
CREATE TABLE derived_pins (
    repo_id     INTEGER NOT NULL,
    sha         TEXT NOT NULL,
    path        TEXT NOT NULL,
    pinned_repo TEXT NOT NULL,
    pinned_sha  TEXT NOT NULL,
    pinned_at   INTEGER NOT NULL,
    PRIMARY KEY (repo_id, sha, path)
) WITHOUT ROWID;

-- A day with no row built the same commit as the day before.
CREATE TABLE derived_nightlies (
    repo_id  INTEGER NOT NULL,
    day      TEXT NOT NULL,    -- 2026-06-09
    name     TEXT NOT NULL,    -- 7.14.0a20260609
    built_at INTEGER NOT NULL, -- by the schedule
    sha      TEXT NOT NULL,
    PRIMARY KEY (repo_id, day)
) WITHOUT ROWID;

-- Each commit of a builder's mainline that moves a component's pin.
CREATE TABLE derived_bumps (
    component TEXT NOT NULL,
    repo_id   INTEGER NOT NULL, -- the builder
    step      INTEGER NOT NULL, -- counts from 0, the oldest first
    sha       TEXT NOT NULL,
    bumped_at INTEGER NOT NULL,
    nightly   TEXT,             -- the day of the first that has it
    is_read   INTEGER NOT NULL, -- 0 if no synced history has the pinned commit
    PRIMARY KEY (component, repo_id, step)
) WITHOUT ROWID;

CREATE TABLE derived_first_builds (
    component   TEXT NOT NULL,
    change      INTEGER NOT NULL,
    repo_id     INTEGER NOT NULL, -- the builder
    step        INTEGER NOT NULL, -- in derived_bumps
    rolled_back INTEGER NOT NULL, -- the newest pin lacks the change again
    PRIMARY KEY (component, change, repo_id)
) WITHOUT ROWID;

-- The commits that a command has asked to be tracked. Only that command's own copy of the database has rows.
CREATE TABLE meta_asked_commits (
    component TEXT NOT NULL,
    commit_id INTEGER NOT NULL,
    repo_id   INTEGER NOT NULL,
    PRIMARY KEY (component, commit_id)
) WITHOUT ROWID;

-- A digest of what a component's bumps and first builds follow from.
CREATE TABLE meta_bump_inputs (
    component TEXT PRIMARY KEY,
    digest    INTEGER NOT NULL
) WITHOUT ROWID;
