-- +goose Up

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

-- One form of one name. The hash is of all the other columns, so that equal forms are stored once.
CREATE TABLE fact_declarations (
    hash      INTEGER PRIMARY KEY ON CONFLICT IGNORE,
    kind      TEXT NOT NULL,    -- function, enumerator, type, macro, export, soname, requirement, licence, header
    name      TEXT NOT NULL,
    file      TEXT NOT NULL,    -- within the component
    standing  TEXT NOT NULL,    -- declared: exact, written, named, conditional; not so: aliased, exported, unknown
    text      TEXT NOT NULL,    -- a signature, a value or a layout; for a header, why it was not compiled
    binary    TEXT NOT NULL,    -- this and source are in the encoding of ingest/internal/api
    source    TEXT NOT NULL,
    uses      TEXT NOT NULL,    -- the names that it is written with, with spaces between
    spelled   TEXT NOT NULL,    -- the name under which changes edit it, if that is another
    generated INTEGER NOT NULL
);

-- Each distinct stretch of a list of declarations, as eight bytes for each hash.
CREATE TABLE fact_api_chunks (
    hash         INTEGER PRIMARY KEY ON CONFLICT IGNORE,
    declarations BLOB NOT NULL
);

-- What was read from a tree, from a set of headers, or from two versions of a file.
CREATE TABLE fact_api_readings (
    inputs INTEGER PRIMARY KEY ON CONFLICT IGNORE, -- a hash of them
    chunks BLOB NOT NULL                           -- the list, as eight bytes for each chunk's hash
);

-- Below, "breaks" is 1 for source, 2 for binaries, or their sum. A form is the hash of a declaration.

CREATE TABLE derived_api_refs (
    component TEXT NOT NULL,
    position  INTEGER NOT NULL, -- of a tracked ref
    problem   TEXT,             -- why its interface is unknown
    PRIMARY KEY (component, position)
) WITHOUT ROWID;

-- A run of consecutive tracked refs at which a name has one form.
CREATE TABLE derived_api_forms (
    component      TEXT NOT NULL,
    kind           TEXT NOT NULL,
    name_hash      INTEGER NOT NULL,
    first_position INTEGER NOT NULL,
    last_position  INTEGER NOT NULL,
    form           INTEGER NOT NULL,
    removal_breaks INTEGER,          -- NULL if its coming or going is no difference
    PRIMARY KEY (component, kind, name_hash, first_position)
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
