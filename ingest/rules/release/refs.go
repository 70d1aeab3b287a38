package release

import (
	"cmp"
	"maps"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release/tracked"
)

// repoRefs is a repository's releases, release branches and mainlines. A monorepo's serve all of its components.
type repoRefs struct {
	refs  []tracked.Ref
	reach history.Ancestry // by commit: the indexes of the refs that have it in their history
}

// KindOf returns what a ref is to its repository, and its version if it has one.
func KindOf(ref history.Ref, mainlines []history.Ref, names Names) (tracked.Kind, tracked.Version) {
	if slices.Contains(mainlines, ref) {
		return tracked.Mainline, ""
	}
	return names.Classify(ref)
}

func (t *tracker) readRefs(repo int) *repoRefs {
	var refs []tracked.Ref
	var tips []history.ID
	for _, ref := range t.History.Repos[repo].Refs {
		kind, version := KindOf(ref, t.Layout.Mainlines[repo], t.Names)
		if kind == tracked.Branch || kind == tracked.Tag {
			continue
		}
		committedAt := t.History.Nodes[ref.Commit].CommittedAt
		found := tracked.Ref{
			Kind: kind, Name: ref.Short(), Version: version, SortKey: version.SortKey(), Repo: repo, Commit: ref.Commit,
			CommittedAt: committedAt, DatedAt: cmp.Or(ref.TaggedAt, committedAt), IsAnnotated: ref.TaggedAt != 0,
		}
		if kind != tracked.Mainline {
			found.Stream = t.Names.streamOf(found.Name)
		}
		refs, tips = append(refs, found), append(tips, ref.Commit)
	}
	return &repoRefs{refs, t.History.Ancestry(tips)}
}

// refKey identifies a tracked ref. A tag or a release branch of one name is one ref, though it stands both in the
// component's own repository and in a monorepo. Their mainlines stay apart.
type refKey struct {
	kind         tracked.Kind
	name         string
	mainlineRepo int
}

func keyOf(ref tracked.Ref) refKey {
	if ref.Kind == tracked.Mainline {
		return refKey{ref.Kind, ref.Name, ref.Repo}
	}
	return refKey{kind: ref.Kind, name: ref.Name}
}

// findRefs lists the project's refs, and notes which position each of a repository's refs has among them.
func (p *project) findRefs() {
	holding := p.refsWithCode()
	byKey := map[refKey]tracked.Ref{}
	for _, repo := range slices.Sorted(maps.Keys(holding)) {
		for index := range holding[repo].All() {
			ref := p.tracker.repos[repo]().refs[index]
			if ref.Kind == tracked.Mainline {
				ref.Commit = p.tracker.Layout.TipFor(p.component, repo, ref.Commit)
				ref.CommittedAt = p.History.Nodes[ref.Commit].CommittedAt
			}
			if _, known := byKey[keyOf(ref)]; !known || repo == p.OwnRepo {
				byKey[keyOf(ref)] = ref
			}
		}
	}
	refs := slices.SortedFunc(maps.Values(byKey), p.tracker.compareRefs)
	assignBranchStreams(refs)
	p.SetRefs(refs)

	positions := map[refKey]int{}
	for position, ref := range p.Refs {
		positions[keyOf(ref)] = position
	}
	for repo, indexes := range holding {
		for index := range indexes.All() {
			p.positions[repoRef{repo, index}] = positions[keyOf(p.tracker.repos[repo]().refs[index])]
		}
	}
}

// assignBranchStreams puts a branch whose name tells no stream, such as release/6.2, with the highest release that is
// not above it, or else with the lowest.
func assignBranchStreams(refs tracked.Refs) {
	releases := refs.OfKind(tracked.Release)
	for position, branch := range refs {
		if branch.Kind != tracked.ReleaseBranch || branch.Stream != defaultStream {
			continue
		}
		for release := range releases.All() {
			if release == 0 || refs[release].Series() <= branch.Series() {
				refs[position].Stream = refs[release].Stream
			}
		}
	}
}

var kindOrder = []tracked.Kind{tracked.Release, tracked.ReleaseBranch, tracked.Mainline}

func (t *tracker) compareRefs(a, b tracked.Ref) int {
	return cmp.Or(
		cmp.Compare(slices.Index(kindOrder, a.Kind), slices.Index(kindOrder, b.Kind)),
		cmp.Compare(a.SortKey, b.SortKey),
		cmp.Compare(a.DatedAt, b.DatedAt),
		cmp.Compare(a.Name, b.Name),
		cmp.Compare(t.History.Repos[a.Repo].Name, t.History.Repos[b.Repo].Name),
	)
}

// refsWithCode returns, by repository, the indexes of the refs that hold some of the project. So a monorepo's tag
// is no release of a component that joined it later.
func (p *project) refsWithCode() map[int]history.Set {
	found := map[int]history.Set{}
	for _, c := range p.Changes {
		for _, commit := range p.tracker.Changes.Copies[c.ID] {
			all := p.tracker.Layout.OfCommit[commit]
			for _, in := range all {
				if p.has(in) && (in.Repo == p.OwnRepo || !isShared(in, all)) {
					found[in.Repo] = found[in.Repo].Union(p.tracker.repos[in.Repo]().reach.Of(commit))
				}
			}
		}
	}
	return found
}

// isShared reports whether a commit's files are another component's as well. When a monorepo imports rocm_smi_lib,
// it gets the early history of amdsmi, which was forked from that. Its tags are still no releases of amdsmi.
func isShared(in component.CommitComponent, all []component.CommitComponent) bool {
	return slices.ContainsFunc(all, func(other component.CommitComponent) bool {
		return other.Repo == in.Repo && other.Folder == in.Folder && other.Component != in.Component
	})
}
