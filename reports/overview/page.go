package overview

import (
	"time"

	"rocaudit/reports/page"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// Illustrate reads the figures, the charts and the search index of the overview's page.
func (o *Overview) Illustrate(tx *store.Tx) (page.Extras, error) {
	if o.Changes == 0 {
		return page.Extras{}, nil
	}
	return page.Illustrate(tx, o.scope, o.people,
		page.Totals{Changes: o.Changes, Commits: o.Commits, People: o.Contributors, Counted: o.counted})
}

// pageBlocks has room for every contributor. It gives no ages, since a page is read long after it is made.
func (o *Overview) pageBlocks() []render.Block {
	blocks := []render.Block{
		render.Paragraph(render.Plain(o.Freshness.Describe(time.Time{}))),
		render.Paragraph(o.Remarks()),
		render.Section("Components"), o.componentTable(o.ordered()),
	}
	if len(o.everybody) > 0 {
		blocks = append(blocks, render.Section("Contributors"), o.everybodyTable())
	}
	if o.Shared.Changes+o.Shared.Tickets > 0 {
		blocks = append(blocks, render.Section("The newest work across components"), o.sharedTable())
	}
	return append(blocks, o.Blocks()...)
}
