-- Why the clone may lack release branches or tags; NULL if nothing says so.
ALTER TABLE fact_repos ADD COLUMN partial TEXT;
