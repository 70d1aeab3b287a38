package derive

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/component"
	"rocaudit/store/model"
)

// graph is where every commit stands.
type graph struct {
	*known
	layout        *component.Layout
	commitsByRepo [][]history.ID
	kinds         [][]model.RefKind // by repository and ref
}

// newGraph finds the components, each repository's mainlines, and where and when each commit landed.
func (k *known) newGraph() *graph {
	g := &graph{k, component.Find(k.h), k.h.CommitsByRepo(), make([][]model.RefKind, len(k.h.Repos))}
	for index, repo := range k.h.Repos {
		for _, ref := range repo.Refs {
			g.kinds[index] = append(g.kinds[index], g.kindOf(index, ref))
		}
	}
	return g
}

func (g *graph) kindOf(repo int, ref history.Ref) model.RefKind {
	if slices.Contains(g.layout.Mainlines[repo], ref) {
		return model.Mainline
	}
	return g.Names.Classify(ref).Kind
}

func (g *graph) componentsBesides(names []string) []*component.Component {
	isNamed := func(c *component.Component) bool { return slices.Contains(names, c.Name) }
	return slices.DeleteFunc(slices.Clone(g.layout.Components), isNamed)
}

func (g *graph) saveRefKinds(w *writer) {
	w.whole("derived_refs", "repo_id, ref, short_name, kind", func(add func(...any)) {
		for index, repo := range g.h.Repos {
			for i, ref := range repo.Refs {
				add(repo.ID, ref.Name, ref.Short(), string(g.kinds[index][i]))
			}
		}
	})
}

func (g *graph) saveComponents(w *writer) {
	w.whole("derived_components", "name, position, repo_id, is_monorepo", func(add func(...any)) {
		for _, each := range g.layout.Components {
			if each.Repo == component.NoRepo {
				add(each.Name, nil, nil, false)
			} else {
				add(each.Name, each.Repo, g.h.Repos[each.Repo].ID, each.IsMonorepo)
			}
		}
	})
}
