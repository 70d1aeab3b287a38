package derive

import (
	"maps"
	"slices"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/release"
	"rocaudit/ingest/rules/upstream"
)

// upstreamStage finds which of a fork's refs have each commit of its upstream, and which commits it lacks.
var upstreamStage = stage{
	draw: (*drawing).findForks,
	saves: []step{
		(*drawing).saveUpstreamCommits,
		(*drawing).saveUpstreamSets,
		(*drawing).saveUpstreamSetRefs,
		(*drawing).saveUpstreamLinks,
		(*drawing).saveUpstreamGaps,
	},
}

// fork is a component that has an upstream.
type fork struct {
	upstream.Fork
	component *release.Component
	sets      []history.Set       // of its refs, sorted; the index of each is its stored number
	counts    map[history.Set]int // of the commits that just these refs have merged, merges aside
}

func (f *fork) numberOf(set history.Set) int {
	number, _ := slices.BinarySearch(f.sets, set)
	return number
}

func (c *drawing) findForks() error {
	for _, each := range c.releases.Components {
		if each.Repo >= 0 && len(c.h.Repos[each.Repo].Upstream.Refs) > 0 {
			c.forks = append(c.forks, c.findFork(each))
		}
	}
	return nil
}

func (c *drawing) findFork(component *release.Component) *fork {
	in := upstream.Input{
		History: c.h, Parser: c.Parser, Classifier: c.Classifier, Refs: component.Refs,
		Upstream: c.h.Repos[component.Repo].Upstream, LandedAt: c.layout.Landings(component.Repo),
	}
	for _, id := range c.changesOf[component.Component] {
		own := upstream.Change{ID: id, Copies: c.changes.Copies[id], InEffect: component.Statuses[id].InEffect}
		in.Changes = append(in.Changes, own)
	}
	f := &fork{Fork: upstream.Find(in), component: component, counts: map[history.Set]int{}}
	sets := map[history.Set]bool{}
	for _, commit := range f.Commits {
		sets[commit.Merged], sets[commit.InEffect] = true, true
		if !c.h.Nodes[commit.ID].IsMerge() {
			f.counts[commit.Merged]++
		}
	}
	f.sets = slices.Sorted(maps.Keys(sets))
	return f
}

func (c *drawing) saveUpstreamCommits() error {
	const columns = "commit_id, component, is_merge, landed_at, merged_set, effect_set"
	return c.writeComponents("derived_upstream_commits", columns, func(add func(...any)) {
		for _, f := range c.forks {
			for _, each := range f.Commits {
				add(int64(each.ID), f.component.Name, c.h.Nodes[each.ID].IsMerge(), facts.OrNull(each.LandedAt),
					f.numberOf(each.Merged), f.numberOf(each.InEffect))
			}
		}
	})
}

func (c *drawing) saveUpstreamSets() error {
	const columns = "component, ref_set, commits, first_release, or_earlier"
	return c.writeComponents("derived_upstream_sets", columns, func(add func(...any)) {
		for _, f := range c.forks {
			for number, set := range f.sets {
				first := f.component.FirstAmong(set)
				add(f.component.Name, number, f.counts[set], facts.OrNull(first.Name), first.OrEarlier)
			}
		}
	})
}

func (c *drawing) saveUpstreamSetRefs() error {
	const columns = "component, ref_set, position, is_first"
	return c.writeComponents("derived_upstream_set_refs", columns, func(add func(...any)) {
		for _, f := range c.forks {
			for number, set := range f.sets {
				firsts := f.component.FirstAmong(set).ByStream
				for position := range set.All() {
					add(f.component.Name, number, position, firsts.Has(position))
				}
			}
		}
	})
}

func (c *drawing) saveUpstreamLinks() error {
	return c.writeComponents("derived_upstream_links", "commit_id, component, change, kind", func(add func(...any)) {
		for _, f := range c.forks {
			for _, link := range f.Links {
				add(int64(link.Commit), f.component.Name, int64(link.Change), string(link.Kind))
			}
		}
	})
}

func (c *drawing) saveUpstreamGaps() error {
	const columns = "commit_id, component, is_fix, mends_id"
	return c.writeComponents("derived_upstream_gaps", columns, func(add func(...any)) {
		for _, f := range c.forks {
			for _, gap := range f.Gaps {
				add(int64(gap.Commit), f.component.Name, gap.IsFix, facts.OrNull(int64(gap.Mends)))
			}
		}
	})
}
