DROP VIEW IF EXISTS fixes;
CREATE VIEW fixes AS -- rocaudit: One row per change that is a fix, as the audit counts them: of the product or its build.
SELECT
    key AS change_key, -- The change
    fix AS symptom -- What its message says that it cures: crash, hang, leak or other
FROM derived_changes
WHERE fix IS NOT NULL;

DROP VIEW IF EXISTS path_classes;
CREATE VIEW path_classes AS -- rocaudit: One row per path of commit_files that is not plain code.
SELECT
    p.path, -- Path in its repository
    c.class -- public-header, tuning, docs, changelog, other-changelog, tests, build, packaging, pin, version or ci
FROM derived_path_classes c
JOIN fact_paths p ON p.id = c.path_id;
