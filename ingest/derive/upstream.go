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
func (r *followed) findForks(w *writer) {
	var forks []*fork
	for _, each := range r.releases.Components {
		if each.Repo >= 0 && len(r.h.Repos[each.Repo].Upstream.Refs) > 0 {
			forks = append(forks, r.findFork(each))
		}
	}
	r.saveForks(w, forks)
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

func (r *followed) saveForks(w *writer, forks []*fork) {
	save := func(table, columns string, fill func(f *fork, add func(...any))) {
		w.components(table, "component, "+columns, func(add func(...any)) {
			for _, f := range forks {
				fill(f, add)
			}
		})
	}
	const commitColumns = "commit_id, is_merge, landed_at, merged_set, effect_set"
	save("derived_upstream_commits", commitColumns, func(f *fork, add func(...any)) {
		for _, each := range f.Commits {
			add(f.component.Name, int64(each.ID), r.h.Nodes[each.ID].IsMerge(), facts.OrNull(each.LandedAt),
				f.numberOf(each.Merged), f.numberOf(each.InEffect))
		}
	})
	save("derived_upstream_sets", "ref_set, commits, first_release, or_earlier", func(f *fork, add func(...any)) {
		for number, set := range f.sets {
			first := f.component.FirstAmong(set)
			add(f.component.Name, number, f.counts[set], facts.OrNull(first.Name), first.OrEarlier)
		}
	})
	save("derived_upstream_set_refs", "ref_set, position, is_first", func(f *fork, add func(...any)) {
		for number, set := range f.sets {
			firsts := f.component.FirstAmong(set).ByStream
			for index := range set.All() {
				add(f.component.Name, number, index, firsts.Has(index))
			}
		}
	})
	save("derived_upstream_links", "commit_id, change, kind", func(f *fork, add func(...any)) {
		for _, link := range f.Links {
			add(f.component.Name, int64(link.Commit), int64(link.Change), string(link.Kind))
		}
	})
	save("derived_upstream_gaps", "commit_id, is_fix, mends_id", func(f *fork, add func(...any)) {
		for _, gap := range f.Gaps {
			add(f.component.Name, int64(gap.Commit), gap.IsFix, facts.OrNull(int64(gap.Mends)))
		}
	})
}
