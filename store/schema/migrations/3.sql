-- The conclusions and caches of formats 1 and 2. They are named, so that no table of a user's goes with them.
DROP TRIGGER IF EXISTS meta_graph_outdated;
DROP TABLE IF EXISTS derived_absent_origins;
DROP TABLE IF EXISTS derived_api_changes;
DROP TABLE IF EXISTS derived_api_edits;
DROP TABLE IF EXISTS derived_api_forms;
DROP TABLE IF EXISTS derived_api_refs;
DROP TABLE IF EXISTS derived_api_verdicts;
DROP TABLE IF EXISTS derived_branch_sets;
DROP TABLE IF EXISTS derived_change_components;
DROP TABLE IF EXISTS derived_changelog_edits;
DROP TABLE IF EXISTS derived_changelog_entries;
DROP TABLE IF EXISTS derived_changelog_runs;
DROP TABLE IF EXISTS derived_changes;
DROP TABLE IF EXISTS derived_commit_components;
DROP TABLE IF EXISTS derived_commits;
DROP TABLE IF EXISTS derived_committers;
DROP TABLE IF EXISTS derived_components;
DROP TABLE IF EXISTS derived_credits;
DROP TABLE IF EXISTS derived_drops;
DROP TABLE IF EXISTS derived_gaps;
DROP TABLE IF EXISTS derived_gists;
DROP TABLE IF EXISTS derived_holdings;
DROP TABLE IF EXISTS derived_identities;
DROP TABLE IF EXISTS derived_imports;
DROP TABLE IF EXISTS derived_links;
DROP TABLE IF EXISTS derived_lost_commits;
DROP TABLE IF EXISTS derived_moot_gaps;
DROP TABLE IF EXISTS derived_path_classes;
DROP TABLE IF EXISTS derived_people;
DROP TABLE IF EXISTS derived_placeholders;
DROP TABLE IF EXISTS derived_placements;
DROP TABLE IF EXISTS derived_pull_landings;
DROP TABLE IF EXISTS derived_pull_squashes;
DROP TABLE IF EXISTS derived_pulls;
DROP TABLE IF EXISTS derived_quoted_issues;
DROP TABLE IF EXISTS derived_refs;
DROP TABLE IF EXISTS derived_relands;
DROP TABLE IF EXISTS derived_repo_commits;
DROP TABLE IF EXISTS derived_reverts;
DROP TABLE IF EXISTS derived_rewrites;
DROP TABLE IF EXISTS derived_sibling_gaps;
DROP TABLE IF EXISTS derived_squashes;
DROP TABLE IF EXISTS derived_suggestions;
DROP TABLE IF EXISTS derived_superseded;
DROP TABLE IF EXISTS derived_targets;
DROP TABLE IF EXISTS derived_tickets;
DROP TABLE IF EXISTS derived_tracked_refs;
DROP TABLE IF EXISTS derived_unread_changelogs;
DROP TABLE IF EXISTS derived_upstream_commits;
DROP TABLE IF EXISTS derived_upstream_gaps;
DROP TABLE IF EXISTS derived_upstream_links;
DROP TABLE IF EXISTS derived_upstream_set_refs;
DROP TABLE IF EXISTS derived_upstream_sets;
DROP TABLE IF EXISTS derived_vanished_releases;
DROP TABLE IF EXISTS derived_warnings;
DROP TABLE IF EXISTS meta_blocks;
DROP TABLE IF EXISTS meta_commit_states;
DROP TABLE IF EXISTS meta_folding_warnings;
DROP TABLE IF EXISTS meta_graph;
DROP TABLE IF EXISTS meta_inputs;
DROP TABLE IF EXISTS meta_keys;
DROP TABLE IF EXISTS meta_migrations;
DROP TABLE IF EXISTS meta_pull_inputs;

-- Those formats kept only a digest of their settings. These two are of their defaults.
DELETE FROM meta WHERE key <> 'settings' OR value IN (
    '3:9edb60985788e9113efdf6bf4aab398da9a496d42e31598d57c7f4ea6c6cef2d',
    '6:2547ca1da19d8d63a04b276e3e5763ff26eaedd77dbd65d5dc450a25ea2afce9');
UPDATE meta SET key = 'config_lost';

-- Format 1 had no heads of pull requests, and format 2 said so by "outdated". -1 is the digest of unknown heads.
UPDATE fact_repos SET pull_heads_digest = -1 WHERE outdated;

-- The next sync reads each repository as if a ref had moved.
UPDATE fact_repos SET outdated = 1;

-- Format 2 read no Python, variables or signatures of C++, so its readings would call real breaks compatible.
DROP TABLE fact_api_forms;
DROP TABLE fact_api_words;
DROP TABLE fact_api_readings;

-- One form of one name. Equal forms are mostly stored once. store/model/decl explains the columns.
CREATE TABLE fact_declarations (
    id        INTEGER PRIMARY KEY,
    kind      TEXT NOT NULL,
    name      TEXT NOT NULL,
    file      TEXT NOT NULL, -- within the component
    standing  TEXT NOT NULL, -- how much is known of it
    text      TEXT NOT NULL, -- a signature, a value or a layout; for a header, why it was not compiled
    binary    TEXT NOT NULL, -- this and source are in the encoding of ingest/rules/api
    source    TEXT NOT NULL,
    uses      TEXT NOT NULL, -- the names that it is written with, with spaces between
    spelled   TEXT NOT NULL, -- the name under which changes edit it, if that is another
    generated INTEGER NOT NULL
);

-- What was read from a tree, from its headers or packages, from a module, or from two versions of a file.
CREATE TABLE fact_api_readings (
    inputs INTEGER PRIMARY KEY, -- a hash of them
    forms  BLOB NOT NULL        -- their ids, in the encoding of ingest/facts
);

-- A hash of a file's content without its comments, for the few files that a rule asks about.
CREATE TABLE fact_code_digests (
    oid      BLOB NOT NULL,
    language INTEGER NOT NULL, -- by which it was read: see ingest/parse/code
    digest   INTEGER NOT NULL,
    PRIMARY KEY (oid, language) ON CONFLICT IGNORE
) WITHOUT ROWID;

-- Environment variables without a default are recorded too, so the next sync searches every diff again.
INSERT OR IGNORE INTO fact_diffs_without_defaults
SELECT id FROM fact_diffs WHERE kind = 'text' AND added + deleted BETWEEN 1 AND 2000; -- defaults.MaxLines

-- The SHAs in .git-blame-ignore-revs as a JSON list, and the object for want of which that could not be read.
ALTER TABLE fact_repos ADD COLUMN ignored_revs TEXT NOT NULL DEFAULT '[]';
ALTER TABLE fact_repos ADD COLUMN ignored_revs_lacks BLOB;

-- It is no component: only its pins, its tags and its version are read.
ALTER TABLE fact_repos ADD COLUMN pins_only INTEGER NOT NULL DEFAULT 0;

-- The branches and tags of each repository that has, or had, submodules.
CREATE TABLE fact_pin_refs (
    repo_id   INTEGER NOT NULL,
    ref       TEXT NOT NULL,    -- in full
    sha       TEXT NOT NULL,
    tagged_at INTEGER NOT NULL, -- 0 unless it is an annotated tag
    PRIMARY KEY (repo_id, ref)
) WITHOUT ROWID;

-- The commits that those reach by first parents.
CREATE TABLE fact_pin_commits (
    repo_id      INTEGER NOT NULL,
    sha          TEXT NOT NULL,
    parent       TEXT NOT NULL,    -- the first; empty for a root
    committed_at INTEGER NOT NULL,
    version      TEXT NOT NULL,    -- of ROCm, by version.json; may be empty
    PRIMARY KEY (repo_id, sha)
) WITHOUT ROWID;

-- The pins in which a commit differs from its first parent.
CREATE TABLE fact_pins (
    repo_id    INTEGER NOT NULL,
    sha        TEXT NOT NULL,
    path       TEXT NOT NULL,
    url        TEXT NOT NULL, -- as .gitmodules has it at that commit, without credentials
    pinned_sha TEXT,          -- NULL where the commit removes the pin
    PRIMARY KEY (repo_id, sha, path)
) WITHOUT ROWID;

-- Why the clone may lack release branches or tags; NULL if nothing says so.
ALTER TABLE fact_repos ADD COLUMN partial TEXT;
