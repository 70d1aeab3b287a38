-- +goose Up

-- These tables are private; the views are the contract. Times are seconds since the epoch.
-- fact_* holds what git and GitHub said, and is only ever added to or migrated.
-- derived_* holds conclusions, which follow from facts and configuration and are rebuilt whole.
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

CREATE TABLE derived_refs (
    repo_id INTEGER NOT NULL,
    ref     TEXT NOT NULL,
    kind    TEXT NOT NULL,    -- mainline, release-branch, branch, release, tag
    PRIMARY KEY (repo_id, ref)
) WITHOUT ROWID;

-- The release tags that an earlier sync saw and that are gone.
CREATE TABLE derived_vanished_releases (
    repo_id INTEGER NOT NULL,
    ref     TEXT NOT NULL,
    PRIMARY KEY (repo_id, ref)
) WITHOUT ROWID;

-- "change" is always a change's number: the id of its original commit. "gerrit_id" is a Change-Id.
CREATE TABLE derived_commits (
    commit_id  INTEGER PRIMARY KEY,
    reachable  INTEGER NOT NULL,
    change     INTEGER,          -- NULL for a merge, and for an unreachable commit that is no copy of a change
    rule       TEXT,             -- the rule that joined this copy; NULL for the original
    gerrit_id  TEXT,
    is_mirror  INTEGER NOT NULL,
    person_key TEXT
);
CREATE INDEX derived_commits_change ON derived_commits (change);
CREATE INDEX derived_commits_person ON derived_commits (person_key);
CREATE INDEX derived_commits_gerrit_id ON derived_commits (gerrit_id) WHERE gerrit_id IS NOT NULL;

CREATE TABLE derived_repo_commits (
    commit_id  INTEGER NOT NULL,
    repo_id    INTEGER NOT NULL,
    branch_set INTEGER NOT NULL,
    PRIMARY KEY (commit_id, repo_id)
) WITHOUT ROWID;

-- Every mainline and release branch that holds a commit; failing those, one other branch or tag that does.
CREATE TABLE derived_branch_sets (
    id   INTEGER NOT NULL,
    ref  TEXT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (id, ref)
) WITHOUT ROWID;

CREATE TABLE derived_components (
    name       TEXT PRIMARY KEY,
    position   INTEGER,          -- order in the configuration; NULL for a monorepo's other projects
    repo_id    INTEGER,          -- the repository of the same name
    is_monorepo INTEGER NOT NULL -- stands for a monorepo's own files
) WITHOUT ROWID;

-- A non-merge commit in a repository, once for each component that it belongs to there.
CREATE TABLE derived_placements (
    commit_id INTEGER NOT NULL,
    repo_id   INTEGER NOT NULL,
    component TEXT NOT NULL,
    folder    TEXT NOT NULL,    -- what its paths have before the component's own: '' or 'projects/x/'
    landed_at INTEGER,          -- NULL if on no mainline of that repository
    PRIMARY KEY (commit_id, repo_id, component)
) WITHOUT ROWID;

CREATE TABLE derived_changes (
    change       INTEGER PRIMARY KEY,
    key          TEXT NOT NULL,
    gerrit_id    TEXT,
    title        TEXT NOT NULL,    -- without tickets and (#N)
    category     TEXT NOT NULL,
    hidden       INTEGER NOT NULL, -- by the configuration
    is_drop      INTEGER NOT NULL, -- a squashed drop: it stands for the changes that it holds
    person_key   TEXT NOT NULL,
    authored_at  INTEGER,
    committed_at INTEGER,
    files        INTEGER NOT NULL,
    added        INTEGER,          -- NULL if the count of any file is unknown
    deleted      INTEGER,
    copies       INTEGER NOT NULL
);
CREATE UNIQUE INDEX derived_changes_key ON derived_changes (key);
CREATE INDEX derived_changes_gerrit_id ON derived_changes (gerrit_id) WHERE gerrit_id IS NOT NULL;
CREATE INDEX derived_changes_person ON derived_changes (person_key);

CREATE TABLE derived_change_components (
    change        INTEGER NOT NULL,
    component     TEXT NOT NULL,
    commit_id     INTEGER NOT NULL, -- the copy that landed first, else the earliest one here
    repo_id       INTEGER NOT NULL, -- where that copy stands
    folder        TEXT NOT NULL,    -- as in derived_placements
    landed_at     INTEGER,
    undone        INTEGER NOT NULL, -- reverted on the mainline and not landed again
    status        TEXT NOT NULL,    -- shipped, reverted, unreleased, unknown
    first_release TEXT,
    evidence      TEXT,             -- for first_release
    added         INTEGER,          -- by that copy, within the component
    deleted       INTEGER,
    PRIMARY KEY (change, component)
) WITHOUT ROWID;
CREATE INDEX derived_change_components_landed ON derived_change_components (landed_at);

CREATE TABLE derived_links (
    commit_id INTEGER NOT NULL,
    other_id  INTEGER NOT NULL,
    rule      TEXT NOT NULL,    -- mirror, change-id, cherry-pick, patch, config
    detail    TEXT NOT NULL,    -- what agreed
    PRIMARY KEY (commit_id, other_id, rule)
) WITHOUT ROWID;
CREATE INDEX derived_links_other ON derived_links (other_id);

-- A mirror marker that names a commit which no repository has.
CREATE TABLE derived_absent_origins (
    commit_id INTEGER PRIMARY KEY,
    repo      TEXT NOT NULL, -- as the marker spells it
    sha       TEXT NOT NULL
);

CREATE TABLE derived_squashes (
    change    INTEGER NOT NULL, -- the squash
    contained INTEGER NOT NULL,
    PRIMARY KEY (change, contained)
) WITHOUT ROWID;

CREATE TABLE derived_reverts (
    change   INTEGER NOT NULL,
    reverted INTEGER NOT NULL,
    rule     TEXT NOT NULL,    -- sha, change-id, title, inverse-patch
    PRIMARY KEY (change, reverted)
) WITHOUT ROWID;
CREATE INDEX derived_reverts_reverted ON derived_reverts (reverted);

CREATE TABLE derived_relands (
    change   INTEGER NOT NULL,
    original INTEGER NOT NULL,
    PRIMARY KEY (change, original)
) WITHOUT ROWID;

CREATE TABLE derived_tickets (
    change INTEGER NOT NULL,
    ticket TEXT NOT NULL,    -- in upper case: SWDEV-1
    PRIMARY KEY (change, ticket)
) WITHOUT ROWID;
CREATE INDEX derived_tickets_ticket ON derived_tickets (ticket);

CREATE TABLE derived_people (
    person_key TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    email      TEXT,
    login      TEXT,
    org        TEXT,
    is_bot     INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE derived_identities (
    name       TEXT NOT NULL,
    email      TEXT NOT NULL,    -- empty for a Perforce user
    person_key TEXT NOT NULL,
    login      TEXT,
    rule       TEXT,             -- mailmap, address, login, name, handle
    joined_to  TEXT,             -- the identity that the rule matched it with
    commits    INTEGER NOT NULL, -- reachable ones that name it, in any role
    PRIMARY KEY (name, email)
) WITHOUT ROWID;

-- The identities that stand for nobody, such as "Your Name" or root@localhost, and that no mailmap mends.
CREATE TABLE derived_placeholders (
    name  TEXT NOT NULL,
    email TEXT NOT NULL,
    PRIMARY KEY (name, email)
) WITHOUT ROWID;

-- Two people who may be one.
CREATE TABLE derived_suggestions (
    person_key TEXT NOT NULL,
    other_key  TEXT NOT NULL,
    reason     TEXT NOT NULL,
    PRIMARY KEY (person_key, other_key)
) WITHOUT ROWID;

-- Changes to a whole tree, which decide no ranking.
CREATE TABLE derived_imports (
    change INTEGER PRIMARY KEY
);

CREATE TABLE derived_credits (
    change     INTEGER NOT NULL,
    role       TEXT NOT NULL,    -- author, co-author, reviewer
    person_key TEXT NOT NULL,
    org        TEXT,
    PRIMARY KEY (change, role, person_key)
) WITHOUT ROWID;
CREATE INDEX derived_credits_person ON derived_credits (person_key);

-- Only what GitHub confirmed.
CREATE TABLE derived_pulls (
    repo_id INTEGER NOT NULL,
    number  INTEGER NOT NULL,
    change  INTEGER NOT NULL,
    PRIMARY KEY (repo_id, number, change)
) WITHOUT ROWID;
CREATE INDEX derived_pulls_change ON derived_pulls (change);

-- What can hold a component's changes. Ranks run through its releases by version,
-- then its release branches by version, then its mainlines with the newest last.
CREATE TABLE derived_targets (
    component TEXT NOT NULL,
    rank      INTEGER NOT NULL,
    kind      TEXT NOT NULL,    -- release, release-branch, mainline
    name      TEXT NOT NULL,    -- short: rocm-6.2.0
    version   TEXT,             -- 6.2.0
    sort_key  TEXT,             -- the version in a form that sorts as text, across components
    repo_id   INTEGER NOT NULL,
    commit_id INTEGER NOT NULL,
    dated_at  INTEGER,          -- of an annotated tag, else of the commit
    base_id   INTEGER,          -- for a squashed drop, the mainline commit nearest to it
    PRIMARY KEY (component, rank)
) WITHOUT ROWID;

-- A run of consecutive targets that hold a change in the same way, so that size does not grow with the tags.
CREATE TABLE derived_holdings (
    change     INTEGER NOT NULL,
    component  TEXT NOT NULL,
    first_rank INTEGER NOT NULL,
    last_rank  INTEGER NOT NULL,
    evidence   TEXT NOT NULL,    -- ancestor, copy, squash, content
    reverted   INTEGER NOT NULL, -- held, but not in effect
    PRIMARY KEY (change, component, first_rank)
) WITHOUT ROWID;

-- A change that a target lacks and does not miss: its files have the same lines from elsewhere, or nothing that the change would mend.
CREATE TABLE derived_moot_gaps (
    component TEXT NOT NULL,
    change    INTEGER NOT NULL,
    rank      INTEGER NOT NULL,
    PRIMARY KEY (component, change, rank)
) WITHOUT ROWID;

-- A change to code that another component carries a copy of, whose mainline still has that code as it was before.
CREATE TABLE derived_sibling_gaps (
    change    INTEGER NOT NULL,
    component TEXT NOT NULL,    -- the one that lacks the change
    source    TEXT NOT NULL,    -- the one that has it
    path      TEXT NOT NULL,    -- in the one that lacks it
    PRIMARY KEY (change, component, source, path)
) WITHOUT ROWID;

CREATE TABLE derived_warnings (
    warning TEXT PRIMARY KEY
) WITHOUT ROWID;
