package people

import (
	"cmp"
	"fmt"
	"slices"

	"rocaudit/reports/query"
	"rocaudit/store"
)

// role is the part that somebody had in a change.
type role string

const (
	authorRole   role = "author"
	coAuthorRole role = "co-author"
	reviewerRole role = "reviewer"
)

// credit is a person's part in a change that is in the scope.
type credit struct {
	change   int64
	person   *person
	role     role
	org      query.Optional
	isImport bool
	pieces   []piece
}

// piece is a change in one component, as far as its files are in the scope.
type piece struct {
	change, commit    int64
	component, folder string
	at                query.Moment // when it landed, or else when it was written
	isImport          bool
	added, deleted    query.LineCount
}

// loadCredits returns everybody's credits for the changes that the scope has apart from their authors.
func loadCredits(tx *store.Tx, s *query.Scope, options ContributorsOptions) ([]credit, error) {
	everybody := *s
	everybody.People, everybody.Orgs = nil, nil
	pieces, err := loadPieces(tx, &everybody, options.Exclude)
	if err != nil {
		return nil, err
	}
	people, err := loadPeople(tx)
	if err != nil {
		return nil, err
	}
	var credits []credit
	var cr credit
	var key string
	err = tx.Each([]any{&cr.change, &cr.role, &key, &cr.org}, func() {
		if cr.pieces = pieces[cr.change]; cr.pieces != nil {
			cr.person, cr.isImport = people[key], cr.pieces[0].isImport && !options.Imports
			credits = append(credits, cr)
		}
	}, `SELECT change, role, person_key, org FROM derived_credits`)
	return credits, err
}

const (
	wholePieces = `SELECT change, commit_id, component, folder, ifnull(landed_at, authored_at),
			change IN derived_imports, cc.added, cc.deleted
		FROM picked cc JOIN derived_changes USING (change)`

	// filteredPieces sums the lines of the files that count: those that are not excluded, and meet a condition.
	// A piece is left out if it has files and none of them counts.
	filteredPieces = `SELECT change, commit_id, component, folder, at, change IN derived_imports,
			iif(max(unknown AND (counts OR path_id IS NULL)), NULL, ifnull(sum(counts * added), 0)),
			ifnull(sum(counts * deleted), 0)
		FROM (
			SELECT cc.change, cc.commit_id, component, folder, ifnull(landed_at, authored_at) AS at, d.added, d.deleted,
				p.id AS path_id,
				cc.added IS NULL AND ifnull(d.kind, 'missing') IN ('missing', 'oversized') AS unknown,
				p.id IS NOT NULL AND substr(p.path, 1, length(folder)) = folder
				AND NOT EXISTS (SELECT 1 FROM excluded g WHERE p.path GLOB g.value OR p.path GLOB folder || g.value)
				AND %s AS counts
			FROM picked cc JOIN derived_changes USING (change)
			LEFT JOIN fact_files f ON f.commit_id = cc.commit_id
			LEFT JOIN fact_paths p ON p.id = f.path_id
			LEFT JOIN fact_paths o ON o.id = f.old_path_id
			LEFT JOIN fact_diffs d ON d.id = f.diff_id
			LIMIT -1 -- keeps SQLite from working out "counts" anew for each use
		) GROUP BY change, component HAVING max(counts) OR count(path_id) = 0`
)

func loadPieces(tx *store.Tx, s *query.Scope, exclude []string) (map[int64][]piece, error) {
	statement, args := s.With(wholePieces)
	if len(s.Paths)+len(exclude) > 0 {
		statement, args = s.With(`, excluded AS MATERIALIZED (SELECT value FROM json_each(?))
			`+fmt.Sprintf(filteredPieces, s.IsWantedFile()), store.JSONList(query.PathPatterns(exclude)))
	}
	pieces := map[int64][]piece{}
	var p piece
	err := tx.Each([]any{&p.change, &p.commit, &p.component, &p.folder, &p.at, &p.isImport, &p.added, &p.deleted},
		func() { pieces[p.change] = append(pieces[p.change], p) }, statement, args...)
	return pieces, err
}

// at returns when the change first landed.
func (cr credit) at() query.Moment {
	return slices.MinFunc(cr.pieces, func(a, b piece) int { return cmp.Compare(a.at, b.at) }).at
}

// lines counts a change once, though it may have a piece in each of several components. Pieces in different folders
// of one monorepo commit add up. Pieces that are copies of each other do not, and the largest stands for them.
func (cr credit) lines() (added, deleted int64, known bool) {
	for _, first := range cr.pieces {
		var plus, minus int64
		var folders []string
		for _, p := range cr.pieces {
			if p.commit == first.commit && !slices.Contains(folders, p.folder) {
				plus, minus, folders = plus+p.added.Int64, minus+p.deleted.Int64, append(folders, p.folder)
			}
		}
		if !first.added.Valid {
			return 0, 0, false
		}
		if cmp.Or(cmp.Compare(plus+minus, added+deleted), cmp.Compare(plus, added)) > 0 {
			added, deleted = plus, minus
		}
	}
	return added, deleted, true
}
