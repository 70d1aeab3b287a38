package notes

import (
	"slices"

	"rocaudit/reports/render"
)

// supersede folds each change whose edit was replaced under the change whose edit holds.
func (c *Component) supersede(changes []*Change) {
	standing := map[string]*Change{}
	// From the newest, so that a later change has been judged before those that it replaced.
	for _, change := range slices.Backward(listedAs(Listed, changes)) {
		standing[change.Key] = change
		i := slices.IndexFunc(change.ReplacedBy, func(key string) bool { return standing[key] != nil })
		if i < 0 || c.changesAPI(change) {
			continue
		}
		last := standing[change.ReplacedBy[i]]
		change.Listing, change.SupersededBy, standing[change.Key] = Superseded, last.Key, last
		change.replacement = last
		last.Supersedes = slices.Insert(last.Supersedes, 0, change)
	}
}

func supersededFold(superseded []*Change) render.Folded {
	var list render.List
	for _, c := range superseded {
		by := render.Line(render.Dim(", replaced by "), commit(c.replacement.SHA, c.replacement.URL))
		list = append(list, render.Item{Text: render.Line(mention(c), by)})
	}
	return fold("Superseded by later changes", list)
}
