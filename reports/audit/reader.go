package audit

import (
	"rocaudit/reports/api"
	"rocaudit/reports/query"
	"rocaudit/store"
)

// reader reads what the checks ask for, once. After an error it reads nothing, so that checks need not handle one.
type reader struct {
	tx          *store.Tx
	err         error
	repos       map[int64]repository
	homes       map[string]home // by component
	refs        []query.TrackedRef
	components  map[string]*component
	suspects    map[string]map[string][]int64 // by statement and component
	comparisons map[step]*api.Comparison
	changelogs  map[string][]changelogEdit   // by component; read on first use
	landings    map[componentInRepo]landings // read on first use
}

type repository struct {
	id   int64
	name string
	url  query.Optional
}

// home is a component's own repository; repo is 0 for a project that only a monorepo has.
type home struct {
	name string
	repo int64
}

func newReader(tx *store.Tx) *reader {
	r := &reader{
		tx: tx, repos: map[int64]repository{}, homes: map[string]home{}, components: map[string]*component{},
		suspects: map[string]map[string][]int64{}, comparisons: map[step]*api.Comparison{},
	}
	var repo repository
	r.each([]any{&repo.id, &repo.name, &repo.url}, func() { r.repos[repo.id] = repo },
		`SELECT id, name, web_url FROM fact_repos`)
	var h home
	r.each([]any{&h.name, &h.repo}, func() { r.homes[query.FoldName(h.name)] = h },
		`SELECT name, coalesce(repo_id, 0) FROM derived_components`)
	if r.err == nil {
		r.refs, r.err = query.LoadTrackedRefs(tx)
	}
	return r
}

func (r *reader) each(into []any, visit func(), statement string, args ...any) {
	if r.err == nil {
		r.err = r.tx.Each(into, visit, statement, args...)
	}
}

// get scans the one row of a statement. With no row, the variables keep their values.
func (r *reader) get(into []any, statement string, args ...any) {
	if r.err == nil {
		r.err = r.tx.Get(into, statement, args...)
	}
}

func selectRows[Row any](r *reader, fields func(*Row) []any, statement string, args ...any) (rows []Row) {
	if r.err == nil {
		rows, r.err = store.Select(r.tx, fields, statement, args...)
	}
	return rows
}

// suspectsIn returns a component's changes among the rows (component, change) of a statement.
// The statement runs once for all components, since it reads a whole table.
func (comp *component) suspectsIn(statement string) []*change {
	if comp.suspects[statement] == nil {
		byComponent := map[string][]int64{}
		var name string
		var id int64
		comp.each([]any{&name, &id}, func() { byComponent[name] = append(byComponent[name], id) }, statement)
		comp.suspects[statement] = byComponent
	}
	return comp.changes(comp.suspects[statement][comp.name])
}

// changesNamed returns the changes with a copy whose SHA or Change-Id starts so.
func (r *reader) changesNamed(prefix string) (ids []int64) {
	if r.err == nil {
		ids, r.err = query.ChangesNamed(r.tx, prefix)
	}
	return ids
}
