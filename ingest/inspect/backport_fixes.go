package inspect

import (
	"slices"

	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/store"
	"rocaudit/store/model"
)

// fixesToLinesOf returns the fixes that delete or change a line which a pick adds. A line that the file had
// elsewhere already does not count.
func (b *backport) fixesToLinesOf(p *pickable) (fixes []int64) {
	type row struct {
		change       int64
		before       model.OID
		added, later int64 // diffs
	}
	rows, err := store.Select(b.tx,
		func(r *row) []any { return []any{&r.change, (*oid)(&r.before), &r.added, &r.later} }, `
		SELECT ch.change, diff.old_blob, own.diff_id, later.diff_id FROM fact_files own
		CROSS JOIN fact_diffs diff ON diff.id = own.diff_id
		CROSS JOIN fact_files later ON later.path_id = own.path_id
		CROSS JOIN fact_commits c ON c.id = later.commit_id `+commitJoins+`
		WHERE own.commit_id = ?1 AND ch.fix IS NOT NULL
			AND c.committed_at > (SELECT committed_at FROM derived_changes WHERE change = ?2)`, p.id, p.Change)
	b.fail(err)
	for _, r := range rows {
		later := b.marksOf(r.later)
		undone := slices.DeleteFunc(b.marksOf(r.added).Lines(), func(mark fingerprint.Mark) bool {
			_, isUndone := slices.BinarySearch(later, mark.Inverse())
			return mark.Removed() || mark.IsWeak() || !isUndone
		})
		if len(undone) == 0 {
			continue
		}
		before := fingerprint.OfFile(b.files.Blob(r.before))
		if slices.ContainsFunc(undone, func(mark fingerprint.Mark) bool { return before.Count(mark) == 0 }) {
			fixes = appendNew(fixes, r.change)
		}
	}
	return fixes
}
