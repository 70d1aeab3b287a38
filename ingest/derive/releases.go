package derive

import (
	"rocaudit/ingest/facts"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release"
)

// followed is what each version of the redone components holds.
type followed struct {
	*described
	releases *release.Releases
	stored   map[*component.Component]int // how many refs keep their rows; nil in a sync
}

func (d *described) follow() *followed {
	return &followed{described: d, releases: release.Find(release.Input{
		History: d.h, Contents: d.contents, Changes: d.changes.Changes, Layout: d.layout, Names: d.Names,
		ChangesOf: d.changesOf, Homes: d.homes, Categories: d.categories, Fixes: d.fixes, Extra: d.extra,
	}, d.redo)}
}

// findReleases finds each component's releases, release branches and mainlines, and the changes that each holds.
func (d *described) findReleases(w *writer) *followed {
	r := d.follow()
	r.saveChangeComponents(w)
	r.saveRefs(w)
	return r
}

func (r *followed) saveRefs(w *writer) {
	r.saveTrackedRefs(w)
	w.do(r.saveMonorepoTips)
	r.saveHoldings(w)
	r.saveGaps(w)
	r.saveLineLinks(w)
}

func (r *followed) saveChangeComponents(w *writer) {
	const columns = `change, component, commit_id, repo_id, folder, landed_at, stage,
		undone, status, first_release, or_earlier, evidence, added, deleted`
	w.components("derived_change_components", columns, func(add func(...any)) {
		for id, home := range r.homesToRedo() {
			status := r.releases.Status(id, home.Component)
			added, deleted, known := r.h.Commit(home.Commit).Lines(home.Folder)
			add(int64(id), home.Component.Name, int64(home.Commit), r.h.Repos[home.Repo].ID, home.Folder,
				facts.OrNull(home.LandedAt), string(status.Stage), status.Undone, string(status.State),
				facts.OrNull(status.FirstRelease), status.OrEarlier, facts.OrNull(string(status.Evidence)),
				facts.NullUnless(known, added), facts.NullUnless(known, deleted))
		}
	})
}

func (r *followed) saveLineLinks(w *writer) {
	w.components("derived_line_links", "change, component, other, relation", func(add func(...any)) {
		for _, each := range r.releases.Components {
			for _, link := range each.LineLinks {
				add(int64(link.Change), each.Name, int64(link.Other), string(link.Relation))
			}
		}
	})
}

// findSiblingGaps finds the changes that a fork of a component lacks.
func (r *followed) findSiblingGaps(w *writer) {
	gaps := r.releases.SiblingGaps()
	w.components("derived_sibling_gaps", "change, component, source, path", func(add func(...any)) {
		for _, gap := range gaps {
			add(int64(gap.Change), gap.Component.Name, gap.Source.Name, gap.Path)
		}
	})
}
