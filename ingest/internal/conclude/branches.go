package conclude

import (
	"slices"

	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/release/tracked"
)

// branchesStage says which repositories hold each commit, and on which branches.
var branchesStage = stage{saves: []step{(*drawing).saveBranches}}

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

// findBranches is not History.Reach: of the thousands of working branches that may reach a commit it keeps only
// the first, and it visits only each repository's own commits.
func (c *drawing) findBranches() branches {
	commits := c.h.CommitsByRepo()
	b := branches{ids: map[branchSet]int64{}, byRepo: make([][]int64, len(c.h.Repos))}
	sets := make([]branchSet, len(c.h.Commits)) // each repository leaves it empty for the next
	for repo := range c.h.Repos {
		c.markTips(repo, sets)
		b.byRepo[repo] = make([]int64, len(commits[repo]))
		for i, id := range slices.Backward(commits[repo]) {
			set := sets[id]
			if set.repo = repo; set.tracked != "" {
				set.other = 0
			}
			for _, parent := range c.h.Commits[id].Parents {
				sets[parent].add(set)
			}
			if b.ids[set] == 0 {
				b.ids[set] = c.idOf(set)
			}
			b.byRepo[repo][i], sets[id] = b.ids[set], branchSet{}
		}
	}
	return b
}

func (c *drawing) markTips(repo int, sets []branchSet) {
	for index, ref := range c.h.Repos[repo].Refs {
		if kind := c.kindOf(repo, ref); kind == tracked.Mainline || kind == tracked.ReleaseBranch {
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
func (c *drawing) idOf(set branchSet) int64 {
	var h hasher
	repo := c.h.Repos[set.repo]
	h.text(repo.Name)
	for _, index := range set.indexes() {
		h.text(repo.Refs[index].Name)
	}
	return int64(h.sum() >> 1) // not negative
}

func (c *drawing) saveBranches() error {
	b := c.findBranches()
	err := c.write("derived_repo_commits", "commit_id, repo_id, branch_set", func(add func(...any)) {
		next := make([]int, len(c.h.Repos))
		for id := range c.h.Commits {
			for repo := range c.h.Commits[id].Repos.All() {
				add(int64(id), c.h.Repos[repo].ID, b.byRepo[repo][next[repo]])
				next[repo]++
			}
		}
	})
	if err != nil {
		return err
	}
	return c.saveBranchSets(b.ids)
}

func (c *drawing) saveBranchSets(ids map[branchSet]int64) error {
	kinds := make([][]tracked.Kind, len(c.h.Repos))
	for index, repo := range c.h.Repos {
		for _, ref := range repo.Refs {
			kinds[index] = append(kinds[index], c.kindOf(index, ref))
		}
	}
	return c.write("derived_branch_sets", "id, ref, short_name, kind", func(add func(...any)) {
		for set, id := range ids {
			for _, index := range set.indexes() {
				ref := c.h.Repos[set.repo].Refs[index]
				add(id, ref.Name, ref.Short(), string(kinds[set.repo][index]))
			}
		}
	})
}
