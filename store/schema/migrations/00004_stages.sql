-- +goose Up

-- .github/repos-config.json on the mainline, in which a monorepo lists its projects, or the object lacking for it.
ALTER TABLE fact_repos ADD COLUMN projects TEXT NOT NULL DEFAULT '';
ALTER TABLE fact_repos ADD COLUMN projects_lacks BLOB;

-- landed, release-only, squashed or in-progress.
ALTER TABLE derived_change_components ADD COLUMN stage TEXT NOT NULL DEFAULT 'landed';

-- Whether the configuration wants the heads of pull requests, and a digest of those that were last read.
ALTER TABLE fact_repos ADD COLUMN pull_heads INTEGER NOT NULL DEFAULT 1;
ALTER TABLE fact_repos ADD COLUMN pull_heads_digest INTEGER NOT NULL DEFAULT 0;

-- refs/pull/N/head. The author and the subject are those of the last commit that is no merge.
CREATE TABLE fact_pull_heads (
    repo_id      INTEGER NOT NULL,
    number       INTEGER NOT NULL,
    sha          BLOB NOT NULL,
    tree         BLOB NOT NULL,
    author_name  TEXT NOT NULL,
    author_email TEXT NOT NULL,
    authored_at  INTEGER,
    subject      TEXT NOT NULL,
    PRIMARY KEY (repo_id, number)
) WITHOUT ROWID;

-- The commits between the heads and those in fact_commits. They are no history, so only their parents are kept.
CREATE TABLE fact_pull_commits (
    repo_id INTEGER NOT NULL,
    sha     BLOB NOT NULL,
    parents BLOB NOT NULL,    -- 20 bytes each
    PRIMARY KEY (repo_id, sha)
) WITHOUT ROWID;

-- The differences of two trees or two blobs, as far as the heads have needed them.
CREATE TABLE fact_comparisons (
    question BLOB NOT NULL UNIQUE, -- both ids and, for trees, the most files that were asked for
    answer   BLOB NOT NULL         -- in the encoding of ingest/internal/facts
);

-- The commit that a pull request became, where its head had to tell.
CREATE TABLE derived_pull_landings (
    repo_id   INTEGER NOT NULL,
    number    INTEGER NOT NULL,
    commit_id INTEGER NOT NULL,
    evidence  TEXT NOT NULL,    -- github, lines, patch, title
    credited  INTEGER NOT NULL, -- whether its author counts as a co-author
    PRIMARY KEY (repo_id, number)
) WITHOUT ROWID;
CREATE INDEX derived_pull_landings_commit ON derived_pull_landings (commit_id);

-- The commits of a repository's branches that a squash took in without naming them.
CREATE TABLE derived_pull_squashes (
    repo_id   INTEGER NOT NULL,
    squash_id INTEGER NOT NULL,
    commit_id INTEGER NOT NULL,
    PRIMARY KEY (repo_id, squash_id, commit_id)
) WITHOUT ROWID;

-- A digest of all that a repository's rows in those two tables were drawn from.
CREATE TABLE meta_pull_inputs (
    repo_id INTEGER PRIMARY KEY,
    digest  INTEGER NOT NULL
);

-- The project that a fork follows: its address as configured, its default branch, and how the last sync fared.
ALTER TABLE fact_repos ADD COLUMN upstream TEXT NOT NULL DEFAULT '';
ALTER TABLE fact_repos ADD COLUMN upstream_head TEXT NOT NULL DEFAULT '';
ALTER TABLE fact_repos ADD COLUMN upstream_synced_at INTEGER;
ALTER TABLE fact_repos ADD COLUMN upstream_error TEXT;

CREATE TABLE fact_upstream_refs (
    repo_id   INTEGER NOT NULL, -- the fork
    ref       TEXT NOT NULL,
    commit_id INTEGER NOT NULL,
    PRIMARY KEY (repo_id, ref)
) WITHOUT ROWID;

-- An upstream's commit is stored without its files.
ALTER TABLE fact_commits ADD COLUMN undiffed INTEGER NOT NULL DEFAULT 0;

-- The upstream's commit that a commit is, or is a mirror of; NULL for a fork's own.
ALTER TABLE derived_commits ADD COLUMN upstream_id INTEGER;

-- An upstream's commit, as one fork has it or lacks it.
CREATE TABLE derived_upstream_commits (
    commit_id  INTEGER NOT NULL,
    component  TEXT NOT NULL,
    is_merge   INTEGER NOT NULL,
    landed_at  INTEGER,          -- when it reached one of the fork's mainlines; NULL if it has not
    merged_set INTEGER NOT NULL, -- the tracked refs that have it in their history, in derived_upstream_sets
    effect_set INTEGER NOT NULL, -- those in which it is in effect, given the fork's picks and reverts
    PRIMARY KEY (commit_id, component)
) WITHOUT ROWID;
CREATE INDEX derived_upstream_commits_landed ON derived_upstream_commits (component, landed_at) WHERE NOT is_merge;

-- A set of a fork's tracked refs. Few sets serve any number of commits.
CREATE TABLE derived_upstream_sets (
    component     TEXT NOT NULL,
    ref_set       INTEGER NOT NULL,
    commits       INTEGER NOT NULL, -- how many have it as their merged_set, merges aside
    first_release TEXT,
    or_earlier    INTEGER NOT NULL,
    PRIMARY KEY (component, ref_set)
) WITHOUT ROWID;

CREATE TABLE derived_upstream_set_refs (
    component TEXT NOT NULL,
    ref_set   INTEGER NOT NULL,
    position  INTEGER NOT NULL,
    is_first  INTEGER NOT NULL, -- the set's first release in its stream
    PRIMARY KEY (component, ref_set, position)
) WITHOUT ROWID;

-- A fork's own change that repeats or undoes a commit of its upstream.
CREATE TABLE derived_upstream_links (
    commit_id INTEGER NOT NULL,
    component TEXT NOT NULL,
    change    INTEGER NOT NULL,
    kind      TEXT NOT NULL,    -- pick, revert
    PRIMARY KEY (commit_id, component, change, kind)
) WITHOUT ROWID;

-- A commit on the upstream's default branch that the fork's mainlines have neither merged nor picked.
CREATE TABLE derived_upstream_gaps (
    commit_id INTEGER NOT NULL,
    component TEXT NOT NULL,
    is_fix    INTEGER NOT NULL,
    mends_id  INTEGER,          -- the commit of the fork that its "Fixes:" line names
    PRIMARY KEY (commit_id, component)
) WITHOUT ROWID;
