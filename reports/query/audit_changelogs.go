package query

import "rocaudit/store"

// KeepsChangelog reports whether a ref has a changelog with an entry.
func KeepsChangelog(tx *store.Tx, ref TrackedRef) (isKept bool, err error) {
	err = tx.Get([]any{&isKept}, `SELECT true FROM derived_changelog_runs
		WHERE component = ? AND ? BETWEEN first_position AND last_position LIMIT 1`, ref.Component, ref.Position)
	return isKept, err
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
