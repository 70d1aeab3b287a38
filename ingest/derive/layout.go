package derive

import (
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release"
	"rocaudit/ingest/rules/release/tracked"
)

// layoutStage finds the components, each repository's mainlines, and where and when each commit landed.
var layoutStage = stage{
	draw:  (*drawing).findLayout,
	saves: []step{(*drawing).saveRefKinds, (*drawing).saveComponents},
}

func (c *drawing) findLayout() error {
	c.layout, c.commitsByRepo = component.Find(c.h), c.h.CommitsByRepo()
	c.kinds = make([][]tracked.Kind, len(c.h.Repos))
	for index, repo := range c.h.Repos {
		for _, ref := range repo.Refs {
			c.kinds[index] = append(c.kinds[index], c.kindOf(index, ref))
		}
	}
	return nil
}

func (c *drawing) kindOf(repo int, ref history.Ref) tracked.Kind {
	kind, _ := release.KindOf(ref, c.layout.Mainlines[repo], c.Names)
	return kind
}

func (c *drawing) saveRefKinds() error {
	return c.write("derived_refs", "repo_id, ref, short_name, kind", func(add func(...any)) {
		for index, repo := range c.h.Repos {
			for i, ref := range repo.Refs {
				add(repo.ID, ref.Name, ref.Short(), string(c.kinds[index][i]))
			}
		}
	})
}

func (c *drawing) saveComponents() error {
	return c.write("derived_components", "name, position, repo_id, is_monorepo", func(add func(...any)) {
		for _, each := range c.layout.Components {
			if each.Repo == component.NoRepo {
				add(each.Name, nil, nil, false)
			} else {
				add(each.Name, each.Repo, c.h.Repos[each.Repo].ID, each.IsMonorepo)
			}
		}
	})
}
