-- +goose Up

---- Refs, merges and rewritten history

-- Tables are copied and not renamed: SQLite refuses to rename while any view, a user's too, is broken.

-- A non-merge commit in a repository, once for each component that it belongs to there.
CREATE TABLE derived_commit_components (
    commit_id INTEGER NOT NULL,
    repo_id   INTEGER NOT NULL,
    component TEXT NOT NULL,
    folder    TEXT NOT NULL,    -- what its paths have before the component's own: '' or 'projects/x/'
    landed_at INTEGER,          -- NULL if on no mainline of that repository
    PRIMARY KEY (commit_id, repo_id, component)
) WITHOUT ROWID;
INSERT INTO derived_commit_components SELECT * FROM derived_placements;
DROP TABLE derived_placements;

-- What can hold a component's changes. Positions run through its releases by version,
-- then its release branches by version, then its mainlines with the newest last.
CREATE TABLE derived_tracked_refs (
    component TEXT NOT NULL,
    position  INTEGER NOT NULL,
    kind      TEXT NOT NULL,    -- release, release-branch, mainline
    name      TEXT NOT NULL,    -- short: rocm-6.2.0
    version   TEXT,             -- 6.2.0
    sort_key  TEXT,             -- the version in a form that sorts as text, across components
    repo_id   INTEGER NOT NULL,
    commit_id INTEGER NOT NULL,
    dated_at  INTEGER,          -- of an annotated tag, else of the commit
    base_id   INTEGER,          -- for a squashed drop, the mainline commit nearest to it
    is_side   INTEGER NOT NULL, -- a release branch for one build of a release, such as 6.3.0.1
    annotated INTEGER NOT NULL, -- a tag with a date of its own
    PRIMARY KEY (component, position)
) WITHOUT ROWID;
INSERT INTO derived_tracked_refs
SELECT t.*, kind = 'release-branch' AND ifnull(version, '') GLOB '*.*.*.*', dated_at IS NOT committed_at
FROM derived_targets t JOIN fact_commits c ON c.id = t.commit_id;
DROP TABLE derived_targets;

-- A ref's short name, such as release/rocm-rel-6.2.
ALTER TABLE derived_refs ADD COLUMN short_name TEXT NOT NULL DEFAULT '';
ALTER TABLE derived_branch_sets ADD COLUMN short_name TEXT NOT NULL DEFAULT '';
UPDATE derived_refs SET short_name = CASE
    WHEN ref GLOB 'refs/remotes/origin/*' THEN substr(ref, length('refs/remotes/origin/') + 1)
    WHEN ref GLOB 'refs/remotes/upstream/*' THEN substr(ref, length('refs/remotes/upstream/') + 1)
    ELSE substr(ref, length('refs/') + instr(substr(ref, length('refs/') + 1), '/') + 1) END;
UPDATE derived_branch_sets AS b SET short_name = r.short_name FROM derived_refs r WHERE r.ref = b.ref;

-- Until the conclusions are drawn again, this says whether format 1 drew them with its default settings.
-- If so, a user who has no configuration file loses nothing when that is done at once.
INSERT INTO meta (key, value)
SELECT 'migrated', iif(value = '3:9edb60985788e9113efdf6bf4aab398da9a496d42e31598d57c7f4ea6c6cef2d', 'defaults', 'own')
FROM meta WHERE key = 'settings';

-- A merge and all that it adds to its first parent, as runs of consecutive commit ids.
CREATE TABLE fact_merges (
    merge_id INTEGER NOT NULL,
    first_id INTEGER NOT NULL,
    last_id  INTEGER NOT NULL,
    PRIMARY KEY (merge_id, first_id)
) WITHOUT ROWID;

-- The events in which a release tag moved or vanished, or a mainline or release branch lost commits.
CREATE TABLE derived_rewrites (
    event      INTEGER PRIMARY KEY, -- in fact_ref_events
    short_name TEXT NOT NULL,
    is_tag     INTEGER NOT NULL,
    old_id     INTEGER NOT NULL,    -- where the ref stood before
    now_id     INTEGER              -- where it stands today; NULL if it is gone
);

-- What the ref had before that event and lacks today. Of a ref that is gone, only what no other ref has.
CREATE TABLE derived_lost_commits (
    event     INTEGER NOT NULL,
    commit_id INTEGER NOT NULL,
    has_copy  INTEGER NOT NULL, -- the ref has another copy of its change
    PRIMARY KEY (event, commit_id)
) WITHOUT ROWID;

-- Format 1 worked these out for each audit. They are filled in here, so that its findings stay without a sync.
INSERT INTO derived_rewrites
SELECT e.id, ifnull(k.short_name, substr(e.ref, length('refs/tags/') + 1)), e.ref GLOB 'refs/tags/*', old.id, r.commit_id
FROM fact_ref_events e
JOIN fact_commits old ON old.sha = e.old_sha
LEFT JOIN derived_refs k USING (repo_id, ref)
LEFT JOIN derived_vanished_releases v USING (repo_id, ref)
LEFT JOIN fact_refs r USING (repo_id, ref)
WHERE k.kind = 'release' OR v.ref IS NOT NULL
    OR k.kind IN ('mainline', 'release-branch') AND e.event IN ('force-pushed', 'vanished');

CREATE TEMP TABLE ancestors (tip INTEGER, commit_id INTEGER, PRIMARY KEY (tip, commit_id)) WITHOUT ROWID;
WITH RECURSIVE walk (tip, commit_id) AS (
    SELECT old_id, old_id FROM derived_rewrites
    UNION SELECT now_id, now_id FROM derived_rewrites WHERE now_id IS NOT NULL
    UNION SELECT tip, parent_id FROM walk JOIN fact_parents USING (commit_id))
INSERT INTO ancestors SELECT * FROM walk;

INSERT INTO derived_lost_commits
SELECT event, commit_id, EXISTS (
    SELECT 1 FROM derived_commits copy CROSS JOIN ancestors now USING (commit_id)
    WHERE copy.change = d.change AND now.tip = now_id)
FROM derived_rewrites CROSS JOIN ancestors old ON old.tip = old_id CROSS JOIN derived_commits d USING (commit_id)
WHERE iif(now_id IS NULL, NOT d.reachable,
    NOT EXISTS (SELECT 1 FROM ancestors now WHERE now.tip = now_id AND now.commit_id = old.commit_id));

DELETE FROM derived_rewrites WHERE NOT is_tag AND event NOT IN (SELECT event FROM derived_lost_commits);
DROP TABLE ancestors;
DROP TABLE derived_vanished_releases;

---- Streams, predecessors, and what a release gains and loses

-- The component whose code a retired repository held, as configured; NULL for any other repository.
ALTER TABLE fact_repos ADD COLUMN part_of TEXT;

ALTER TABLE derived_tracked_refs ADD COLUMN stream TEXT;       -- NULL for a mainline
ALTER TABLE derived_tracked_refs ADD COLUMN series TEXT;       -- sort_key without the patch level
ALTER TABLE derived_tracked_refs ADD COLUMN previous INTEGER;  -- the position of the release before, if there is one
ALTER TABLE derived_tracked_refs ADD COLUMN upcoming INTEGER NOT NULL DEFAULT 0; -- a branch with no release yet

-- Nothing is known of the release before first_release, so the change may have shipped earlier.
ALTER TABLE derived_change_components ADD COLUMN or_earlier INTEGER NOT NULL DEFAULT 0;

-- A run of consecutive tracked refs that hold a change in the same way, so that size does not grow with the tags.
CREATE TEMP TABLE old_holdings AS SELECT * FROM derived_holdings;
DROP TABLE derived_holdings;
CREATE TABLE derived_holdings (
    component      TEXT NOT NULL,
    change         INTEGER NOT NULL,
    first_position INTEGER NOT NULL,
    last_position  INTEGER NOT NULL,
    evidence       TEXT NOT NULL,    -- ancestor, copy, squash, content
    reverted       INTEGER NOT NULL, -- held, but not in effect
    listed         INTEGER NOT NULL, -- they bring it as news after a release that does not hold it
    provisional    INTEGER NOT NULL, -- another ref can bring it as news even after these
    is_first       INTEGER NOT NULL, -- first_position is the change's first release in its stream
    PRIMARY KEY (component, change, first_position)
) WITHOUT ROWID;
INSERT INTO derived_holdings
SELECT component, change, first_rank, last_rank, evidence, reverted, 1, 0, 0 FROM old_holdings;
DROP TABLE old_holdings;

-- A run of tracked refs that do not hold a change, where there is more to say than that:
--   lost      they miss it, though an earlier ref has it in effect
--   covered   branches whose history has it in another form
--   unneeded  release branches whose files have this fix's lines from elsewhere, or nothing that it would mend
--   unknown   they may hold it after all
CREATE TABLE derived_gaps (
    component      TEXT NOT NULL,
    change         INTEGER NOT NULL,
    gap            TEXT NOT NULL,
    first_position INTEGER NOT NULL,
    last_position  INTEGER NOT NULL,
    PRIMARY KEY (component, change, gap, first_position)
) WITHOUT ROWID;

-- The settings of format 1 are not stored, so its conclusions stand until a sync or a configuration file has them
-- drawn again. The rest of this part gives the new columns the answers of that format, which knew one stream.

UPDATE derived_tracked_refs SET stream = 'default', series = substr(sort_key, 1, length('0000000006.0000000002'))
WHERE kind <> 'mainline';
UPDATE derived_tracked_refs AS t SET
    previous = (SELECT max(position) FROM derived_tracked_refs
        WHERE component = t.component AND kind = 'release' AND sort_key < t.sort_key),
    upcoming = kind = 'release-branch' AND NOT EXISTS (SELECT 1 FROM derived_tracked_refs
        WHERE component = t.component AND kind = 'release' AND series >= t.series)
WHERE kind <> 'mainline';

UPDATE derived_change_components AS cc SET or_earlier = 1 FROM derived_tracked_refs t
WHERE t.component = cc.component AND t.kind = 'release' AND t.name = cc.first_release AND t.previous IS NULL;

UPDATE derived_holdings AS h SET
    is_first = EXISTS (SELECT 1 FROM derived_tracked_refs
        WHERE component = h.component AND position = h.first_position AND kind = 'release' AND name = cc.first_release),
    listed = NOT ch.is_drop AND cc.status <> 'unknown' AND NOT (h.evidence = 'content' AND cc.landed_at IS NULL),
    provisional = h.reverted AND h.change NOT IN (SELECT original FROM derived_relands)
FROM derived_change_components cc JOIN derived_changes ch USING (change)
WHERE cc.change = h.change AND cc.component = h.component;

INSERT INTO derived_gaps SELECT component, change, 'unneeded', rank, rank FROM derived_moot_gaps;
DROP TABLE derived_moot_gaps;

INSERT INTO derived_gaps
SELECT component, change, 'unknown', min(t.position), max(t.position)
FROM derived_change_components cc CROSS JOIN derived_tracked_refs t USING (component)
WHERE cc.status = 'unknown' AND t.kind = 'release' AND t.base_id IS NOT NULL AND cc.landed_at <= t.dated_at
GROUP BY component, change;

-- A revert of what is not in effect there.
INSERT INTO derived_gaps
SELECT DISTINCT component, change, 'covered', t.position, t.position
FROM derived_reverts CROSS JOIN derived_change_components cc USING (change)
CROSS JOIN derived_tracked_refs t USING (component)
WHERE NOT EXISTS (SELECT 1 FROM derived_holdings h
        WHERE h.component = cc.component AND h.change = cc.change
            AND t.position BETWEEN first_position AND last_position)
    AND NOT EXISTS (SELECT 1 FROM derived_reverts v CROSS JOIN derived_holdings h ON h.change = v.reverted
        WHERE v.change = cc.change AND h.component = cc.component AND NOT h.reverted
            AND t.position BETWEEN first_position AND last_position);

INSERT INTO derived_gaps
SELECT DISTINCT h.component, h.change, 'lost', t.position, t.position
FROM derived_holdings h
CROSS JOIN derived_change_components cc USING (change, component)
CROSS JOIN derived_changes ch USING (change)
CROSS JOIN derived_tracked_refs t ON t.component = h.component AND t.position > h.last_position
WHERE NOT h.reverted AND NOT cc.undone AND NOT ch.is_drop AND ch.files > 0 AND ch.category NOT IN ('version', 'ci')
    AND iif(t.kind = 'mainline', cc.landed_at IS NULL, t.kind = 'release' OR t.upcoming)
    AND NOT EXISTS (SELECT 1 FROM derived_holdings
        WHERE component = h.component AND change = h.change AND t.position BETWEEN first_position AND last_position)
    AND NOT EXISTS (SELECT 1 FROM derived_gaps
        WHERE component = h.component AND change = h.change AND gap IN ('covered', 'unneeded')
            AND first_position BETWEEN iif(t.kind = 'mainline', t.position, h.last_position) AND t.position);

---- Stages, pull request heads and upstreams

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
    answer   BLOB NOT NULL         -- in the encoding of ingest/facts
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

---- Interfaces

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

-- Below, "breaks" is 1 for source, 2 for binaries, or their sum. A form is the id of one in fact_api_forms.

CREATE TABLE derived_api_refs (
    component TEXT NOT NULL,
    position  INTEGER NOT NULL, -- of a tracked ref
    problem   TEXT,             -- why its interface is unknown
    PRIMARY KEY (component, position)
) WITHOUT ROWID;

-- A run of consecutive tracked refs at which a name has one form.
CREATE TABLE derived_api_forms (
    component      TEXT NOT NULL,
    is_file        INTEGER NOT NULL, -- 1 for a header or a soname
    first_form     INTEGER NOT NULL, -- that of the name's first run, which stands for the name
    first_position INTEGER NOT NULL,
    last_position  INTEGER NOT NULL,
    form           INTEGER NOT NULL,
    removal_breaks INTEGER,          -- NULL if its coming or going is no difference
    PRIMARY KEY (component, is_file, first_form, first_position)
) WITHOUT ROWID;

-- Each two forms of a name that differ.
CREATE TABLE derived_api_verdicts (
    component TEXT NOT NULL,
    before    INTEGER NOT NULL,
    after     INTEGER NOT NULL,
    what      TEXT NOT NULL,    -- added, removed, changed
    breaks    INTEGER NOT NULL,
    detail    TEXT NOT NULL,
    PRIMARY KEY (component, before, after)
) WITHOUT ROWID;

-- The changes that edit a declaration, or whose public files could not be read.
CREATE TABLE derived_api_changes (
    component  TEXT NOT NULL,
    change     INTEGER NOT NULL,
    step       INTEGER NOT NULL, -- rises in the order in which they landed
    incomplete INTEGER NOT NULL,
    PRIMARY KEY (component, change)
) WITHOUT ROWID;

-- What a change did to the text of a declaration.
CREATE TABLE derived_api_edits (
    change    INTEGER NOT NULL,
    component TEXT NOT NULL,
    before    INTEGER NOT NULL, -- 0 if it was absent
    after     INTEGER NOT NULL, -- 0 if it is absent
    what      TEXT,             -- NULL if only a compiler could tell whether that is a difference
    breaks    INTEGER NOT NULL,
    PRIMARY KEY (change, component, before, after)
) WITHOUT ROWID;

---- Fixes, defaults, changelogs and the rest of the notes

-- What a fix cures: crash, hang, leak or other. NULL for a change that is no fix.
ALTER TABLE derived_changes ADD COLUMN fix TEXT;

-- What a file is for, as ingest/parse/paths has it. A path without a row is code.
CREATE TABLE derived_path_classes (
    path_id INTEGER PRIMARY KEY,
    class   TEXT NOT NULL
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

CREATE TABLE derived_changelog_entries (
    component TEXT NOT NULL,
    entry     INTEGER NOT NULL,
    wording   INTEGER NOT NULL, -- shared by entries with the same words
    topic     INTEGER NOT NULL, -- shared by entries of which one rewords another
    category  TEXT NOT NULL,    -- of its heading
    sort_key  TEXT,             -- of the version of ROCm that its part names, as in derived_tracked_refs
    PRIMARY KEY (component, entry)
) WITHOUT ROWID;

CREATE TABLE derived_changelog_edits (
    component TEXT NOT NULL,
    change    INTEGER NOT NULL,
    entry     INTEGER NOT NULL,
    action    TEXT NOT NULL,    -- wrote, reworded, removed
    sequence  INTEGER NOT NULL, -- orders the entries of one change as its changelog does
    PRIMARY KEY (component, change, entry)
) WITHOUT ROWID;

-- A run of consecutive tracked refs whose changelog has an entry.
CREATE TABLE derived_changelog_runs (
    component      TEXT NOT NULL,
    entry          INTEGER NOT NULL,
    first_position INTEGER NOT NULL,
    last_position  INTEGER NOT NULL,
    sequence       INTEGER NOT NULL, -- orders the entries under one heading
    PRIMARY KEY (component, entry, first_position)
) WITHOUT ROWID;

-- A component of whose changelog some version could not be read.
CREATE TABLE derived_unread_changelogs (
    component TEXT PRIMARY KEY
) WITHOUT ROWID;

-- A change whose edit a later one replaced. It can be one on the mainline, and others on release branches.
CREATE TABLE derived_superseded (
    component TEXT NOT NULL,
    change    INTEGER NOT NULL,
    later_id  INTEGER NOT NULL, -- a change too
    PRIMARY KEY (component, change, later_id)
) WITHOUT ROWID;

-- What the body of a change adds to a title that says little.
CREATE TABLE derived_gists (
    component TEXT NOT NULL,
    change    INTEGER NOT NULL,
    lines     TEXT NOT NULL,
    PRIMARY KEY (component, change)
) WITHOUT ROWID;

---- People and quoted issues

-- How many syncs in a row failed to ask about the address. While it is not 0, a NULL login is no answer.
ALTER TABLE fact_logins ADD COLUMN failures INTEGER NOT NULL DEFAULT 0;

-- Why the identity was joined, where the rule and the two identities do not tell all.
ALTER TABLE derived_identities ADD COLUMN evidence TEXT;

-- Who committed somebody else's change: the committer of the copy in derived_change_components.
CREATE TABLE derived_committers (
    change     INTEGER NOT NULL,
    component  TEXT NOT NULL,
    person_key TEXT NOT NULL,
    PRIMARY KEY (change, component)
) WITHOUT ROWID;

-- The issues and pull requests whose address a copy of the change quotes.
CREATE TABLE derived_quoted_issues (
    change      INTEGER NOT NULL,
    number      INTEGER NOT NULL,
    repo        TEXT NOT NULL COLLATE NOCASE, -- owner/name, under the owner that it has today
    quoted_repo TEXT NOT NULL COLLATE NOCASE,
    PRIMARY KEY (change, number, quoted_repo)
) WITHOUT ROWID;

-- For following a file back through its moves.
CREATE INDEX fact_files_moved ON fact_files (old_path_id) WHERE old_path_id IS NOT NULL;

---- What is missing, and what lets a sync skip work

-- Whether this version needs facts of the repository that its last sync did not read. The next sync reads it
-- as if a ref had moved.
ALTER TABLE fact_repos ADD COLUMN outdated INTEGER NOT NULL DEFAULT 0;
UPDATE fact_repos SET outdated = 1;

-- Without this digest the conclusions count as stale, and are drawn again.
DELETE FROM meta WHERE key = 'settings';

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

-- The graph and the outlines of a block of commits, in a form that loads fast: see ingest/facts/graph.go.
CREATE TABLE meta_graph (
    first_id INTEGER PRIMARY KEY,
    last_id  INTEGER NOT NULL,
    data     BLOB NOT NULL
);
-- +goose StatementBegin
CREATE TRIGGER meta_graph_outdated AFTER UPDATE ON fact_commits BEGIN
    DELETE FROM meta_graph WHERE new.id BETWEEN first_id AND last_id;
END;
-- +goose StatementEnd

-- What the last sync concluded of a block of commits, to tell which are dirty: see ingest/derive/dirty.go.
CREATE TABLE meta_commit_states (
    block  INTEGER PRIMARY KEY,
    states BLOB NOT NULL
);

-- Hashes of what commits can share, such as a Change-Id, a patch or a title: see ingest/rules/change/keys.go.
CREATE TABLE meta_keys (
    key       INTEGER NOT NULL,
    commit_id INTEGER NOT NULL,
    PRIMARY KEY (key, commit_id) ON CONFLICT IGNORE
) WITHOUT ROWID;

-- What folding a commit warned of. The commit 0 stands for the configuration.
CREATE TABLE meta_folding_warnings (
    commit_id INTEGER NOT NULL,
    warning   TEXT NOT NULL
);

-- The squash's own message shows it, and not only a branch or the head of a pull request.
ALTER TABLE derived_squashes ADD COLUMN is_named INTEGER NOT NULL DEFAULT 1;

-- The squashed drops among a component's changes.
CREATE TABLE derived_drops (
    change    INTEGER NOT NULL,
    component TEXT NOT NULL,
    PRIMARY KEY (change, component)
) WITHOUT ROWID;

-- The marks of some diffs, once each, at four bytes a mark.
CREATE TABLE fact_mark_pools (
    id    INTEGER PRIMARY KEY,
    marks BLOB NOT NULL
);
-- With a pool, a diff's marks are places in it: see fingerprint/pool.go. Without, they take four bytes each.
ALTER TABLE fact_marks ADD COLUMN pool_id INTEGER;
