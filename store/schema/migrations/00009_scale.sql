-- +goose Up

-- Whether this version needs facts of the repository that its last sync did not read. The next sync reads it
-- as if a ref had moved.
ALTER TABLE fact_repos ADD COLUMN outdated INTEGER NOT NULL DEFAULT 0;
UPDATE fact_repos SET outdated = 1;

-- Without this digest the conclusions count as stale, and are drawn again.
DELETE FROM meta WHERE key = 'settings';
