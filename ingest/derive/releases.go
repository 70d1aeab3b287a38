package derive

import (
	"rocaudit/ingest/facts"
	"rocaudit/ingest/rules/release"
)

// releasesStage finds a component's releases, release branches and mainlines, and the changes that each holds.
var releasesStage = stage{
	draw: (*drawing).findReleases,
	saves: []step{
		(*drawing).saveChangeComponents,
		(*drawing).saveTrackedRefs,
		(*drawing).saveMonorepoTips,
		(*drawing).saveHoldings,
		(*drawing).saveGaps,
	},
}

func (c *drawing) findReleases() error {
	c.releases = release.Find(release.Input{
		History: c.h, Contents: c.contents, Changes: c.changes, Layout: c.layout, Names: c.Names,
		ChangesOf: c.changesOf, Homes: c.homes, Categories: c.categories, Fixes: c.fixes,
	}, c.redo)
	return nil
}

func (c *drawing) saveChangeComponents() error {
	const columns = `change, component, commit_id, repo_id, folder, landed_at, stage,
		undone, status, first_release, or_earlier, evidence, added, deleted`
	return c.writeComponents("derived_change_components", columns, func(add func(...any)) {
		for id, home := range c.homesToRedo() {
			status := c.releases.Status(id, home.Component)
			added, deleted, known := c.h.Commit(home.Commit).Lines(home.Folder)
			add(int64(id), home.Component.Name, int64(home.Commit), c.h.Repos[home.Repo].ID, home.Folder,
				facts.OrNull(home.LandedAt), string(status.Stage), status.Undone, string(status.State),
				facts.OrNull(status.FirstRelease), status.OrEarlier, facts.OrNull(string(status.Evidence)),
				facts.NullUnless(known, added), facts.NullUnless(known, deleted))
		}
	})
}

// siblingsStage finds the changes that a fork of a component lacks.
var siblingsStage = stage{draw: (*drawing).findSiblingGaps, saves: []step{(*drawing).saveSiblingGaps}}

func (c *drawing) findSiblingGaps() error {
	c.gaps = c.releases.SiblingGaps()
	return nil
}

func (c *drawing) saveSiblingGaps() error {
	return c.writeComponents("derived_sibling_gaps", "change, component, source, path", func(add func(...any)) {
		for _, gap := range c.gaps {
			add(int64(gap.Change), gap.Component.Name, gap.Source.Name, gap.Path)
		}
	})
}
