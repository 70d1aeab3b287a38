package derive

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release/tracked"
)

// inputsStage lists in redo the components whose conclusions must be drawn again. The inputs of a component are:
//
//   - the rules and the list of repositories, a change of which has everything drawn afresh;
//   - the refs of its own repositories and of its upstream, and so all that they reach;
//   - the releases and release branches of each monorepo that has it, and its mainlines as far as they change it;
//   - its changes, with their copies, and the changes that are tied to those by squashes, reverts and re-lands;
//   - the inputs of its forks.
var inputsStage = stage{draw: (*drawing).chooseComponents, saves: []step{(*drawing).saveInputs}}

func (c *drawing) chooseComponents() error {
	stored := map[string]digest{}
	var name string
	var sum int64
	err := c.tx.Each([]any{&name, &sum}, func() { stored[name] = digest(sum) },
		`SELECT component, digest FROM meta_inputs`)
	c.inputs = c.digestComponents()
	for index, each := range c.layout.Components {
		if c.afresh || stored[each.Name] != c.inputs[index] {
			c.redo = append(c.redo, each)
		}
	}
	return err
}

func (c *drawing) saveInputs() error {
	return c.tx.Replace("meta_inputs", "component, digest", func(add func(...any)) {
		for index, each := range c.layout.Components {
			add(each.Name, int64(c.inputs[index]))
		}
	})
}

// digestComponents returns the digests of the inputs, in the order of the layout's components.
func (c *drawing) digestComponents() []digest {
	indexes := map[*component.Component]int{}
	for index, each := range c.layout.Components {
		indexes[each] = index
	}
	digests := make([]digest, len(c.layout.Components))
	changes, repos, forks := c.digestChanges(), c.digestRepos(), newClusters(len(digests))
	for index, each := range c.layout.Components {
		digests[index] = c.digestOfRefs(each, repos)
		for _, commit := range each.Commits {
			digests[index] += changes[c.changes.Of[commit]]
			for _, other := range c.sharing(commit, each) {
				forks.join(index, indexes[other])
			}
		}
	}
	return forks.share(digests)
}

// sharing returns the other components that have a commit with the same paths.
func (c *drawing) sharing(commit history.ID, own *component.Component) (others []*component.Component) {
	all := c.layout.OfCommit[commit]
	for _, in := range all {
		isAlike := func(our component.CommitComponent) bool { return our.Component == own && our.Folder == in.Folder }
		if in.Component != own && slices.ContainsFunc(all, isAlike) {
			others = append(others, in.Component)
		}
	}
	return others
}

// repoDigests are of a repository's refs: of all, and of those that bear on every project of a monorepo.
type repoDigests struct{ all, forProjects digest }

func (c *drawing) digestRepos() []repoDigests {
	var h hasher
	digests := make([]repoDigests, len(c.h.Repos))
	for index, repo := range c.h.Repos {
		h.text(repo.Upstream.Head)
		h.refs(slices.Concat(repo.Refs, repo.Upstream.Refs))
		digests[index].all = h.sum()
		for i, ref := range repo.Refs {
			if kind := c.kinds[index][i]; kind == tracked.Release || kind == tracked.ReleaseBranch {
				h.refs([]history.Ref{ref})
			}
		}
		for _, id := range c.commitsByRepo[index] {
			if c.h.Nodes[id].Subtree != "" { // it can tell a project's folder
				h.number(int64(id))
			}
		}
		digests[index].forProjects = h.sum()
	}
	return digests
}

func (c *drawing) digestOfRefs(each *component.Component, repos []repoDigests) digest {
	var h hasher
	h.text(each.Name)
	h.flag(each.IsMonorepo)
	standsIn := each.Repos
	if each.Repo != component.NoRepo { // all its commits may be an upstream's
		standsIn = standsIn.With(each.Repo)
	}
	type mainline struct {
		history.Ref
		repo int
	}
	var mainlines []mainline
	for repo := range standsIn.All() {
		h.number(c.h.Repos[repo].ID)
		if repo == each.Repo || slices.Contains(each.Predecessors, repo) {
			h.number(int64(repos[repo].all))
		} else {
			h.number(int64(repos[repo].forProjects))
		}
		for _, ref := range c.layout.Mainlines[repo] {
			mainlines = append(mainlines, mainline{ref, repo})
		}
	}
	// Their positions go by their true dates, so the order is an input too, and so is a tie.
	at := func(m mainline) int64 { return c.h.Nodes[m.Commit].CommittedAt }
	slices.SortStableFunc(mainlines, func(a, b mainline) int { return cmp.Compare(at(a), at(b)) })
	for i, m := range mainlines {
		h.text(m.Name)
		h.number(int64(m.repo))
		h.number(int64(c.layout.TipFor(each, m.repo, m.Commit)))
		h.flag(i > 0 && at(m) == at(mainlines[i-1]))
	}
	return h.sum()
}

// digestChanges returns a digest for each change, which covers all the changes that it is tied to.
func (c *drawing) digestChanges() []digest {
	var h hasher
	digests, tied := make([]digest, len(c.h.Nodes)), newClusters(len(c.h.Nodes))
	for id, copies := range c.changes.Copies {
		for _, commit := range copies {
			h.number(int64(id))
			h.number(int64(c.places[commit]))
			digests[id] += h.sum()
		}
	}
	for id, edit := range c.changes.Edits {
		h.text(edit.Title)
		h.text(edit.Category)
		digests[id] += h.sum()
	}
	tie := func(how string, id change.ID, others ...change.ID) {
		for _, other := range others {
			h.text(how)
			h.number(int64(id))
			h.number(int64(other))
			digests[id] += h.sum()
			tied.join(int(id), int(other))
		}
	}
	for id, contained := range c.changes.Contains {
		tie("contains", id, contained...)
	}
	for id, originals := range c.changes.Relands {
		tie("re-lands", id, originals...)
	}
	for _, revert := range c.changes.Reverts {
		tie("reverts", revert.Change, revert.Reverted)
	}
	return tied.share(digests)
}
