-- Format 2 read no Python, variables or signatures of C++, so its readings would call real breaks compatible.
DROP TABLE fact_api_forms;
DROP TABLE fact_api_words;
DROP TABLE fact_api_readings;

-- One form of one name. Equal forms are mostly stored once. store/model/decl explains the columns.
CREATE TABLE fact_declarations (
    id        INTEGER PRIMARY KEY,
    kind      TEXT NOT NULL,
    name      TEXT NOT NULL,
    file      TEXT NOT NULL, -- within the component
    standing  TEXT NOT NULL, -- how much is known of it
    text      TEXT NOT NULL, -- a signature, a value or a layout; for a header, why it was not compiled
    binary    TEXT NOT NULL, -- this and source are in the encoding of ingest/rules/api
    source    TEXT NOT NULL,
    uses      TEXT NOT NULL, -- the names that it is written with, with spaces between
    spelled   TEXT NOT NULL, -- the name under which changes edit it, if that is another
    generated INTEGER NOT NULL
);

-- What was read from a tree, from its headers or packages, from a module, or from two versions of a file.
CREATE TABLE fact_api_readings (
    inputs INTEGER PRIMARY KEY, -- a hash of them
    forms  BLOB NOT NULL        -- their ids, in the encoding of ingest/facts
);
