package conclude

import (
	"rocaudit/ingest/internal/component"
	"rocaudit/ingest/internal/facts"
	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/release"
	"rocaudit/ingest/internal/release/tracked"
)

// layoutStage finds the components, each repository's mainlines, and where and when each commit landed.
var layoutStage = stage{
	draw: (*drawing).findLayout,
	saves: []step{
		(*drawing).saveRefKinds,
		(*drawing).saveComponents,
		(*drawing).saveCommitComponents,
	},
}

func (c *drawing) findLayout() error {
	c.layout = component.Find(c.h)
	return nil
}

func (c *drawing) kindOf(repo int, ref history.Ref) tracked.Kind {
	kind, _ := release.KindOf(ref, c.layout.Mainlines[repo], c.Names)
	return kind
}

func (c *drawing) saveRefKinds() error {
	return c.write("derived_refs", "repo_id, ref, short_name, kind", func(add func(...any)) {
		for index, repo := range c.h.Repos {
			for _, ref := range repo.Refs {
				add(repo.ID, ref.Name, ref.Short(), string(c.kindOf(index, ref)))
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

func (c *drawing) saveCommitComponents() error {
	const columns = "commit_id, repo_id, component, folder, landed_at"
	return c.write("derived_commit_components", columns, func(add func(...any)) {
		for id, components := range c.layout.OfCommit {
			for _, in := range components {
				add(int64(id), c.h.Repos[in.Repo].ID, in.Component.Name, in.Folder, facts.OrNull(in.LandedAt))
			}
		}
	})
}
