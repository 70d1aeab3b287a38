-- The SHAs in .git-blame-ignore-revs as a JSON list, and the object for want of which that could not be read.
ALTER TABLE fact_repos ADD COLUMN ignored_revs TEXT NOT NULL DEFAULT '[]';
ALTER TABLE fact_repos ADD COLUMN ignored_revs_lacks BLOB;
