-- "breaks" is 1 for source, 2 for binaries, their sum, or 4 if that is not understood. A form is in fact_declarations.

CREATE TABLE derived_api_refs (
    component TEXT NOT NULL,
    position  INTEGER NOT NULL, -- of a tracked ref
    problem   TEXT,             -- why its interface is unknown
    PRIMARY KEY (component, position)
) WITHOUT ROWID;

-- A run of consecutive tracked refs at which a name has one form.
CREATE TABLE derived_api_forms (
    component      TEXT NOT NULL,
    part           TEXT NOT NULL,    -- 'file' for a header, a module or a soname; 'export'; or ''
    first_form     INTEGER NOT NULL, -- that of the name's first run, which stands for the name
    first_position INTEGER NOT NULL,
    last_position  INTEGER NOT NULL,
    form           INTEGER NOT NULL,
    removal_breaks INTEGER,          -- NULL if its coming or going is no difference
    PRIMARY KEY (component, part, first_form, first_position)
) WITHOUT ROWID;

-- Each two forms of a name that differ.
CREATE TABLE derived_api_verdicts (
    component TEXT NOT NULL,
    before    INTEGER NOT NULL,
    after     INTEGER NOT NULL,
    what      TEXT NOT NULL, -- added, removed, changed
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
