package conclude

import (
	"rocaudit/ingest/internal/facts"
	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/release"
	"rocaudit/ingest/internal/release/tracked"
	"rocaudit/store"
)

// releasesStage finds a component's releases, release branches and mainlines, and the changes that each holds.
var releasesStage = stage{
	draw: (*drawing).findReleases,
	saves: []step{
		(*drawing).saveChangeComponents,
		(*drawing).saveTrackedRefs,
		(*drawing).saveHoldings,
		(*drawing).saveUnneeded,
	},
}

func (c *drawing) findReleases() error {
	c.releases = release.Find(release.Input{
		History: c.h, Contents: c.contents, Changes: c.changes, Layout: c.layout, Homes: c.homes, Names: c.Names,
	}, c.redo)
	return nil
}

func (c *drawing) saveChangeComponents() error {
	const columns = `change, component, commit_id, repo_id, folder, landed_at,
		undone, status, first_release, evidence, added, deleted`
	return c.writeComponents("derived_change_components", columns, func(add func(...any)) {
		for id, home := range c.homesToRedo() {
			status := c.releases.Status(id, home.Component)
			added, deleted, known := c.h.Commits[home.Commit].Lines(home.Folder)
			add(int64(id), home.Component.Name, int64(home.Commit), c.h.Repos[home.Repo].ID, home.Folder,
				facts.OrNull(home.LandedAt), status.Undone, string(status.State), facts.OrNull(status.FirstRelease),
				facts.OrNull(string(status.Evidence)), facts.NullUnless(known, added), facts.NullUnless(known, deleted))
		}
	})
}

func (c *drawing) saveTrackedRefs() error {
	const columns = "component, position, kind, name, version, sort_key, repo_id, commit_id, dated_at, base_id"
	return c.writeComponents("derived_tracked_refs", columns, func(add func(...any)) {
		for _, each := range c.releases.Components {
			for position, t := range each.Refs {
				var sortKey any
				if t.Version != "" {
					sortKey = t.Version.SortKey()
				}
				add(each.Name, position, string(t.Kind), t.Name, facts.OrNull(string(t.Version)), sortKey,
					c.h.Repos[t.Repo].ID, t.Commit, facts.OrNull(t.DatedAt), facts.OrNull(t.Base))
			}
		}
	})
}

func (c *drawing) saveHoldings() error {
	const columns = "change, component, first_position, last_position, evidence, reverted"
	return c.writeComponents("derived_holdings", columns, func(add func(...any)) {
		for id, home := range c.homesToRedo() {
			for _, run := range c.releases.Status(id, home.Component).Runs {
				add(int64(id), home.Component.Name, int64(run.First), int64(run.Last), string(run.Evidence),
					run.Reverted)
			}
		}
	})
}

func (c *drawing) saveUnneeded() error {
	return c.writeComponents("derived_unneeded_gaps", "component, change, position", func(add func(...any)) {
		for _, each := range c.releases.Components {
			for _, gap := range each.Unneeded {
				add(each.Name, int64(gap.Change), gap.Position)
			}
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

// vanishedReleasesStage lists the release tags that an earlier sync saw and that are gone.
var vanishedReleasesStage = stage{saves: []step{(*drawing).saveVanishedReleases}}

func (c *drawing) saveVanishedReleases() error {
	type formerRef struct {
		history.Ref
		repo int64
	}
	gone, err := store.Select(c.tx, func(r *formerRef) []any { return []any{&r.repo, &r.Name} }, `
		SELECT repo_id, ref FROM fact_ref_events WHERE event = 'vanished' EXCEPT SELECT repo_id, ref FROM fact_refs`)
	if err != nil {
		return err
	}
	return c.write("derived_vanished_releases", "repo_id, ref", func(add func(...any)) {
		for _, ref := range gone {
			if kind, _ := c.Names.Classify(ref.Ref); kind == tracked.Release {
				add(ref.repo, ref.Name)
			}
		}
	})
}
