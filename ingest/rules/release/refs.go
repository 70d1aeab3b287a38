package release

import (
	"cmp"
	"maps"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// repoRefs is a repository's releases, release branches and mainlines. A monorepo's serve all of its components.
type repoRefs struct {
	refs  []tracked.Ref
	reach map[history.ID]history.Set // by commit: the indexes of the refs that have it in their history
}

func (t *tracker) readRefs(repo int) *repoRefs {
	var refs []tracked.Ref
	var tips []history.ID
	for _, ref := range t.History.Repos[repo].Refs {
		found := t.Names.Classify(ref)
		if slices.Contains(t.Layout.Mainlines[repo], ref) {
			found = tracked.Ref{Kind: model.Mainline, Name: found.Name, SortKey: tracked.Version("").SortKey()}
		}
		// A predecessor's own numbers say nothing of the component that took its code.
		if !slices.Contains(kindOrder, found.Kind) || found.IsOwn() && t.History.Repos[repo].PartOf != "" {
			continue
		}
		found.Repo, found.Commit, found.CommittedAt = repo, ref.Commit, t.History.Nodes[ref.Commit].CommittedAt
		found.DatedAt, found.IsAnnotated = cmp.Or(ref.TaggedAt, found.CommittedAt), ref.TaggedAt != 0
		refs, tips = append(refs, found), append(tips, ref.Commit)
	}
	for _, ref := range t.Extra {
		if ref.Repo == repo {
			refs, tips = append(refs, ref), append(tips, ref.Commit)
		}
	}
	return &repoRefs{refs, t.History.Ancestry(tips)}
}

// refKey identifies a tracked ref. A tag or a release branch of one name is one ref, though it stands both in the
// component's own repository and in a monorepo. Their mainlines stay apart.
type refKey struct {
	kind         model.RefKind
	name         string
	mainlineRepo int
}

func keyOf(ref tracked.Ref) refKey {
	if ref.Kind == model.Mainline {
		return refKey{ref.Kind, ref.Name, ref.Repo}
	}
	return refKey{kind: ref.Kind, name: ref.Name}
}

// findRefs lists the project's refs, and notes which index each of a repository's refs has among them.
func (p *project) findRefs() {
	holding := p.refsWithCode()
	byKey := map[refKey]tracked.Ref{}
	for _, repo := range slices.Sorted(maps.Keys(holding)) {
		for inRepo := range holding[repo].All() {
			ref := p.tracker.repos[repo]().refs[inRepo]
			if ref.Kind == model.Mainline {
				ref.Commit = p.tracker.Layout.TipFor(p.component, repo, ref.Commit)
				ref.CommittedAt = p.History.Nodes[ref.Commit].CommittedAt
				ref.IsOfNarrowClone = p.History.Repos[repo].Narrow != ""
				ref.HasUnfitTags = repo == p.OwnRepo && p.tracker.Names.unfitTag(p.History.Repos[repo]) != ""
			}
			if _, known := byKey[keyOf(ref)]; !known || repo == p.OwnRepo {
				byKey[keyOf(ref)] = ref
			}
		}
	}
	refs := slices.SortedFunc(maps.Values(byKey), p.tracker.compareRefs)
	refs = assignBranchStreams(refs)
	slices.SortFunc(refs, p.tracker.compareRefs)
	p.SetRefs(refs)

	indexes := map[refKey]int{}
	for index, ref := range p.Refs {
		indexes[keyOf(ref)] = index
	}
	for repo, refs := range holding {
		p.fromRepo[repo] = newRenumbering()
		for inRepo := range refs.All() {
			if index, isTracked := indexes[keyOf(p.tracker.repos[repo]().refs[inRepo])]; isTracked {
				p.fromRepo[repo].add(inRepo, index)
			}
		}
	}
}

// assignBranchStreams places the branches whose names tell no stream, such as release/6.2. One that a configured
// pattern found goes with the highest release that is not above it, or else with the lowest. One that only looks like
// a library's own, and has the version of another stream, is of that stream. It is left out if that has its branch.
func assignBranchStreams(refs tracked.Refs) (kept tracked.Refs) {
	for _, ref := range refs {
		inSeries := func(kind model.RefKind, isOwn bool) int {
			return slices.IndexFunc(refs, func(other tracked.Ref) bool {
				return other.Kind == kind && other.IsOwn() == isOwn && other.Series() == ref.Series()
			})
		}
		switch {
		case ref.Kind != model.ReleaseBranch:
		case ref.Stream == defaultStream:
			for index, release := range refs {
				if release.Kind == model.Release && (index == 0 || release.Series() <= ref.Series()) {
					ref.Stream = release.Stream
				}
			}
		case !ref.IsOwn() || inSeries(model.Release, true) >= 0:
		case inSeries(model.ReleaseBranch, false) >= 0:
			continue
		case inSeries(model.Release, false) >= 0:
			ref.Stream = refs[inSeries(model.Release, false)].Stream
		}
		kept = append(kept, ref)
	}
	return kept
}

var kindOrder = []model.RefKind{model.Release, model.ReleaseBranch, model.Mainline, model.Commit}

func (t *tracker) compareRefs(a, b tracked.Ref) int {
	if a.Kind == b.Kind && a.IsOwn() != b.IsOwn() { // their numbers do not compare
		if a.IsOwn() {
			return -1
		}
		return 1
	}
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
					found[in.Repo] = found[in.Repo].Union(p.tracker.repos[in.Repo]().reach[commit])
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
