package derive

import (
	"cmp"
	"slices"

	"rocaudit/ingest/disjoint"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// input is a value that the rules of components read, with a digest of it for each of the layout's components.
type input[Value any] struct {
	value   Value
	digests []digest
}

// componentInputs is all that a component's conclusions follow from, besides the settings and the list of
// repositories, a change of which has everything redone. The later steps get their values from here alone.
type componentInputs struct {
	refs    input[*graph]
	changes input[*folded]
	extra   input[[]tracked.Ref] // the tags that pin a component
}

// digests gives each component one digest. That covers its forks' inputs too.
func (in componentInputs) digests() map[string]digest {
	all := struct { // a new input does not compile until it is listed here
		refs    input[*graph]
		changes input[*folded]
		extra   input[[]tracked.Ref]
	}(in)
	sums := slices.Clone(all.refs.digests)
	for index := range sums {
		sums[index] += all.changes.digests[index] + all.extra.digests[index]
	}
	byName, g := map[string]digest{}, all.refs.value
	for index, sum := range share(sums, g.forks()) {
		byName[g.layout.Components[index].Name] = sum
	}
	return byName
}

// asInput covers the refs of a component's own repositories and of its upstream, and so all that they reach.
// Of a monorepo it covers the releases and release branches, and the mainlines as far as they change the component.
func (g *graph) asInput() input[*graph] {
	in, repos := input[*graph]{value: g}, g.digestRepos()
	for _, each := range g.layout.Components {
		in.digests = append(in.digests, g.digestOfRefs(each, repos))
	}
	return in
}

// asInput covers a component's changes with their copies, and those tied to them by squashes, reverts and re-lands.
func (f *folded) asInput() input[*folded] {
	digests, changes := make([]digest, len(f.layout.Components)), f.digestChanges()
	for index, each := range f.layout.Components {
		for _, commit := range each.Commits {
			digests[index] += changes[f.changes.Of[commit]]
		}
	}
	return input[*folded]{f, digests}
}

// forks joins the indexes of the components that were forked from each other.
func (g *graph) forks() *disjoint.Sets[int] {
	var forks disjoint.Sets[int]
	for index, each := range g.layout.Components {
		for _, commit := range each.Commits {
			for _, other := range g.sharing(commit, each) {
				forks.Join(index, slices.Index(g.layout.Components, other))
			}
		}
	}
	return &forks
}

// share gives each index the sum of the digests of its set.
func share(digests []digest, sets *disjoint.Sets[int]) []digest {
	sums := make([]digest, len(digests))
	for n, own := range digests {
		sums[sets.Lowest(n)] += own
	}
	for n := range sums {
		sums[n] = sums[sets.Lowest(n)]
	}
	return sums
}

// sharing returns the other components that have a commit with the same paths.
func (g *graph) sharing(commit history.ID, own *component.Component) (others []*component.Component) {
	all := g.layout.OfCommit[commit]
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

func (g *graph) digestRepos() []repoDigests {
	var h hasher
	digests := make([]repoDigests, len(g.h.Repos))
	for index, repo := range g.h.Repos {
		h.text(repo.Upstream.Head)
		h.refs(slices.Concat(repo.Refs, repo.Upstream.Refs))
		digests[index].all = h.sum()
		for i, ref := range repo.Refs {
			if kind := g.kinds[index][i]; kind == model.Release || kind == model.ReleaseBranch {
				h.refs([]history.Ref{ref})
			}
		}
		for _, id := range g.commitsByRepo[index] {
			if g.h.Nodes[id].Subtree != "" { // it can tell a project's folder
				h.number(int64(id))
			}
		}
		digests[index].forProjects = h.sum()
	}
	return digests
}

func (g *graph) digestOfRefs(each *component.Component, repos []repoDigests) digest {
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
		h.number(g.h.Repos[repo].ID)
		if repo == each.Repo || slices.Contains(each.Predecessors, repo) {
			h.number(int64(repos[repo].all))
		} else {
			h.number(int64(repos[repo].forProjects))
		}
		for _, ref := range g.layout.Mainlines[repo] {
			mainlines = append(mainlines, mainline{ref, repo})
		}
	}
	// Their indexes go by their true dates, so the order is an input too, and so is a tie.
	at := func(m mainline) int64 { return g.h.Nodes[m.Commit].CommittedAt }
	slices.SortStableFunc(mainlines, func(a, b mainline) int { return cmp.Compare(at(a), at(b)) })
	for i, m := range mainlines {
		h.text(m.Name)
		h.number(int64(m.repo))
		h.number(int64(g.layout.TipFor(each, m.repo, m.Commit)))
		h.flag(i > 0 && at(m) == at(mainlines[i-1]))
	}
	return h.sum()
}

// digestChanges returns a digest for each change, which covers all the changes that it is tied to.
func (f *folded) digestChanges() []digest {
	var h hasher
	digests, tied := make([]digest, len(f.h.Nodes)), new(disjoint.Sets[int])
	for id, copies := range f.changes.Copies {
		for _, commit := range copies {
			h.number(int64(id))
			h.number(int64(f.places[commit]))
			digests[id] += h.sum()
		}
	}
	for id, edit := range f.changes.Edits {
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
			tied.Join(int(id), int(other))
		}
	}
	for id, contained := range f.changes.Contains {
		tie("contains", id, contained...)
	}
	for id, originals := range f.changes.Relands {
		tie("re-lands", id, originals...)
	}
	for _, revert := range f.changes.Reverts {
		tie("reverts", revert.Change, revert.Reverted)
	}
	return share(digests, tied)
}
