package overview

import (
	"strings"
	"time"

	"rocaudit/reports/internal/charts"
	"rocaudit/reports/internal/index"
	"rocaudit/reports/internal/page"
	"rocaudit/reports/internal/query"
	"rocaudit/reports/internal/render"
	"rocaudit/store"
)

// Illustrate reads the figures, the charts and the search index of the overview's page.
func (o *Overview) Illustrate(tx *store.Tx) (extras page.Extras, err error) {
	if o.Changes == 0 {
		return extras, nil
	}
	c, err := charts.Load(tx, o.scope)
	if err != nil {
		return extras, err
	}
	extras.Figures = []page.Figure{
		figure(o.Changes, "change", "changes"), figure(o.Commits, "commit", "commits"),
		figure(o.Contributors, "person", "people"),
		figure(len(c.Components), "component", "components"),
	}
	if waiting := c.Unreleased(); len(c.Releases) > 0 {
		extras.Figures = append(extras.Figures, figure(waiting, "awaits a release", "await a release"))
	}
	extras.Charts = c.Charts()
	// The search answers for every change, whether it counts or not.
	changes, err := query.LoadChanges(tx, o.scope.AtEveryStage())
	if err != nil {
		return extras, err
	}
	ids := make(query.ByID, len(changes))
	for i, change := range changes {
		ids[i] = change.ID
	}
	extras.Index, err = index.Load(tx, ids)
	return extras, err
}

// pageBlocks has room for every contributor. It gives no ages, since a page is read long after it is made.
func (o *Overview) pageBlocks() []render.Block {
	blocks := []render.Block{
		render.Paragraph(o.componentNames()),
		render.Paragraph(render.Plain(o.Freshness.Describe(time.Time{}))),
	}
	if rest := o.Uncounted.Sentence(); rest != nil {
		blocks = append(blocks, render.Paragraph(rest))
	}
	blocks = append(blocks, render.Section("Components"), o.componentTable(o.ordered()))
	if len(o.everybody) > 0 {
		blocks = append(blocks, render.Section("Contributors"), o.contributorTable(o.everybody))
	}
	if o.Shared.Changes+o.Shared.Tickets > 0 {
		blocks = append(blocks, render.Section("The newest work across components"), o.sharedTable())
	}
	return blocks
}

func (o *Overview) componentNames() render.Text {
	if len(o.Components) > fewComponents {
		return nil // their table follows
	}
	return render.Plain(strings.Join(query.ComponentNames(o.scope.Components), ", "))
}

func figure(n int, one, many string) page.Figure {
	if n == 1 {
		return page.Figure{Value: n, Label: one}
	}
	return page.Figure{Value: n, Label: many}
}
