package history

import "slices"

// Reach returns, for each commit, the indexes of the groups of tips that reach it. One pass serves all groups.
func (h *History) Reach(groups [][]ID) []Set {
	sets := make([]Set, len(h.Nodes))
	for index, tips := range groups {
		for _, tip := range tips {
			sets[tip] = sets[tip].With(index)
		}
	}
	for id := len(sets) - 1; id > 0; id-- {
		if sets[id] != "" {
			for _, parent := range h.Nodes[id].Parents {
				sets[parent] = sets[parent].Union(sets[id])
			}
		}
	}
	return sets
}

// Ancestry is Reach for single tips, and takes memory only for the commits that they reach. A tip of 0 is none.
func (h *History) Ancestry(tips []ID) map[ID]Set {
	reached := map[ID]Set{}
	for id, set := range h.Reach(slices.Collect(slices.Chunk(tips, 1))) {
		if id != 0 && set != "" {
			reached[ID(id)] = set
		}
	}
	return reached
}

// MarkReachable sets each commit's Repos and Reachable from the refs.
func (h *History) MarkReachable() {
	tips := make([][]ID, len(h.Repos))
	for index, repo := range h.Repos {
		for _, ref := range repo.Refs {
			tips[index] = append(tips[index], ref.Commit)
		}
	}
	for id, repos := range h.Reach(tips) {
		h.Nodes[id].Repos, h.Nodes[id].Reachable = repos, repos != ""
	}
}

// CommitsByRepo returns, by repository, the commits that its refs reach, parents first.
func (h *History) CommitsByRepo() [][]ID {
	commits := make([][]ID, len(h.Repos))
	for id := range h.Nodes {
		for repo := range h.Nodes[id].Repos.All() {
			commits[repo] = append(commits[repo], ID(id))
		}
	}
	return commits
}
