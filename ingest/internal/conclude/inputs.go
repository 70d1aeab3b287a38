package conclude

import (
	"iter"
	"slices"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/component"
)

// inputsStage lists in redo the components whose conclusions must be drawn again. The inputs of a component are:
//
//   - the rules and the list of repositories, a change of which has everything drawn afresh;
//   - the refs of each repository that has commits of it, and of its upstream, and so all that they reach;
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
	digests := make([]digest, len(c.layout.Components))
	for index, each := range c.layout.Components {
		indexes[each], digests[index] = index, digestOfComponent(each)
	}
	for where := range c.standings() {
		digests[indexes[where.component]] += c.digestOfRefs(where.repo)
	}
	changes, forks := c.digestChanges(), newClusters(len(digests))
	for _, id := range c.changes.All {
		for i, home := range c.homes[id] {
			digests[indexes[home.Component]] += changes[id]
			for _, other := range c.homes[id][:i] {
				if home.Commit == other.Commit && home.Folder == other.Folder {
					forks.join(indexes[home.Component], indexes[other.Component])
				}
			}
		}
	}
	return forks.share(digests)
}

// standing says that a repository is a component's own, or has commits of it.
type standing struct {
	component *component.Component
	repo      int
}

func (c *drawing) standings() map[standing]bool {
	found := map[standing]bool{}
	for _, each := range c.layout.Components {
		if each.Repo != component.NoRepo { // all its commits may be an upstream's
			found[standing{each, each.Repo}] = true
		}
	}
	for _, components := range c.layout.OfCommit {
		for _, in := range components {
			found[standing{in.Component, in.Repo}] = true
		}
	}
	return found
}

func digestOfComponent(each *component.Component) digest {
	var h hasher
	h.text(each.Name)
	h.flag(each.IsMonorepo)
	return h.sum()
}

func (c *drawing) digestOfRefs(repo int) digest {
	var h hasher
	r := &c.h.Repos[repo]
	h.number(r.ID)
	h.text(r.Upstream.Head)
	for _, ref := range slices.Concat(r.Refs, c.layout.Mainlines[repo], r.Upstream.Refs) {
		h.text(ref.Name)
		h.number(int64(ref.Commit))
		h.number(ref.TaggedAt)
	}
	return h.sum()
}

// digestChanges returns a digest for each change, which covers all the changes that it is tied to.
func (c *drawing) digestChanges() []digest {
	var h hasher
	digests, tied := make([]digest, len(c.h.Commits)), newClusters(len(c.h.Commits))
	tie := func(how string, id change.ID, others ...change.ID) {
		for _, other := range others {
			h.text(how)
			h.number(int64(id))
			h.number(int64(other))
			digests[id] += h.sum()
			tied.join(int(id), int(other))
		}
	}
	for _, id := range c.changes.All {
		digests[id] += c.digestOfChange(&h, id)
		tie("contains", id, c.changes.Contains[id]...)
		tie("re-lands", id, c.changes.Relands[id]...)
	}
	for _, revert := range c.changes.Reverts {
		tie("reverts", revert.Change, revert.Reverted)
	}
	return tied.share(digests)
}

func (c *drawing) digestOfChange(h *hasher, id change.ID) digest {
	h.text(string(c.categories[id]))
	h.text(string(c.fixes[id]))
	for _, commit := range c.changes.Copies[id] {
		h.number(int64(commit))
		h.text(string(c.changes.JoinedBy[commit]))
		for _, in := range c.layout.OfCommit[commit] {
			h.text(in.Component.Name)
			h.number(int64(in.Repo))
			h.text(in.Folder)
			h.number(in.LandedAt)
		}
	}
	return h.sum()
}

// homesToRedo yields each change once for each of its components that is in redo, in the order of their numbers.
func (c *drawing) homesToRedo() iter.Seq2[change.ID, component.Home] {
	return func(yield func(change.ID, component.Home) bool) {
		for id, homes := range c.homes {
			for _, home := range homes {
				if slices.Contains(c.redo, home.Component) && !yield(change.ID(id), home) {
					return
				}
			}
		}
	}
}
