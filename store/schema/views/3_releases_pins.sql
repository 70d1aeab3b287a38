CREATE VIEW pins AS -- rocaudit: One row per commit of a mainline or a release branch, and submodule that it sets.
SELECT
    r.name AS repo, -- The repository that pins, such as TheRock
    p.sha, -- Its commit
    p.path, -- Of the submodule
    p.pinned_repo, -- The repository that .gitmodules names at that commit
    p.pinned_sha, -- The commit that is pinned
    CAST(strftime('%Y-%m-%dT%H:%M:%SZ', nullif(p.pinned_at, 0), 'unixepoch') AS TEXT)
        AS pinned_at -- When the pinning commit was committed
FROM derived_pins p
JOIN fact_repos r ON r.id = p.repo_id;

CREATE VIEW first_builds AS -- rocaudit: One row per change, component and repository whose mainline has pinned it.
SELECT
    ch.key AS change_key, -- The change
    f.component, -- The component
    r.name AS repo, -- The repository that pins, such as TheRock
    b.sha, -- The first commit of its mainline to hold the change
    b.nightly, -- The day of the first nightly with that commit, by the schedule; NULL if it builds none
    ifnull(NOT before.is_read, 0) AS or_earlier, -- 1 if no synced history has the pin before that commit's
    f.rolled_back -- 1 if the newest pin lacks the change again
FROM derived_change_components cc -- so that a change leads to its rows by an index
JOIN derived_first_builds f USING (component, change)
JOIN derived_bumps b ON (b.component, b.repo_id, b.step) = (f.component, f.repo_id, f.step)
LEFT JOIN derived_bumps before ON (before.component, before.repo_id, before.step) = (f.component, f.repo_id, f.step - 1)
JOIN derived_changes ch USING (change)
JOIN fact_repos r ON r.id = f.repo_id;
