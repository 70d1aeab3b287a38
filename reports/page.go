package reports

import (
	"context"
	"slices"
	"strings"
	"time"

	"rocaudit/reports/internal/page"
	"rocaudit/reports/internal/render"
	"rocaudit/store"
)

// searchableRows is the longest list that also gets the search. With it, a longer one would double an
// already large page, and its table has a filter.
const searchableRows = 10000

// Illustrate reads what only HTML shows: the search, and the charts of an overview.
func (r *Report) Illustrate(ctx context.Context, db *store.DB) error {
	return db.Transact(ctx, func(tx *store.Tx) (err error) {
		if o, isOverview := r.document.Data.(*overview); isOverview {
			r.extras, err = o.illustrate(tx)
		} else if keys := r.changeKeys(); len(keys) > 0 && len(keys) <= searchableRows {
			r.extras.Index, err = loadIndex(tx, keys)
		}
		return err
	})
}

// changeKeys returns the changes that the report lists.
func (r *Report) changeKeys() (keys []string) {
	records := r.document.Records
	if column := slices.Index(records.Columns, "change_key"); column >= 0 {
		for _, row := range records.Rows {
			keys = append(keys, row[column])
		}
	}
	return keys
}

func (o *overview) illustrate(tx *store.Tx) (extras page.Extras, err error) {
	if o.Changes == 0 {
		return extras, nil
	}
	c, err := o.scope.loadCharter(tx)
	if err != nil {
		return extras, err
	}
	extras.Figures = []page.Figure{
		figure(o.Changes, "change", "changes"), figure(o.Commits, "commit", "commits"), figure(o.Contributors, "person", "people"),
		figure(len(c.components), "component", "components"),
	}
	if waiting := c.unreleased(); len(c.releases) > 0 {
		extras.Figures = append(extras.Figures, figure(waiting, "awaits a release", "await a release"))
	}
	extras.Charts, extras.Blocks = c.charts(), o.pageBlocks()
	extras.Index, err = loadIndex(tx, c.keys())
	return extras, err
}

// pageBlocks has room for every contributor. It gives no ages, since a page is read long after it is made.
func (o *overview) pageBlocks() []render.Block {
	blocks := []render.Block{
		render.Paragraph(render.Plain(strings.Join(componentNames(o.scope.components), ", "))),
		render.Paragraph(render.Plain(o.Freshness.describe(time.Time{}))),
		render.Section("Components"), o.componentTable(),
	}
	if len(o.everybody) > 0 {
		blocks = append(blocks, render.Section("Contributors"), o.contributorTable(o.everybody))
	}
	if o.Shared.Changes+o.Shared.Tickets > 0 {
		blocks = append(blocks, render.Section("The newest work across components"), o.sharedTable())
	}
	return blocks
}

func figure(n int, one, many string) page.Figure {
	if n == 1 {
		return page.Figure{Value: n, Label: one}
	}
	return page.Figure{Value: n, Label: many}
}

// taggedRelease is a release of one component.
type taggedRelease struct {
	component, tag string
	rank           int
	at             moment
}

// loadReleases returns every component's releases, the highest version first.
func loadReleases(tx *store.Tx) ([]taggedRelease, error) {
	return store.Select(tx, func(r *taggedRelease) []any { return []any{&r.component, &r.tag, &r.rank, &r.at} },
		`SELECT component, name, rank, dated_at FROM derived_targets WHERE kind = 'release' ORDER BY sort_key DESC, name DESC, component`)
}
