package overview

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"rocaudit/reports/charts"
	"rocaudit/reports/index"
	"rocaudit/reports/lists"
	"rocaudit/reports/page"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// Illustrate reads the figures, the charts and the search index of the overview's page.
func (o *Overview) Illustrate(tx *store.Tx) (extras page.Extras, err error) {
	if o.Changes == 0 {
		return extras, nil
	}
	// The search answers for every change, whether it counts or not.
	changes, err := query.LoadChanges(tx, query.InAllComponents{Of: o.scope.AtEveryStage()},
		slices.Concat(index.Details, charts.Details)...)
	if err != nil {
		return extras, err
	}
	var drawing errgroup.Group
	drawing.Go(func() error {
		plotter, err := charts.Load(tx, o.scope, o.countedAmong(changes), o.humans)
		if err == nil {
			extras.Figures, extras.Charts = o.figures(plotter), plotter.Charts()
		}
		return err
	})
	extras.Index, err = index.Load(tx, changes)
	err = cmp.Or(err, drawing.Wait())
	return extras, err
}

// countedAmong returns those of some changes that the overview counts.
func (o *Overview) countedAmong(changes []*query.Change) []*query.Change {
	return lists.Where(changes, func(c *query.Change) bool {
		_, isCounted := slices.BinarySearchFunc(o.counted, c.InItsComponent(), query.ComponentChange.Compare)
		return isCounted
	})
}

func (o *Overview) figures(plotter *charts.Plotter) []page.Figure {
	figures := []page.Figure{
		figure(o.Changes, "change", "changes"), figure(o.Commits, "commit", "commits"),
		figure(o.Contributors, "person", "people"), figure(len(plotter.Components), "component", "components"),
	}
	if len(plotter.Releases) > 0 {
		figures = append(figures, figure(plotter.Unreleased(), "awaits a release", "await a release"))
	}
	return figures
}

// pageBlocks has room for every contributor. It gives no ages, since a page is read long after it is made.
func (o *Overview) pageBlocks() []render.Block {
	blocks := []render.Block{
		render.Paragraph(o.componentNames()),
		render.Paragraph(render.Plain(o.Freshness.Describe(time.Time{}))),
		render.Paragraph(o.Uncounted.Sentence()),
		render.Section("Components"), o.componentTable(o.ordered()),
	}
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
