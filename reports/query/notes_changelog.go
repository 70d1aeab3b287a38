package query

import (
	"cmp"

	"rocaudit/store"
)

// entryColumns are those of derived_changelog_entries x and fact_changelog_entries e that fields scans. Whether the
// entry is earlier follows them.
const entryColumns = `x.topic, x.category, x.sort_key, e.release, e.heading, e.text, e.more, e.items`

func (e *ChangelogEntry) fields() []any {
	return []any{
		&e.Topic, &e.Category, &e.sortKey, &e.Release, &e.Heading, &e.Text, &e.More, (*LineList)(&e.Items), &e.Earlier,
	}
}

// changelogEdits marks an entry as earlier if the release that it is about was out before the period began.
func (r notedReader) changelogEdits() error {
	var edit ChangelogEdit
	return r.each(append(edit.Entry.fields(), &edit.Action), func(c *NotedChange) {
		c.ChangelogEdits = append(c.ChangelogEdits, edit)
	}, `
		SELECT l.position, `+entryColumns+`, EXISTS (SELECT 1 FROM derived_tracked_refs t
			WHERE t.component = l.component AND t.kind = 'release' AND t.sort_key = x.sort_key AND t.dated_at < ?2),
			w.action
		FROM picked l
		CROSS JOIN derived_changelog_edits w USING (component, change)
		CROSS JOIN derived_changelog_entries x USING (component, entry)
		CROSS JOIN fact_changelog_entries e USING (entry)
		ORDER BY w.sequence, w.action, entry`, r.scope.Period.First())
}

// UnreadChangelogs names the components of whose changelog some version could not be read.
func UnreadChangelogs(tx *store.Tx) ([]string, error) {
	return store.Column[string](tx, `SELECT component FROM derived_unread_changelogs`)
}

// GainedEntries returns the entries that the changelog has at the end of a span, and whose words its start had not.
func GainedEntries(tx *store.Tx, span Span) ([]ChangelogEntry, error) {
	if span.To == nil {
		return nil, nil
	}
	entries, err := store.Select(tx, (*ChangelogEntry).fields, `
		WITH old AS MATERIALIZED (
			SELECT wording, topic FROM derived_changelog_runs JOIN derived_changelog_entries USING (component, entry)
			WHERE component = ?1 AND ?2 BETWEEN first_position AND last_position)
		SELECT `+entryColumns+`, x.topic IN (SELECT topic FROM old)
		FROM derived_changelog_runs run
		CROSS JOIN derived_changelog_entries x USING (component, entry)
		CROSS JOIN fact_changelog_entries e USING (entry)
		WHERE run.component = ?1 AND ?3 BETWEEN run.first_position AND run.last_position
			AND x.wording NOT IN (SELECT wording FROM old)
		ORDER BY x.sort_key DESC NULLS FIRST, e.release, e.heading, run.sequence, entry`,
		span.Component, cmp.Or(span.From, &TrackedRef{Position: -1}).Position, span.To.Position)
	for i, entry := range entries {
		entries[i].Earlier = entry.Earlier || entry.isOfSeriesBefore(span)
	}
	return entries, err
}

// isOfSeriesBefore finds an entry that was written late for a release that the span starts after.
// Within one series it cannot be told, since a heading such as "for ROCm 6.1" serves 6.1.2 too.
func (e ChangelogEntry) isOfSeriesBefore(span Span) bool {
	if e.sortKey == "" || span.From == nil || e.sortKey > span.From.SortKey {
		return false
	}
	return span.To.Series == "" || string(e.sortKey) < span.To.Series
}
