-- Format 2 read no Python, variables or signatures of C++, so its readings would call real breaks compatible.
DELETE FROM fact_api_forms;
DELETE FROM fact_api_words;
DROP TABLE fact_api_readings;

-- What was read from a tree, from its headers or packages, from a module, or from two versions of a file.
CREATE TABLE fact_api_readings (
    inputs INTEGER PRIMARY KEY, -- a hash of them
    forms  BLOB NOT NULL        -- their ids, in the encoding of ingest/facts
);
