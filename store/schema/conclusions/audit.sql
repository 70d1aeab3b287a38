CREATE TABLE derived_refs (
    repo_id    INTEGER NOT NULL,
    ref        TEXT NOT NULL,
    kind       TEXT NOT NULL, -- mainline, release-branch, branch, release, tag
    short_name TEXT NOT NULL, -- a ref's short name, such as release/rocm-rel-6.2
    PRIMARY KEY (repo_id, ref)
) WITHOUT ROWID;

-- Every mainline and release branch that holds a commit; failing those, one other branch or tag that does.
CREATE TABLE derived_branch_sets (
    id         INTEGER NOT NULL,
    ref        TEXT NOT NULL,
    kind       TEXT NOT NULL,
    short_name TEXT NOT NULL,
    PRIMARY KEY (id, ref)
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

-- The issues and pull requests whose address a copy of the change quotes.
CREATE TABLE derived_quoted_issues (
    change      INTEGER NOT NULL,
    number      INTEGER NOT NULL,
    quoted_repo TEXT NOT NULL COLLATE NOCASE,
    repo        TEXT NOT NULL COLLATE NOCASE, -- owner/name, under the owner that it has today
    PRIMARY KEY (change, number, quoted_repo)
) WITHOUT ROWID;
