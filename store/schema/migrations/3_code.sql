-- A hash of a file's content without its comments, for the few files that a rule asks about.
CREATE TABLE fact_code_digests (
    oid      BLOB NOT NULL,
    language INTEGER NOT NULL, -- by which it was read: see ingest/parse/code
    digest   INTEGER NOT NULL,
    PRIMARY KEY (oid, language) ON CONFLICT IGNORE
) WITHOUT ROWID;
