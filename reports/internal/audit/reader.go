package audit

import (
	"rocaudit/reports/internal/query"
	"rocaudit/store"
)

// reader reads what the checks ask for, once. After an error it reads nothing, so that checks need not handle one.
type reader struct {
	tx         *store.Tx
	err        error
	repos      map[int64]repository
	homes      map[string]home // by component
	refs       []query.TrackedRef
	components map[string]*component
	graph      *commitGraph // read on first use
}

type repository struct {
	id   int64
	name string
	url  query.Optional
}

// home is a component's own repository; repo is 0 for a project that only a monorepo has.
type home struct {
	name       string
	repo       int64
	isMonorepo bool
}

func selectRows[Row any](f *reader, fields func(*Row) []any, statement string, args ...any) (rows []Row) {
	if f.err == nil {
		rows, f.err = store.Select(f.tx, fields, statement, args...)
	}
	return rows
}

func selectColumn[Value any](f *reader, statement string, args ...any) []Value {
	return selectRows(f, func(v *Value) []any { return []any{v} }, statement, args...)
}

func (f *reader) each(into []any, visit func(), statement string, args ...any) {
	if f.err == nil {
		f.err = f.tx.Each(into, visit, statement, args...)
	}
}

func newReader(tx *store.Tx) *reader {
	f := &reader{tx: tx, repos: map[int64]repository{}, homes: map[string]home{}, components: map[string]*component{}}
	var r repository
	f.each([]any{&r.id, &r.name, &r.url}, func() { f.repos[r.id] = r }, `SELECT id, name, web_url FROM fact_repos`)
	var h home
	f.each([]any{&h.name, &h.repo, &h.isMonorepo}, func() { f.homes[query.FoldName(h.name)] = h }, `
		SELECT name, coalesce(repo_id, 0), is_monorepo FROM derived_components`)
	if f.err == nil {
		f.refs, f.err = query.LoadTrackedRefs(tx)
	}
	return f
}
