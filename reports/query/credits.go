package query

import (
	"cmp"
	"fmt"
	"slices"

	"rocaudit/store"
	"rocaudit/store/model"
)

// Credit is a person's part in a change that is in a scope.
type Credit struct {
	Change int64
	Person *Person
	Role   model.Role
	Org    model.Optional
	Pieces []Piece

	IsImport bool
}

// Piece is a change in one component, as far as its files are in the scope.
type Piece struct {
	Commit            int64
	Component, Folder string
	At                Moment         // when it landed, or else when it was written
	IsIgnored         bool           // .git-blame-ignore-revs lists a copy
	Committer         model.Optional // the key of who committed it for its author
	Added, Deleted    LineCount
}

// IsAuthors is false for a co-author or a reviewer.
func (cr Credit) IsAuthors() bool { return cr.Role == model.Author }

// At returns when the change first landed.
func (cr Credit) At() Moment {
	return slices.MinFunc(cr.Pieces, func(a, b Piece) int { return cmp.Compare(a.At, b.At) }).At
}

// Lines counts a change once, though it may have a piece in each of several components. Pieces in different folders
// of one monorepo commit add up. Pieces that are copies of each other do not, and the largest stands for them.
func (cr Credit) Lines() (added, deleted int64, known bool) {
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

const (
	isIgnored = `change IN (SELECT change FROM bulk_changes JOIN derived_changes ON key = change_key
		WHERE reason = 'blame-ignored')`
	pieceColumns = `change, commit_id, component, folder, at, ` + isIgnored + `,
		(SELECT person_key FROM derived_committers x WHERE x.change = piece.change AND x.component = piece.component)`

	wholePieces = `SELECT ` + pieceColumns + `, added, deleted FROM (
		SELECT cc.*, ifnull(landed_at, authored_at) AS at FROM picked cc JOIN derived_changes USING (change)) piece`

	// withExcluded takes the patterns, and isExcluded tests the row p of fact_paths against them.
	withExcluded = `, excluded AS MATERIALIZED (SELECT value FROM json_each(?)) `
	isExcluded   = `EXISTS (SELECT 1 FROM excluded g WHERE p.path GLOB g.value OR p.path GLOB folder || g.value)`

	// filteredPieces sums the lines of the files that count: those that are not excluded, and meet a condition.
	// A piece is left out if it has files and none of them counts.
	filteredPieces = withExcluded + `SELECT ` + pieceColumns + `,
			iif(max(unknown AND (counts OR path_id IS NULL)), NULL, ifnull(sum(counts * added), 0)),
			ifnull(sum(counts * deleted), 0)
		FROM (
			SELECT cc.change, cc.commit_id, component, folder, ifnull(landed_at, authored_at) AS at, d.added, d.deleted,
				p.id AS path_id,
				cc.added IS NULL AND ifnull(d.kind, 'missing') IN ('missing', 'oversized') AS unknown,
				p.id IS NOT NULL AND substr(p.path, 1, length(folder)) = folder AND NOT ` + isExcluded + `
				AND %s AS counts
			FROM picked cc JOIN derived_changes USING (change)
			LEFT JOIN fact_files f ON f.commit_id = cc.commit_id
			LEFT JOIN fact_paths p ON p.id = f.path_id
			LEFT JOIN fact_paths o ON o.id = f.old_path_id
			LEFT JOIN fact_diffs d ON d.id = f.diff_id
			LIMIT -1 -- keeps SQLite from working out "counts" anew for each use
		) piece GROUP BY change, component HAVING max(counts) OR count(path_id) = 0`
)

// ByAnybody returns the same scope with no regard to authors and organisations.
func (s *Scope) ByAnybody() *Scope {
	wider := *s
	wider.People, wider.Orgs = nil, nil
	return &wider
}

// AtAnyTime returns the same scope with no regard to periods and releases.
func (s *Scope) AtAnyTime() *Scope {
	wider := *s
	wider.Period, wider.Releases = Period{Zone: s.Period.Zone}, nil
	return &wider
}

// Credits returns all credits for the scope's changes, leaving out some paths.
func (s *Scope) Credits(tx *store.Tx, people People, exclude []string) ([]Credit, error) {
	statement, args := s.With(wholePieces)
	if len(s.Paths)+len(exclude) > 0 {
		statement, args = s.With(fmt.Sprintf(filteredPieces, s.IsWantedFile()), store.JSONList(PathPatterns(exclude)))
	}
	pieces := map[int64][]Piece{}
	var cr Credit
	var p Piece
	err := tx.Each([]any{
		&cr.Change, &p.Commit, &p.Component, &p.Folder, &p.At, &p.IsIgnored, &p.Committer, &p.Added, &p.Deleted,
	}, func() { pieces[cr.Change] = append(pieces[cr.Change], p) }, statement, args...)
	if err != nil {
		return nil, err
	}
	var credits []Credit
	var key string
	err = tx.Each([]any{&cr.Change, &cr.Role, &key, &cr.Org, &cr.IsImport}, func() {
		if cr.Person, cr.Pieces = people[key], pieces[cr.Change]; cr.Pieces != nil {
			credits = append(credits, cr)
		}
	}, `SELECT change, role, person_key, org, change IN derived_imports FROM derived_credits`)
	return credits, err
}

// FileEdit is what a landed change did to one file of a component.
type FileEdit struct {
	Change        int64
	Component     string
	PersonKey     string
	At            Moment
	IsBulk        bool // an import, or ignored by blame
	Path, OldPath string
	Deletes       bool
}

// EachFileEdit visits the edits of the scope's changes in the order of their landing, leaving out some paths.
func (s *Scope) EachFileEdit(tx *store.Tx, exclude []string, visit func(FileEdit)) error {
	statement, args := s.With(withExcluded+`, ordered AS (
			SELECT change, component, folder, commit_id, person_key, landed_at,
				change IN derived_imports OR `+isIgnored+` AS is_bulk
			FROM picked JOIN derived_changes USING (change) WHERE landed_at IS NOT NULL
			ORDER BY landed_at, committed_at, key LIMIT -1)
		SELECT change, component, person_key, landed_at, is_bulk, substr(p.path, length(folder) + 1),
			substr(ifnull(o.path, p.path), length(folder) + 1), d.new_blob IS NULL
		FROM ordered CROSS JOIN fact_files f USING (commit_id) CROSS JOIN fact_paths p ON p.id = f.path_id
		CROSS JOIN fact_diffs d ON d.id = f.diff_id
		LEFT JOIN fact_paths o ON o.id = f.old_path_id AND substr(o.path, 1, length(folder)) = folder
		WHERE substr(p.path, 1, length(folder)) = folder AND NOT `+isExcluded, store.JSONList(PathPatterns(exclude)))
	var e FileEdit
	return tx.Each([]any{&e.Change, &e.Component, &e.PersonKey, &e.At, &e.IsBulk, &e.Path, &e.OldPath, &e.Deletes},
		func() { visit(e) }, statement, args...)
}
