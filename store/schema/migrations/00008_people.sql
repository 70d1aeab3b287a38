-- +goose Up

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
