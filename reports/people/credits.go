package people

import (
	"cmp"
	"slices"

	"rocaudit/reports/query"
	"rocaudit/store/model"
)

// credit is a person's part in a change, as the report counts it.
type credit struct {
	query.Credit
	isImport bool
}

func (cr credit) isAuthors() bool { return cr.Role == model.Author }

// at returns when the change first landed.
func (cr credit) at() query.Moment {
	return slices.MinFunc(cr.Pieces, func(a, b query.Piece) int { return cmp.Compare(a.At, b.At) }).At
}

// lines counts a change once, though it may have a piece in each of several components. Pieces in different folders
// of one monorepo commit add up. Pieces that are copies of each other do not, and the largest stands for them.
func (cr credit) lines() (added, deleted int64, known bool) {
	for _, first := range cr.Pieces {
		var plus, minus int64
		var folders []string
		for _, p := range cr.Pieces {
			if p.Commit == first.Commit && !slices.Contains(folders, p.Folder) {
				plus, minus, folders = plus+p.Added.Int64, minus+p.Deleted.Int64, append(folders, p.Folder)
			}
		}
		if !first.Added.Valid {
			return 0, 0, false
		}
		if cmp.Or(cmp.Compare(plus+minus, added+deleted), cmp.Compare(plus, added)) > 0 {
			added, deleted = plus, minus
		}
	}
	return added, deleted, true
}
