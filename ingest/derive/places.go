package derive

import (
	"slices"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// findDelivered tells the commits that a mainline, a release or a release branch has.
func (g *graph) findDelivered() func(history.ID) bool {
	var tips []history.ID
	for repo, kinds := range g.kinds {
		for index, kind := range kinds {
			if kind != model.Branch && kind != model.Tag {
				tips = append(tips, g.h.Repos[repo].Refs[index].Commit)
			}
		}
	}
	reach := g.h.Reach([][]history.ID{tips})
	return func(id history.ID) bool { return reach[id] != "" }
}

// digestPlaces gives each commit a digest of where it stands.
func (g *graph) digestPlaces(b branches, isDelivered func(history.ID) bool) []digest {
	var h hasher
	for _, folder := range g.projectFolders() { // the class of every path goes by them
		h.text(folder)
	}
	folders := h.sum()
	places := make([]digest, len(g.h.Nodes))
	for _, n := range g.h.Nodes {
		h.number(int64(n.ID))
		h.flag(isDelivered(n.ID))
		for _, in := range g.layout.OfCommit[n.ID] {
			h.text(in.Component.Name)
			h.number(int64(in.Repo))
			h.text(in.Folder)
			h.number(in.LandedAt)
		}
		places[n.ID] = folders + h.sum()
	}
	for repo, commits := range g.commitsByRepo {
		for i, id := range commits {
			places[id] += digest(b.byRepo[repo][i]) // a set's id is a digest of its names
		}
	}
	return places
}

// savePlaces stores where each refolded commit stands: in which repositories, branches and components.
func (f *folded) savePlaces(w *writer, b branches) {
	w.commits("derived_repo_commits", "commit_id, repo_id, branch_set", func(add func(...any)) {
		for _, id := range f.changes.Refolded {
			for repo := range f.h.Nodes[id].Repos.All() {
				i, _ := slices.BinarySearch(f.commitsByRepo[repo], id)
				add(int64(id), f.h.Repos[repo].ID, b.byRepo[repo][i])
			}
		}
	})
	const columns = "commit_id, repo_id, component, folder, landed_at"
	w.commits("derived_commit_components", columns, func(add func(...any)) {
		for _, id := range f.changes.Refolded {
			for _, in := range f.layout.OfCommit[id] {
				add(int64(id), f.h.Repos[in.Repo].ID, in.Component.Name, in.Folder, facts.OrNull(in.LandedAt))
			}
		}
	})
}
