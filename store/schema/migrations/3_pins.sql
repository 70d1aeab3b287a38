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
