-- What a file is for, as ingest/parse/paths has it. A path without a row is code.
CREATE TABLE derived_path_classes (
    path_id INTEGER PRIMARY KEY,
    class   TEXT NOT NULL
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
CREATE TABLE derived_explanations (
    component TEXT NOT NULL,
    change    INTEGER NOT NULL,
    lines     TEXT NOT NULL,
    PRIMARY KEY (component, change)
) WITHOUT ROWID;
