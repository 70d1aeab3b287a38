package notes

import (
	"rocaudit/reports/query"
	"rocaudit/store"
)

// This file reads what notes say besides titles: gists, later changes, defaults and changelogs.

func (d changeDetails) gists() error {
	var lines query.LineList
	return d.each([]any{&lines}, func(c *Change) { c.Gist = lines }, `
		SELECT l.position, g.lines FROM listed l CROSS JOIN derived_explanations g USING (component, change)`)
}

func (d changeDetails) laterChanges() error {
	var key string
	return d.each([]any{&key}, func(c *Change) { c.laterKeys = append(c.laterKeys, key) }, `
		SELECT l.position, ch.key FROM listed l CROSS JOIN derived_superseded s USING (component, change)
		JOIN derived_changes ch ON ch.change = s.later_id ORDER BY ch.key`)
}

// defaults leaves out those of tests, samples and CI, which no user sets.
func (d changeDetails) defaults() error {
	var edit Default
	return d.each([]any{&edit.File, &edit.Name, &edit.From, &edit.To}, func(c *Change) {
		c.defaultEdits = append(c.defaultEdits, edit)
	}, `
		SELECT l.position, substr(p.path, length(l.folder) + 1), x.name,
			ifnull(x.old_value, ''), ifnull(x.new_value, '')
		FROM listed l
		CROSS JOIN fact_files f USING (commit_id)
		CROSS JOIN fact_defaults x USING (diff_id)
		JOIN fact_paths p ON p.id = f.path_id
		LEFT JOIN derived_path_classes k USING (path_id)
		WHERE instr(p.path, l.folder) = 1 AND ifnull(k.class, '') IN ('', 'public-header', 'build', 'packaging')
		ORDER BY x.name, p.path`)
}

func (d changeDetails) unreadDefaults() error {
	return d.each(nil, func(c *Change) { c.hasUnreadDefaults = true }, `
		SELECT l.position FROM listed l WHERE EXISTS (SELECT 1 FROM fact_diffs_without_defaults) AND EXISTS (
			SELECT 1 FROM fact_files f CROSS JOIN fact_diffs_without_defaults USING (diff_id)
			WHERE f.commit_id = l.commit_id)`)
}

// entryColumns are those of derived_changelog_entries x and fact_changelog_entries e that fields scans.
const entryColumns = `x.topic, x.category, ifnull(x.sort_key, ''), e.release, e.heading, e.text, e.more, e.items`

func (e *ChangelogEntry) fields() []any {
	return []any{
		&e.topic, &e.Category, &e.sortKey, &e.Release, &e.Heading, &e.Text, &e.More, (*query.LineList)(&e.Items),
	}
}

// changelogEdits marks an entry as earlier if the release that it is about was out before the period began.
func (d changeDetails) changelogEdits() error {
	var edit changelogEdit
	return d.each(append(edit.entry.fields(), &edit.action, &edit.entry.Earlier), func(c *Change) {
		c.changelogEdits = append(c.changelogEdits, edit)
	}, `
		SELECT l.position, `+entryColumns+`, w.action, EXISTS (SELECT 1 FROM derived_tracked_refs t
			WHERE t.component = l.component AND t.kind = 'release' AND t.sort_key = x.sort_key AND t.dated_at < ?2)
		FROM listed l
		CROSS JOIN derived_changelog_edits w USING (component, change)
		CROSS JOIN derived_changelog_entries x USING (component, entry)
		CROSS JOIN fact_changelog_entries e USING (entry)
		ORDER BY w.sequence, w.action, entry`, d.scope.Period.First())
}

// readChangelogs takes a range's entries from the changelogs at its two ends. Edit finds those of a period.
func (r reader) readChangelogs(n *Notes) error {
	for i, c := range n.Components {
		err := r.tx.Get([]any{&c.ChangelogUnknown},
			`SELECT true FROM derived_unread_changelogs WHERE component = ?`, c.Name)
		if err == nil && r.scope.Releases != nil && r.scope.Releases.Spans[i].To != nil {
			c.Changelog, err = r.gainedEntries(r.scope.Releases.Spans[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// gainedEntries returns the entries that the end of a range has, and whose words its start had not.
func (r reader) gainedEntries(span query.Span) ([]*ChangelogEntry, error) {
	start := -1
	if span.From != nil {
		start = span.From.Position
	}
	rows, err := store.Select(r.tx, func(e *ChangelogEntry) []any { return append(e.fields(), &e.Earlier) }, `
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
		span.Component, start, span.To.Position)
	entries := make([]*ChangelogEntry, len(rows))
	for i := range rows {
		entries[i] = &rows[i]
		entries[i].Earlier = rows[i].Earlier || isOfEarlierSeries(rows[i].sortKey, span)
	}
	return entries, err
}

// isOfEarlierSeries finds an entry that was written late for a release that the range starts after.
// Within one series it cannot be told, since a heading such as "for ROCm 6.1" serves 6.1.2 too.
func isOfEarlierSeries(sortKey query.Optional, span query.Span) bool {
	if sortKey == "" || span.From == nil || sortKey > span.From.SortKey {
		return false
	}
	return span.To.Kind != query.Release || string(sortKey) < span.To.Series
}
