-- A merge and all that it adds to its first parent, as runs of consecutive commit ids.
CREATE TABLE fact_merges (
    merge_id INTEGER NOT NULL,
    first_id INTEGER NOT NULL,
    last_id  INTEGER NOT NULL,
    PRIMARY KEY (merge_id, first_id)
) WITHOUT ROWID;

-- The component whose code a retired repository held, as configured; NULL for any other repository.
ALTER TABLE fact_repos ADD COLUMN part_of TEXT;

-- .github/repos-config.json on the mainline, in which a monorepo lists its projects, or the object lacking for it.
ALTER TABLE fact_repos ADD COLUMN projects TEXT NOT NULL DEFAULT '';

ALTER TABLE fact_repos ADD COLUMN projects_lacks BLOB;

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
    answer   BLOB NOT NULL         -- in the encoding of ingest/facts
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

-- The version numbers that a diff changes.
CREATE TABLE fact_bumps (
    diff_id     INTEGER NOT NULL,
    name        TEXT NOT NULL,
    old_version TEXT NOT NULL,
    new_version TEXT NOT NULL,
    PRIMARY KEY (diff_id, name)
) WITHOUT ROWID;

-- Format 1 kept each as two symbols, NAME=old and NAME=new, beside the functions that a diff added and removed.
INSERT INTO fact_bumps
SELECT diff_id, substr(name, 1, instr(name, '=') - 1),
    max(iif(removed, substr(name, instr(name, '=') + 1), '')), max(iif(removed, '', substr(name, instr(name, '=') + 1)))
FROM fact_symbols WHERE kind = 'version' GROUP BY 1, 2;

DROP TABLE fact_symbols;

-- The kinds, names, files and standings of declarations.
CREATE TABLE fact_api_words (
    id   INTEGER PRIMARY KEY,
    word TEXT NOT NULL
);

-- One form of one name. The view fact_declarations spells its words out. Equal forms are mostly stored once.
CREATE TABLE fact_api_forms (
    id        INTEGER PRIMARY KEY,
    kind      INTEGER NOT NULL, -- function, enumerator, type, macro, export, soname, requirement, licence, header
    name      INTEGER NOT NULL,
    file      INTEGER NOT NULL, -- within the component
    standing  INTEGER NOT NULL, -- declared: exact, written, named, conditional; not so: aliased, exported, unknown
    text      TEXT NOT NULL,    -- a signature, a value or a layout; for a header, why it was not compiled
    binary    TEXT NOT NULL,    -- this and source are in the encoding of ingest/rules/api
    source    TEXT NOT NULL,
    uses      TEXT NOT NULL,    -- the names that it is written with, with spaces between
    spelled   TEXT NOT NULL,    -- the name under which changes edit it, if that is another
    generated INTEGER NOT NULL
);

-- What was read from a tree, from a set of headers, or from two versions of a file.
CREATE TABLE fact_api_readings (
    inputs  INTEGER PRIMARY KEY, -- a hash of them
    forms   BLOB NOT NULL,       -- their ids, in the encoding of ingest/facts
    same_as INTEGER              -- the inputs of another reading, if that has the forms
);

-- The defaults of flags and options that a diff's lines set.
CREATE TABLE fact_defaults (
    diff_id   INTEGER NOT NULL,
    name      TEXT NOT NULL,
    old_value TEXT,             -- NULL for a new flag
    new_value TEXT,             -- NULL for one that is gone
    PRIMARY KEY (diff_id, name)
) WITHOUT ROWID;

-- The diffs that format 1 stored. A sync searches them for defaults, and takes them off this list.
CREATE TABLE fact_diffs_without_defaults (
    diff_id INTEGER PRIMARY KEY
);

INSERT INTO fact_diffs_without_defaults
SELECT id FROM fact_diffs WHERE kind = 'text' AND added + deleted BETWEEN 1 AND 2000; -- defaults.MaxLines

-- A version of a changelog.
CREATE TABLE fact_changelogs (
    oid     BLOB NOT NULL UNIQUE,
    entries BLOB NOT NULL         -- from the top, at eight bytes each, low byte first
);

-- Its texts are plain, but for backticks around code.
CREATE TABLE fact_changelog_entries (
    entry   INTEGER PRIMARY KEY, -- a hash of the other columns, and so the same in every database
    release TEXT NOT NULL,       -- the heading of its part
    heading TEXT NOT NULL,       -- the heading below that
    text    TEXT NOT NULL,
    more    TEXT NOT NULL,       -- what follows a headline in its paragraph
    items   TEXT NOT NULL        -- of the list inside it, one to a line
);

-- How many syncs in a row failed to ask about the address. While it is not 0, a NULL login is no answer.
ALTER TABLE fact_logins ADD COLUMN failures INTEGER NOT NULL DEFAULT 0;

-- For following a file back through its moves.
CREATE INDEX fact_files_moved ON fact_files (old_path_id) WHERE old_path_id IS NOT NULL;

-- Whether this version needs facts of the repository that its last sync did not read. The next sync reads it
-- as if a ref had moved.
ALTER TABLE fact_repos ADD COLUMN outdated INTEGER NOT NULL DEFAULT 0;

UPDATE fact_repos SET outdated = 1;

-- The tree or the blob for want of which the repository's .mailmap could not be read.
ALTER TABLE fact_repos ADD COLUMN mailmap_lacks BLOB;

-- How content is encoded: see ingest/facts/contents.go.
ALTER TABLE fact_contents ADD COLUMN form INTEGER NOT NULL DEFAULT 0;

-- A mark by which to find a blob that another can be stored as an edit of.
ALTER TABLE fact_contents ADD COLUMN likeness INTEGER;

CREATE INDEX fact_contents_likeness ON fact_contents (likeness) WHERE likeness IS NOT NULL;

-- The trees and blobs that the conclusions needed and that no repository at hand had. Once one of them can be
-- read, a sync draws the conclusions again.
CREATE TABLE fact_missing (
    oid BLOB PRIMARY KEY
) WITHOUT ROWID;

-- The marks of some diffs, once each, at four bytes a mark.
CREATE TABLE fact_mark_pools (
    id    INTEGER PRIMARY KEY,
    marks BLOB NOT NULL
);

-- With a pool, a diff's marks are places in it: see fingerprint/pool.go. Without, they take four bytes each.
ALTER TABLE fact_marks ADD COLUMN pool_id INTEGER;
