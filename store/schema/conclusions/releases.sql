CREATE TABLE derived_change_components (
    change        INTEGER NOT NULL,
    component     TEXT NOT NULL,
    commit_id     INTEGER NOT NULL, -- the copy that landed first, else the earliest one here
    repo_id       INTEGER NOT NULL, -- where that copy stands
    folder        TEXT NOT NULL,    -- as in derived_commit_components
    landed_at     INTEGER,
    undone        INTEGER NOT NULL, -- reverted on the mainline and not landed again
    status        TEXT NOT NULL,    -- shipped, reverted, unreleased, unknown
    first_release TEXT,
    evidence      TEXT,             -- for first_release
    added         INTEGER,          -- by that copy, within the component
    deleted       INTEGER,
    or_earlier    INTEGER NOT NULL, -- nothing is known of the release before first_release, so the change may have shipped earlier
    stage         TEXT NOT NULL,    -- landed, release-only, squashed or in-progress
    PRIMARY KEY (change, component)
) WITHOUT ROWID;
CREATE INDEX derived_change_components_landed ON derived_change_components (landed_at);
CREATE INDEX derived_change_components_undone ON derived_change_components (component) WHERE undone;

-- What can hold a component's changes. Positions run through its releases by version,
-- then its release branches by version, then its mainlines with the newest last. In the copy of a command that
-- asks for other commits, those follow.
CREATE TABLE derived_tracked_refs (
    component TEXT NOT NULL,
    position  INTEGER NOT NULL,
    kind      TEXT NOT NULL,    -- release, release-branch, mainline, commit
    name      TEXT NOT NULL,    -- short: rocm-6.2.0
    version   TEXT,             -- 6.2.0
    sort_key  TEXT,             -- the version in a form that sorts as text, across components
    repo_id   INTEGER NOT NULL,
    commit_id INTEGER NOT NULL,
    dated_at  INTEGER,          -- of an annotated tag, else of the commit
    base_id   INTEGER,          -- for a squashed drop, the mainline commit nearest to it
    is_side   INTEGER NOT NULL, -- a release branch for one build of a release, such as 6.3.0.1
    annotated INTEGER NOT NULL, -- a tag with a date of its own
    stream    TEXT,             -- NULL for a mainline
    series    TEXT,             -- sort_key without the patch level
    previous  INTEGER,          -- the position of the release before, if there is one
    upcoming  INTEGER NOT NULL, -- a branch with no release yet
    PRIMARY KEY (component, position)
) WITHOUT ROWID;

CREATE TABLE derived_holdings (
    component      TEXT NOT NULL,
    change         INTEGER NOT NULL,
    first_position INTEGER NOT NULL,
    last_position  INTEGER NOT NULL,
    evidence       TEXT NOT NULL,    -- ancestor, copy, squash, content
    reverted       INTEGER NOT NULL, -- held, but not in effect
    listed         INTEGER NOT NULL, -- they list it as new after a release that does not hold it
    provisional    INTEGER NOT NULL, -- another ref can list it as new even after these
    is_first       INTEGER NOT NULL, -- first_position is the change's first release in its stream
    PRIMARY KEY (component, change, first_position)
) WITHOUT ROWID;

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
