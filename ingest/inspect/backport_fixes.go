package inspect

import (
	"cmp"
	"slices"

	"rocaudit/ingest/parse/fingerprint"
)

// fixesToLinesOf returns the fixes that delete or change a line which a pick adds. A line that the file had
// elsewhere already does not count.
func (b *backport) fixesToLinesOf(p *pickable) (fixes []int64, err error) {
	type row struct {
		change       int64
		before       oid
		added, later int64 // diffs
	}
	var rows []row
	var r row
	err = b.tx.Each([]any{&r.change, &r.before, &r.added, &r.later}, func() { rows = append(rows, r) }, `
		SELECT ch.change, diff.old_blob, own.diff_id, later.diff_id FROM fact_files own
		CROSS JOIN fact_diffs diff ON diff.id = own.diff_id
		CROSS JOIN fact_files later ON later.path_id = own.path_id
		CROSS JOIN fact_commits c ON c.id = later.commit_id `+commitJoins+`
		WHERE own.commit_id = ?1 AND ch.fix IS NOT NULL
			AND c.committed_at > (SELECT committed_at FROM derived_changes WHERE change = ?2)`, p.id, p.Change)
	linesBefore := map[oid]fingerprint.Marks{}
	for _, r := range rows {
		added, addedErr := b.marks.Read(b.tx, r.added)
		later, laterErr := b.marks.Read(b.tx, r.later)
		err = cmp.Or(err, addedErr, laterErr)
		for _, mark := range added.Lines() {
			if _, isUndone := slices.BinarySearch(later, mark.Inverse()); mark.Removed() || mark.IsWeak() || !isUndone {
				continue
			}
			if _, isRead := linesBefore[r.before]; !isRead {
				content, readErr := b.readIfThere(r.before)
				linesBefore[r.before], err = fingerprint.OfFile(content), cmp.Or(err, readErr)
			}
			if linesBefore[r.before].Count(mark) == 0 {
				fixes = appendNew(fixes, r.change)
			}
		}
	}
	return fixes, err
}
