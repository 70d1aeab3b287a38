-- +goose Up

-- Whether this version needs facts of the repository that its last sync did not read. The next sync reads it
-- as if a ref had moved.
ALTER TABLE fact_repos ADD COLUMN outdated INTEGER NOT NULL DEFAULT 0;
UPDATE fact_repos SET outdated = 1;

-- Without this digest the conclusions count as stale, and are drawn again.
DELETE FROM meta WHERE key = 'settings';

-- The tree or the blob for want of which the repository's .mailmap could not be read.
ALTER TABLE fact_repos ADD COLUMN mailmap_lacks BLOB;

-- How content is encoded: see ingest/internal/facts/contents.go.
ALTER TABLE fact_contents ADD COLUMN form INTEGER NOT NULL DEFAULT 0;
-- A mark by which to find a blob that another can be stored as an edit of.
ALTER TABLE fact_contents ADD COLUMN likeness INTEGER;
CREATE INDEX fact_contents_likeness ON fact_contents (likeness) WHERE likeness IS NOT NULL;

-- The trees and blobs that the conclusions needed and that no repository at hand had. Once one of them can be
-- read, a sync draws the conclusions again.
CREATE TABLE fact_missing (
    oid BLOB PRIMARY KEY
) WITHOUT ROWID;

-- A digest for each block of rows of the derived tables, so that a sync writes only the blocks that differ.
CREATE TABLE meta_blocks (
    table_name TEXT NOT NULL,
    component  TEXT NOT NULL,    -- empty in a table that is written whole
    stretch    INTEGER NOT NULL, -- of the ids in the table's first column
    digest     INTEGER NOT NULL,
    PRIMARY KEY (table_name, component, stretch)
) WITHOUT ROWID;

-- A digest of all that a component's conclusions were drawn from. While it stays the same, so do they.
CREATE TABLE meta_inputs (
    component TEXT PRIMARY KEY,
    digest    INTEGER NOT NULL
) WITHOUT ROWID;

-- The parsed messages and the files of a block of commits, in a form that loads fast: see facts/packed.go.
CREATE TABLE meta_packed_commits (
    block    INTEGER PRIMARY KEY,
    first_id INTEGER NOT NULL,
    end_id   INTEGER NOT NULL, -- the one after its last
    data     BLOB NOT NULL
);
-- +goose StatementBegin
CREATE TRIGGER meta_packed_commits_outdated AFTER UPDATE ON fact_commits BEGIN
    DELETE FROM meta_packed_commits WHERE new.id >= first_id AND new.id < end_id;
END;
-- +goose StatementEnd

-- How many changed lines two commits have in common, and how many each has.
CREATE TABLE meta_overlaps (
    pair   INTEGER PRIMARY KEY, -- a digest of the two
    common INTEGER NOT NULL,
    in_a   INTEGER NOT NULL,
    in_b   INTEGER NOT NULL
);

-- The squashed drops among a component's changes.
CREATE TABLE derived_drops (
    change    INTEGER NOT NULL,
    component TEXT NOT NULL,
    PRIMARY KEY (change, component)
) WITHOUT ROWID;
