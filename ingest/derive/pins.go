package derive

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/pins"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/pin"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store"
)

// followPins finds the nightlies of each repository that pins, and what its pins point at.
func (g *graph) followPins() (*pin.Pins, error) {
	in := pin.Input{History: g.h, Layout: g.layout, Names: g.Names, Schedule: g.Nightlies}
	var errs [2]error
	in.Pinning, errs[0] = pins.Load(g.tx)
	in.Addresses, errs[1] = pins.Addresses(g.tx)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	return pin.Follow(in), nil
}

// extraInput covers the refs that no repository lists, in each component that stands in their repositories.
func (g *graph) extraInput(refs []tracked.Ref) input[[]tracked.Ref] {
	in := input[[]tracked.Ref]{refs, make([]digest, len(g.layout.Components))}
	var h hasher
	for _, ref := range refs {
		h.refs([]history.Ref{{Name: ref.Name, Commit: ref.Commit, TaggedAt: ref.DatedAt}})
		h.number(ref.CommittedAt)
		h.number(int64(ref.Repo))
		h.flag(ref.IsAnnotated)
		sum := h.sum()
		for index, each := range g.layout.Components {
			if each.Repos.Has(ref.Repo) || each.Repo == ref.Repo {
				in.digests[index] += sum
			}
		}
	}
	return in
}

func savePins(w *writer, p *pin.Pins) {
	const refColumns = "repo_id, kind, name, version, sort_key, series, stream, is_side, sha, dated_at"
	w.whole("derived_builder_refs", refColumns, func(add func(...any)) {
		for _, b := range p.Builders {
			for _, ref := range b.Tracked {
				sortKey, series := orderOf(ref)
				add(b.ID, string(ref.Kind), ref.Name, facts.OrNull(string(ref.Version)), facts.OrNull(sortKey),
					facts.OrNull(series), facts.OrNull(ref.Stream), ref.IsSide(), b.Graph.Nodes[ref.Commit].SHA,
					ref.DatedAt)
			}
		}
	})
	w.whole("derived_pins", "repo_id, sha, path, pinned_repo, pinned_sha, pinned_at", func(add func(...any)) {
		for _, b := range p.Builders {
			for _, id := range b.Bumps {
				for _, moved := range b.Moves[id] {
					if c := b.Graph.Nodes[id]; moved.SHA != "" {
						add(b.ID, c.SHA, moved.Path, p.RepoOf(moved), moved.SHA, c.CommittedAt)
					}
				}
			}
		}
	})
	w.whole("derived_nightlies", "repo_id, day, name, built_at, sha", func(add func(...any)) {
		for _, b := range p.Builders {
			for _, n := range b.Nightlies {
				add(b.ID, n.Day, n.Name(b.Versions[n.Commit]), n.BuiltAt, b.Graph.Nodes[n.Commit].SHA)
			}
		}
	})
}

// saveFirstBuilds has digests of its own, so that a bump does not have the releases of all its components redone.
func saveFirstBuilds(w *writer, changes input[*folded], p *pin.Pins) error {
	f, series := changes.value, p.Series()
	digests := map[string]digest{}
	for index, each := range f.layout.Components {
		digests[each.Name] = changes.digests[index] + digestSeries(series[each])
	}
	kept, err := w.unchanged("meta_bump_inputs", digests)
	replace := func(table, columns string, fill func(func(...any), *component.Component, pin.Series)) {
		w.replaceWhere(table, columns, "component NOT IN", store.JSONList(kept), func(add func(...any)) {
			for _, each := range f.componentsBesides(kept) {
				for _, own := range series[each] {
					fill(add, each, own)
				}
			}
		})
	}
	replace("derived_bumps", "component, repo_id, step, sha, bumped_at, nightly, is_read", addBumps)
	replace("derived_first_builds", "component, change, repo_id, step, rolled_back", f.addFirstBuilds)
	return err
}

func digestSeries(all []pin.Series) digest {
	var h hasher
	for _, series := range all {
		h.number(series.Builder)
		for _, bump := range series.Bumps {
			h.text(bump.SHA)
			h.text(bump.Nightly)
			h.number(int64(bump.Pinned))
		}
	}
	return h.sum()
}

func addBumps(add func(...any), c *component.Component, series pin.Series) {
	for step, bump := range series.Bumps {
		add(c.Name, series.Builder, step, bump.SHA, bump.At, facts.OrNull(bump.Nightly), bump.Pinned != 0)
	}
}

func (f *folded) addFirstBuilds(add func(...any), c *component.Component, series pin.Series) {
	firsts := series.FirstBuilds(f.h, f.changes.Changes)
	var own []change.ID
	for _, commit := range c.Commits {
		own = append(own, f.changes.Of[commit])
	}
	slices.Sort(own)
	for _, id := range slices.Compact(own) {
		if first, isBuilt := firsts[id]; isBuilt {
			add(c.Name, int64(id), series.Builder, first.Step, first.RolledBack)
		}
	}
}
