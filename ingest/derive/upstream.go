package derive

import (
	"maps"
	"slices"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/release"
	"rocaudit/ingest/rules/upstream"
)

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

// findForks finds which of a fork's refs have each commit of its upstream, and which commits it lacks.
func (r *followed) findForks(w *writer) error {
	var forks []*fork
	for _, each := range r.releases.Components {
		if each.Repo >= 0 && len(r.h.Repos[each.Repo].Upstream.Refs) > 0 {
			forks = append(forks, r.findFork(each))
		}
	}
	r.saveUpstreamCommits(w, forks)
	saveUpstreamSets(w, forks)
	saveUpstreamSetRefs(w, forks)
	saveUpstreamLinks(w, forks)
	saveUpstreamGaps(w, forks)
	return nil
}

func (r *followed) findFork(component *release.Component) *fork {
	in := upstream.Input{
		History: r.h, Parser: r.Parser, Classifier: r.Classifier, Refs: component.Refs,
		Upstream: r.h.Repos[component.Repo].Upstream, LandedAt: r.layout.Landings(component.Repo),
	}
	for _, id := range r.changesOf[component.Component] {
		own := upstream.Change{ID: id, Copies: r.changes.Copies[id], InEffect: component.Statuses[id].InEffect}
		in.Changes = append(in.Changes, own)
	}
	f := &fork{Fork: upstream.Find(in), component: component, counts: map[history.Set]int{}}
	sets := map[history.Set]bool{}
	for _, commit := range f.Commits {
		sets[commit.Merged], sets[commit.InEffect] = true, true
		if !r.h.Nodes[commit.ID].IsMerge() {
			f.counts[commit.Merged]++
		}
	}
	f.sets = slices.Sorted(maps.Keys(sets))
	return f
}

func (r *followed) saveUpstreamCommits(w *writer, forks []*fork) {
	const columns = "commit_id, component, is_merge, landed_at, merged_set, effect_set"
	w.components("derived_upstream_commits", columns, func(add func(...any)) {
		for _, f := range forks {
			for _, each := range f.Commits {
				add(int64(each.ID), f.component.Name, r.h.Nodes[each.ID].IsMerge(), facts.OrNull(each.LandedAt),
					f.numberOf(each.Merged), f.numberOf(each.InEffect))
			}
		}
	})
}

func saveUpstreamSets(w *writer, forks []*fork) {
	const columns = "component, ref_set, commits, first_release, or_earlier"
	w.components("derived_upstream_sets", columns, func(add func(...any)) {
		for _, f := range forks {
			for number, set := range f.sets {
				first := f.component.FirstAmong(set)
				add(f.component.Name, number, f.counts[set], facts.OrNull(first.Name), first.OrEarlier)
			}
		}
	})
}

func saveUpstreamSetRefs(w *writer, forks []*fork) {
	const columns = "component, ref_set, position, is_first"
	w.components("derived_upstream_set_refs", columns, func(add func(...any)) {
		for _, f := range forks {
			for number, set := range f.sets {
				firsts := f.component.FirstAmong(set).ByStream
				for index := range set.All() {
					add(f.component.Name, number, index, firsts.Has(index))
				}
			}
		}
	})
}

func saveUpstreamLinks(w *writer, forks []*fork) {
	w.components("derived_upstream_links", "commit_id, component, change, kind", func(add func(...any)) {
		for _, f := range forks {
			for _, link := range f.Links {
				add(int64(link.Commit), f.component.Name, int64(link.Change), string(link.Kind))
			}
		}
	})
}

func saveUpstreamGaps(w *writer, forks []*fork) {
	const columns = "commit_id, component, is_fix, mends_id"
	w.components("derived_upstream_gaps", columns, func(add func(...any)) {
		for _, f := range forks {
			for _, gap := range f.Gaps {
				add(int64(gap.Commit), f.component.Name, gap.IsFix, facts.OrNull(int64(gap.Mends)))
			}
		}
	})
}
