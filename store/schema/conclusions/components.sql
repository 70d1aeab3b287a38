CREATE TABLE derived_repo_commits (
    commit_id  INTEGER NOT NULL,
    repo_id    INTEGER NOT NULL,
    branch_set INTEGER NOT NULL,
    PRIMARY KEY (commit_id, repo_id)
) WITHOUT ROWID;

CREATE TABLE derived_components (
    name        TEXT PRIMARY KEY,
    position    INTEGER,         -- order in the configuration; NULL for a monorepo's other projects
    repo_id     INTEGER,         -- the repository of the same name
    is_monorepo INTEGER NOT NULL -- stands for a monorepo's own files
) WITHOUT ROWID;

-- A non-merge commit in a repository, once for each component that it belongs to there.
CREATE TABLE derived_commit_components (
    commit_id INTEGER NOT NULL,
    repo_id   INTEGER NOT NULL,
    component TEXT NOT NULL,
    folder    TEXT NOT NULL, -- what its paths have before the component's own: '' or 'projects/x/'
    landed_at INTEGER,       -- NULL if on no mainline of that repository
    PRIMARY KEY (commit_id, repo_id, component)
) WITHOUT ROWID;
