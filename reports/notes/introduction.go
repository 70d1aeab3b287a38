package notes

import (
	"strings"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// mostFeatures is as many as one sentence can name.
const mostFeatures = 12

// introduction is the paragraph that the brief notes give a new component.
func (n *Notes) introduction(c *Component, settings Settings) render.Text {
	changes := of(c.Name, n.Changes)
	size := render.Plainf("It has had %s by %s.", render.Plural(len(counted(changes)), "change", "changes"),
		render.Plural(len(contributors(changes)), "person", "people"))
	origin := render.Plainf("New here: %s is its oldest tag.", c.To)
	if c.To == "" {
		origin = render.Plainf("New since %s.", n.Release.From)
	}
	features := c.features(settings)
	if len(features) == 0 {
		return render.Join(" ", origin, size)
	}
	if more := len(features) - mostFeatures; more > 0 {
		features = append(features[:mostFeatures], render.Plainf("and %d more", more))
	}
	return render.Line(render.Join(" ", origin, size), render.Plain(" It brings: "), render.Join("; ", features...),
		render.Plain("."))
}

// features returns what a component's changelog says that it added, or failing that, its weightiest additions.
func (c *Component) features(settings Settings) (features []render.Text) {
	for _, entry := range c.briefEntries() {
		if entry.Category == query.Added {
			features = append(features, title(strings.TrimRight(entry.Text, ".:")))
		}
	}
	if len(features) > 0 {
		return features
	}
	for _, highlight := range c.highlights(settings) {
		if highlight.Changes[0].Category == query.Added {
			features = append(features, title(highlight.Text))
		}
	}
	return features
}
