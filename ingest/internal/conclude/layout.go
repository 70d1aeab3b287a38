package conclude

import (
	"slices"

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
		(*drawing).saveRepoCommits,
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

// branchSet is the refs that are shown for a commit, as indexes into its repository's list.
type branchSet struct {
	repo int
	refs history.Set
}

// branchSets returns, by commit, the mainlines and release branches that hold it; failing those,
// the first other ref that does.
func (c *drawing) branchSets(repo int) []history.Set {
	refs := c.h.Repos[repo].Refs
	tips, first := make([][]history.ID, len(refs)), make([]int, len(c.h.Commits))
	for index, ref := range slices.Backward(refs) {
		if kind := c.kindOf(repo, ref); kind == tracked.Mainline || kind == tracked.ReleaseBranch {
			tips[index] = []history.ID{ref.Commit}
		}
		first[ref.Commit] = len(refs) - index // counted from the end, so that 0 is none
	}
	sets := c.h.Reach(tips)
	for id := len(first) - 1; id > 0; id-- {
		if first[id] == 0 || sets[id] != "" {
			continue
		}
		sets[id] = history.SetOf(len(refs) - first[id])
		for _, parent := range c.h.Commits[id].Parents {
			first[parent] = max(first[parent], first[id])
		}
	}
	return sets
}

func (c *drawing) saveRepoCommits() error {
	byRepo := make([][]history.Set, len(c.h.Repos))
	for index := range byRepo {
		byRepo[index] = c.branchSets(index)
	}
	var sets []branchSet
	numbers := map[branchSet]int64{}
	err := c.write("derived_repo_commits", "commit_id, repo_id, branch_set", func(add func(...any)) {
		for id := range c.h.Commits {
			for index := range c.h.Commits[id].Repos.All() {
				set := branchSet{index, byRepo[index][id]}
				if numbers[set] == 0 {
					sets = append(sets, set)
					numbers[set] = int64(len(sets))
				}
				add(int64(id), c.h.Repos[index].ID, numbers[set])
			}
		}
	})
	if err != nil {
		return err
	}
	return c.write("derived_branch_sets", "id, ref, short_name, kind", func(add func(...any)) {
		for _, set := range sets {
			for index := range set.refs.All() {
				ref := c.h.Repos[set.repo].Refs[index]
				add(numbers[set], ref.Name, ref.Short(), string(c.kindOf(set.repo, ref)))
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
		for id, placements := range c.layout.OfCommit {
			for _, p := range placements {
				add(int64(id), c.h.Repos[p.Repo].ID, p.Component.Name, p.Folder, facts.OrNull(p.LandedAt))
			}
		}
	})
}
