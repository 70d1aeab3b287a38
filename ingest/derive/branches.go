package derive

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// branchSet is the refs that are shown for a commit: the mainlines and release branches that hold it, or failing
// those, the first other ref that does.
type branchSet struct {
	repo    int
	tracked history.Set // indexes into the repository's refs
	other   int         // such an index plus one, or 0
}

func (s branchSet) indexes() []int {
	if s.tracked == "" {
		return []int{s.other - 1}
	}
	return slices.Collect(s.tracked.All())
}

// branches is the branch set of each commit in each repository.
type branches struct {
	ids    map[branchSet]int64
	byRepo [][]int64 // the ids of the sets of a repository's commits, in the order of the commits' ids
}

// findBranches says on which branches each repository holds each of its commits.
// It is not History.Reach: of the thousands of working branches that may reach a commit it keeps only
// the first, and it visits only each repository's own commits.
func (g *graph) findBranches(w *writer) branches {
	commits := g.commitsByRepo
	b := branches{ids: map[branchSet]int64{}, byRepo: make([][]int64, len(g.h.Repos))}
	sets := make([]branchSet, len(g.h.Nodes)) // each repository leaves it empty for the next
	for repo := range g.h.Repos {
		g.markTips(repo, sets)
		b.byRepo[repo] = make([]int64, len(commits[repo]))
		for i, id := range slices.Backward(commits[repo]) {
			set := sets[id]
			if set.repo = repo; set.tracked != "" {
				set.other = 0
			}
			for _, parent := range g.h.Nodes[id].Parents {
				sets[parent].add(set)
			}
			if b.ids[set] == 0 {
				b.ids[set] = g.idOf(set)
			}
			b.byRepo[repo][i], sets[id] = b.ids[set], branchSet{}
		}
	}
	g.saveBranchSets(w, b)
	return b
}

func (g *graph) markTips(repo int, sets []branchSet) {
	for index, ref := range g.h.Repos[repo].Refs {
		if kind := g.kinds[repo][index]; kind == model.Mainline || kind == model.ReleaseBranch {
			sets[ref.Commit].add(branchSet{tracked: history.SetOf(index)})
		} else {
			sets[ref.Commit].add(branchSet{other: index + 1})
		}
	}
}

func (s *branchSet) add(more branchSet) {
	s.tracked = s.tracked.Union(more.tracked)
	if s.other == 0 || more.other != 0 && more.other < s.other {
		s.other = more.other
	}
}

// idOf goes by the names in a set, so that a new set gives no other a new id.
func (g *graph) idOf(set branchSet) int64 {
	var h hasher
	repo := g.h.Repos[set.repo]
	h.text(repo.Name)
	for _, index := range set.indexes() {
		h.text(repo.Refs[index].Name)
	}
	return int64(h.sum() >> 1) // not negative
}

func (g *graph) saveBranchSets(w *writer, b branches) {
	w.whole("derived_branch_sets", "id, ref, short_name, kind", func(add func(...any)) {
		for set, id := range b.ids {
			for _, index := range set.indexes() {
				ref := g.h.Repos[set.repo].Refs[index]
				add(id, ref.Name, ref.Short(), string(g.kinds[set.repo][index]))
			}
		}
	})
}
