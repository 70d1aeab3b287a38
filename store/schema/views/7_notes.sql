CREATE VIEW fixes AS -- rocaudit: One row per change that fixes the product or its build.
SELECT
    key AS change_key, -- The change
    fix AS symptom -- What its message says that it cures: crash, hang, leak or other
FROM derived_changes
WHERE fix IS NOT NULL;

CREATE VIEW path_classes AS -- rocaudit: One row per path of commit_files that is not plain code.
SELECT
    p.path, -- Path in its repository
    c.class -- public-header, tuning, docs, changelog, other-changelog, tests, build, packaging, pin, version or ci
FROM derived_path_classes c
JOIN fact_paths p ON p.id = c.path_id;

CREATE VIEW superseded AS -- rocaudit: One row per change and later change that replaced its edit.
SELECT
    a.key AS change_key, -- The change whose title no longer holds
    s.component, -- The component
    b.key AS later_key -- The change that replaced its lines
FROM derived_superseded s
JOIN derived_changes a ON a.change = s.change
JOIN derived_changes b ON b.change = s.later_id;

CREATE VIEW gists AS -- rocaudit: One row per change and component, where its title says little and its body more.
SELECT
    ch.key AS change_key, -- The change
    g.component, -- The component
    g.lines AS gist -- The body's first sentence that says something, or such bullets, one to a line
FROM derived_explanations g
JOIN derived_changes ch USING (change);

CREATE VIEW default_edits AS -- rocaudit: One row per change, component, file and flag or option whose default it sets.
SELECT
    ch.key AS change_key, -- The change
    cc.component, -- The component
    substr(p.path, length(cc.folder) + 1) AS path, -- Path within the component
    d.name, -- The flag, option or constant
    d.old_value, -- As the source spelt it before; NULL if the file did not have it
    d.new_value -- As it spells it afterwards; NULL if the file no longer has it
FROM derived_change_components cc
JOIN derived_changes ch USING (change)
JOIN fact_files f ON f.commit_id = cc.commit_id
JOIN fact_defaults d USING (diff_id)
JOIN fact_paths p ON p.id = f.path_id
WHERE substr(p.path, 1, length(cc.folder)) = cc.folder;

CREATE VIEW changelog_edits AS -- rocaudit: One row per change and entry of a component's changelog that it edited.
SELECT
    ch.key AS change_key, -- The change
    x.component, -- The component
    x.action, -- wrote, reworded or removed
    e.release AS part, -- The heading of the entry's part, which names a release
    e.heading, -- The heading below that, such as Added
    e.text AS entry -- The entry, or its headline
FROM derived_changelog_edits x
JOIN derived_changes ch USING (change)
JOIN fact_changelog_entries e USING (entry);

CREATE VIEW release_changelogs AS -- rocaudit: One row per release and entry that its changelog has, old or new.
SELECT
    t.component, -- The component
    t.name AS tag, -- The release
    e.release AS part, -- The heading of the entry's part
    e.heading, -- The heading below that, such as Added
    e.text AS entry -- The entry, or its headline
FROM derived_changelog_runs r
JOIN derived_tracked_refs t ON t.component = r.component AND t.position BETWEEN r.first_position AND r.last_position
JOIN fact_changelog_entries e USING (entry)
WHERE t.kind = 'release';
