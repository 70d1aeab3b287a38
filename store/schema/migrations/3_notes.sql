-- Environment variables without a default are recorded too, so the next sync searches every diff again.
INSERT OR IGNORE INTO fact_diffs_without_defaults
SELECT id FROM fact_diffs WHERE kind = 'text' AND added + deleted BETWEEN 1 AND 2000; -- defaults.MaxLines
