-- Only what GitHub confirmed.
CREATE TABLE derived_pulls (
    repo_id INTEGER NOT NULL,
    number  INTEGER NOT NULL,
    change  INTEGER NOT NULL,
    PRIMARY KEY (repo_id, number, change)
) WITHOUT ROWID;
CREATE INDEX derived_pulls_change ON derived_pulls (change);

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

-- A digest of all that a repository's rows in those two tables were derived from.
CREATE TABLE meta_pull_inputs (
    repo_id INTEGER PRIMARY KEY,
    digest  INTEGER NOT NULL
);
