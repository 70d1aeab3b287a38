package derive

import (
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release"
	"rocaudit/store/model"
)

// graph is where every commit stands.
type graph struct {
	*known
	layout        *component.Layout
	commitsByRepo [][]history.ID
	kinds         [][]model.RefKind // by repository and ref
}

// findLayout finds the components, each repository's mainlines, and where and when each commit landed.
func (k *known) findLayout(w *writer) *graph {
	g := k.newGraph()
	g.saveRefKinds(w)
	g.saveComponents(w)
	return g
}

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
	kind, _ := release.KindOf(ref, g.layout.Mainlines[repo], g.Names)
	return kind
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
