package derive

import (
	"slices"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parallel"
)

// placesStage stores where each refolded commit stands: in which repositories, branches and components.
var placesStage = stage{saves: []step{(*drawing).saveRepoCommits, (*drawing).saveCommitComponents}}

// digestPlaces gives each commit a digest of where it stands.
func (c *drawing) digestPlaces() {
	var h hasher
	for _, folder := range c.projectFolders() { // the class of every path goes by them
		h.text(folder)
	}
	folders := h.sum()
	c.places = make([]digest, len(c.h.Nodes))
	parallel.Chunks(c.h.Nodes, statesPerBlock, func(nodes []*history.Node) {
		var h hasher
		for _, n := range nodes {
			h.number(int64(n.ID))
			for _, in := range c.layout.OfCommit[n.ID] {
				h.text(in.Component.Name)
				h.number(int64(in.Repo))
				h.text(in.Folder)
				h.number(in.LandedAt)
			}
			c.places[n.ID] = folders + h.sum()
		}
	})
	for repo, commits := range c.commitsByRepo {
		for i, id := range commits {
			c.places[id] += digest(c.branches.byRepo[repo][i]) // a set's id is a digest of its names
		}
	}
}

func (c *drawing) saveRepoCommits() error {
	return c.writeRefolded("derived_repo_commits", "commit_id, repo_id, branch_set", func(add func(...any)) {
		for _, id := range c.changes.Refolded {
			for repo := range c.h.Nodes[id].Repos.All() {
				i, _ := slices.BinarySearch(c.commitsByRepo[repo], id)
				add(int64(id), c.h.Repos[repo].ID, c.branches.byRepo[repo][i])
			}
		}
	})
}

func (c *drawing) saveCommitComponents() error {
	const columns = "commit_id, repo_id, component, folder, landed_at"
	return c.writeRefolded("derived_commit_components", columns, func(add func(...any)) {
		for _, id := range c.changes.Refolded {
			for _, in := range c.layout.OfCommit[id] {
				add(int64(id), c.h.Repos[in.Repo].ID, in.Component.Name, in.Folder, facts.OrNull(in.LandedAt))
			}
		}
	})
}
