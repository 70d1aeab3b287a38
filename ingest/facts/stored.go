package facts

import (
	"cmp"
	"database/sql"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/store"
)

// Stored finds the stored commits, paths and diffs that a history or a scan asks for. It is safe for concurrent use.
type Stored struct {
	tx                 *store.Tx
	lastPath, lastDiff int32
	paths              map[int32]*history.Path // those that Fill has read; used only while a query has its turn
}

// LastIDs returns the highest ids that were taken when the history was loaded.
func (s *Stored) LastIDs() (path, diff int32) { return s.lastPath, s.lastDiff }

// Fill sets all but the Message of some commits, which have their Node and are in the order of their ids.
func (s *Stored) Fill(commits []*history.Commit) error {
	ids, byID := make([]history.ID, len(commits)), make(map[history.ID]*history.Commit, len(commits))
	for i, c := range commits {
		ids[i], byID[c.ID] = c.ID, c
	}
	list := store.JSONList(ids)
	if err := s.fillTexts(list, commits); err != nil {
		return err
	}
	if err := s.fillFiles(list, byID); err != nil {
		return err
	}
	for _, c := range commits {
		slices.SortFunc(c.Files, func(a, b history.File) int { return strings.Compare(a.Path.Name, b.Path.Name) })
	}
	return nil
}

func (s *Stored) fillTexts(ids string, commits []*history.Commit) error {
	var row history.Commit
	var tree sql.RawBytes
	into := []any{
		&tree, &row.Author.Name, &row.Author.Email, &row.Committer.Name, &row.Committer.Email,
		(*int64)(&row.Patch), &row.Oversized, &row.Text,
	}
	err := s.tx.Each(into, func() {
		row.Node, row.Tree = commits[0].Node, oidOf(tree)
		*commits[0], commits = row, commits[1:]
	}, `SELECT tree, author_name, author_email, committer_name, committer_email, ifnull(patch, 0), oversized, message
		FROM json_each(?) wanted CROSS JOIN fact_commits c ON c.id = wanted.value`, ids)
	if err == nil && len(commits) > 0 {
		return damaged("fact_commits")
	}
	return err
}

func (s *Stored) fillFiles(ids string, commits map[history.ID]*history.Commit) error {
	var commit, pathID, oldPathID int64
	var name, oldName sql.RawBytes
	var diff diffRow
	isWhole := true
	err := s.tx.Each(append([]any{&commit, &pathID, &name, &oldPathID, &oldName}, diff.fields()...), func() {
		c := commits[history.ID(commit)]
		c.Files = append(c.Files,
			history.File{Path: s.path(pathID, name), OldPath: s.path(oldPathID, oldName), Diff: diff.value()})
		isWhole = isWhole && name != nil && diff.id != 0
	}, `SELECT commit_id, path_id, p.path, ifnull(old_path_id, 0), old.path, `+diffColumns+`
		FROM json_each(?) wanted CROSS JOIN fact_files ON commit_id = wanted.value
		LEFT JOIN fact_paths p ON p.id = path_id LEFT JOIN fact_paths old ON old.id = old_path_id
		LEFT JOIN fact_diffs d ON d.id = diff_id`, ids)
	if !isWhole {
		return damaged("fact_paths or fact_diffs")
	}
	return err
}

// path returns nil for the id 0.
func (s *Stored) path(id int64, name []byte) *history.Path {
	if s.paths[int32(id)] == nil && id != 0 {
		s.paths[int32(id)] = &history.Path{ID: int32(id), Name: string(name)}
	}
	return s.paths[int32(id)]
}

// PathsNamed returns the stored ones among some paths.
func (s *Stored) PathsNamed(names []string) (paths []*history.Path, err error) {
	if s.lastPath == 0 {
		return nil, nil // a first sync need not wait for its turn
	}
	var path history.Path
	err = s.tx.Each([]any{&path.ID, &path.Name}, func() { paths = append(paths, new(path)) },
		`SELECT p.id, p.path FROM json_each(?) wanted CROSS JOIN fact_paths p ON p.path = wanted.value`,
		store.JSONList(names))
	return paths, err
}

// MissingDiffs returns those whose blobs were not to be had.
func (s *Stored) MissingDiffs() ([]*history.Diff, error) { return loadDiffs(s.tx, missingDiffs) }

const missingDiffs = `kind = 'missing'`

// AllDiffs returns every stored diff.
func (s *Stored) AllDiffs() ([]*history.Diff, error) { return loadDiffs(s.tx, "true") }

// CommitsWith returns those that have one of some diffs.
func (s *Stored) CommitsWith(diffs []*history.Diff) ([]history.ID, error) {
	ids := make([]int32, len(diffs))
	for i, diff := range diffs {
		ids[i] = diff.ID
	}
	return store.Column[history.ID](s.tx,
		`SELECT DISTINCT commit_id FROM fact_files WHERE diff_id IN (SELECT value FROM json_each(?))`,
		store.JSONList(ids))
}

func loadDiffs(tx *store.Tx, condition string) (diffs []*history.Diff, err error) {
	var row diffRow
	err = tx.Each(row.fields(), func() { diffs = append(diffs, row.value()) },
		`SELECT `+diffColumns+` FROM fact_diffs d WHERE `+condition)
	return diffs, err
}

// diffColumns leaves out the usual kind, which would be a new string for each row.
const diffColumns = `ifnull(d.id, 0), old_blob, new_blob, ifnull(role, 0), nullif(kind, 'text'),
	ifnull(added, 0), ifnull(deleted, 0), ifnull(d.patch, 0)`

type diffRow struct {
	before, after, kind             sql.RawBytes
	id, role, added, deleted, patch int64
}

func (r *diffRow) fields() []any {
	return []any{&r.id, &r.before, &r.after, &r.role, &r.kind, &r.added, &r.deleted, &r.patch}
}

func (r *diffRow) value() *history.Diff {
	return &history.Diff{
		Pair: history.Pair{Old: oidOf(r.before), New: oidOf(r.after), Role: uint8(r.role)},
		ID:   int32(r.id), Kind: cmp.Or(history.DiffKind(r.kind), history.Text),
		Added: int32(r.added), Deleted: int32(r.deleted), Patch: fingerprint.Patch(r.patch),
	}
}
