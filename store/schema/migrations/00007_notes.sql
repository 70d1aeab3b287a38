-- +goose Up

-- What a fix cures: crash, hang, leak or other. NULL for a change that is no fix.
ALTER TABLE derived_changes ADD COLUMN fix TEXT;

-- What a file is for, as ingest/internal/pathclass has it. A path without a row is code.
CREATE TABLE derived_path_classes (
    path_id INTEGER PRIMARY KEY,
    class   TEXT NOT NULL
);
