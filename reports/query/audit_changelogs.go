package query

import "rocaudit/store"

// ChangelogFileEdit is a change to the file of a changelog.
type ChangelogFileEdit struct {
	Component        string
	Change           int64
	Path, FormerPath string // the second only of a move
	Deletes          bool
}

// LoadChangelogFileEdits returns them in the order in which they came. To find one component's takes as long as all.
func LoadChangelogFileEdits(tx *store.Tx) ([]ChangelogFileEdit, error) {
	return store.Select(tx, func(e *ChangelogFileEdit) []any {
		return []any{&e.Component, &e.Change, &e.Path, &e.FormerPath, &e.Deletes}
	}, `
		SELECT o.component, d.change, substr(p.path, length(o.folder) + 1),
			ifnull((SELECT substr(path, length(o.folder) + 1) FROM fact_paths WHERE id = f.old_path_id), ''),
			x.new_blob IS NULL
		FROM derived_path_classes k CROSS JOIN fact_paths p ON p.id = k.path_id
		CROSS JOIN fact_files f ON f.path_id = p.id
		CROSS JOIN derived_commit_components o ON o.commit_id = f.commit_id AND instr(p.path, o.folder) = 1
		CROSS JOIN derived_commits d ON d.commit_id = f.commit_id CROSS JOIN fact_diffs x ON x.id = f.diff_id
		CROSS JOIN fact_commits c ON c.id = f.commit_id
		WHERE k.class = 'changelog' AND d.change IS NOT NULL
		ORDER BY coalesce(o.landed_at, c.committed_at), c.sha, p.path`)
}

// WrittenEntry is the words of a changelog's entry, and the change that wrote them, or 0.
type WrittenEntry struct {
	Text   string
	Writer int64
}

// LoadEntriesFor returns the entries that a release gained after another, and those that stand under its version
// anywhere: a changelog is often brought up to date after the tag.
func LoadEntriesFor(tx *store.Tx, before, release TrackedRef) ([]WrittenEntry, error) {
	return store.Select(tx, func(e *WrittenEntry) []any { return []any{&e.Text, &e.Writer} }, `
		SELECT concat_ws(' ', e.text, e.more, e.items), ifnull(w.change, 0)
		FROM (
			SELECT entry FROM derived_changelog_runs WHERE component = ?1
				AND ?3 BETWEEN first_position AND last_position AND ?2 NOT BETWEEN first_position AND last_position
			UNION SELECT entry FROM derived_changelog_entries WHERE component = ?1 AND sort_key = ?4) wanted
		CROSS JOIN fact_changelog_entries e USING (entry)
		LEFT JOIN derived_changelog_edits w ON w.component = ?1 AND w.entry = e.entry AND w.action = 'wrote'`,
		release.Component, before.Position, release.Position, release.SortKey)
}
