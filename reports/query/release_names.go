package query

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/store/model"
)

// numbered splits a name such as rocm-6.2, "ROCm 6.2", v0.1.19.post1 or rocm-6.2.x into a word and a version.
var numbered = regexp.MustCompile(`^(\pL*?)[-_ ]?(v?)(\d+(?:\.\d+)*(?:\.post\d+|\.x)?)$`)

// meaning returns the version in a name, its word, and the refs that it can mean: a "v" marks a library's own
// numbers, and another word ROCm's.
func meaning(refs []TrackedRef, name string) (version, word string, among []TrackedRef) {
	parts := numbered.FindStringSubmatch(strings.ToLower(strings.TrimSpace(name)))
	switch {
	case parts == nil:
		return "", "", nil
	case parts[1] == "" && parts[2] == "v" && slices.ContainsFunc(refs, TrackedRef.IsOwn):
		refs = lists.Where(refs, TrackedRef.IsOwn)
	case parts[1] != "":
		refs = lists.Without(refs, TrackedRef.IsOwn)
	}
	return parts[3], parts[1], refs
}

// FindRelease takes a tag in any letter case, or its version.
func FindRelease(refs []TrackedRef, name string) (TrackedRef, error) {
	name = strings.TrimSpace(name)
	isNamed := func(ref TrackedRef) bool { return strings.EqualFold(ref.Name, name) }
	if named := releasesWhere(refs, isNamed); len(named) > 0 {
		return named[0], nil
	}
	if release, found := releaseNumbered(refs, name); found {
		return release, nil
	}
	return TrackedRef{}, unknownVersion(name, refs, nil, false)
}

// releaseNumbered takes a version under any prefix or none: 7.9, therock-7.9 and rocm-7.9.0 all find therock-7.9.0.
// ROCm's releases go before a library's own.
func releaseNumbered(refs []TrackedRef, name string) (release TrackedRef, found bool) {
	version, word, refs := meaning(refs, name)
	hasVersion := func(ref TrackedRef) bool {
		own := string(ref.Version)
		return own != "" && (own == version || own == version+".0" || own+".0" == version)
	}
	for _, matches := range []func(TrackedRef) bool{
		func(ref TrackedRef) bool { return word != "" && strings.EqualFold(ref.Name, name+".0") },
		func(ref TrackedRef) bool { return hasVersion(ref) && strings.EqualFold(ref.Stream, word) },
		func(ref TrackedRef) bool { return string(ref.Version) == version && !ref.IsOwn() },
		hasVersion,
	} {
		if releases := releasesWhere(refs, matches); len(releases) > 0 {
			return releases[0], true
		}
	}
	return TrackedRef{}, false
}

// releasesWhere returns the releases that pass a test: ROCm's before any library's own, the highest version first.
func releasesWhere(refs []TrackedRef, passes func(TrackedRef) bool) []TrackedRef {
	releases := lists.Where(refs, func(ref TrackedRef) bool { return ref.Kind == model.Release && passes(ref) })
	slices.SortStableFunc(releases, func(a, b TrackedRef) int { return cmp.Compare(b.rank(), a.rank()) })
	return releases
}

// branchesNumbered returns the release branches that a name gives the version of, or the name without its folder.
// 6.3 means a side branch, such as 6.3.0.1 or a dated one, only where there is no other.
func branchesNumbered(refs []TrackedRef, name string) (found []TrackedRef) {
	refs = lists.Where(refs, func(ref TrackedRef) bool { return ref.Kind == model.ReleaseBranch })
	version, word, among := meaning(refs, name)
	version = strings.TrimSuffix(version, ".x")
	hasVersion := func(ref TrackedRef) bool {
		own := string(ref.Version)
		return strings.Contains(version, ".") && (strings.HasPrefix(own+".", version+".") || own+".0" == version)
	}
	for _, named := range [][]TrackedRef{
		lists.Where(among, func(ref TrackedRef) bool { return hasVersion(ref) && strings.EqualFold(ref.Stream, word) }),
		lists.Where(refs, func(ref TrackedRef) bool {
			return version == "" && strings.HasSuffix(strings.ToLower(ref.Name), "/"+strings.ToLower(name))
		}),
		lists.Where(among, func(ref TrackedRef) bool { return hasVersion(ref) && !ref.IsOwn() }),
		lists.Where(among, hasVersion),
	} {
		for _, own := range lists.GroupBy(named, TrackedRef.owner) {
			found = append(found, PreferMain(own)...)
		}
		if found != nil {
			break
		}
	}
	return found
}

// PreferMain leaves out the side branches, unless there are no others.
func PreferMain(branches []TrackedRef) []TrackedRef {
	if main := lists.Where(branches, func(ref TrackedRef) bool { return !ref.IsSide }); len(main) > 0 {
		return main
	}
	return branches
}

// unknownVersion names the newest releases or branches, those of the chosen components if there are any.
func unknownVersion(name string, all, chosen []TrackedRef, wantsBranch bool) error {
	if len(chosen) > 0 {
		all = chosen
	}
	what, kinds := "release", []model.RefKind{model.Release}
	if wantsBranch {
		what, kinds = "branch", []model.RefKind{model.ReleaseBranch, model.Mainline}
	}
	refs := lists.Where(all, func(ref TrackedRef) bool { return slices.Contains(kinds, ref.Kind) })
	if len(refs) == 0 {
		return Usagef("unknown %s %q; no tag matches the patterns under [releases] in the configuration", what, name)
	}
	slices.SortStableFunc(refs, func(a, b TrackedRef) int { return cmp.Compare(b.rank(), a.rank()) })
	return Usagef(`unknown %s %q; the newest are %s. A branch, a commit, a nightly or a manifest will do too; `+
		`"rocaudit releases" lists what can be named`, what, name, strings.Join(newest(refs), ", "))
}

// mostSuggested is how many refs an error names.
const mostSuggested = 6

// newest names the first of some refs, with an equal share for each stream.
func newest(refs []TrackedRef) (names []string) {
	streams := ByStream(refs)
	for _, stream := range streams {
		var own []string
		for _, ref := range stream {
			if len(own) < max(1, mostSuggested/len(streams)) && !slices.Contains(own, ref.Name) {
				own = append(own, ref.Name)
			}
		}
		names = append(names, own...)
	}
	return names
}

// SameRelease returns a component's tag of a release, or nil: the one of that name, else of that version and stream,
// else of that version. A library's own numbers have nothing to do with ROCm's.
func SameRelease(own []TrackedRef, release TrackedRef) *TrackedRef {
	hasVersion := func(ref TrackedRef) bool {
		return ref.SortKey != "" && ref.SortKey == release.SortKey && ref.IsOwn() == release.IsOwn()
	}
	for _, matches := range []func(TrackedRef) bool{
		func(ref TrackedRef) bool { return ref.Name == release.Name },
		func(ref TrackedRef) bool { return hasVersion(ref) && ref.Stream == release.Stream },
		hasVersion,
	} {
		isSame := func(ref TrackedRef) bool { return ref.Kind == model.Release && matches(ref) }
		if i := slices.IndexFunc(own, isSame); i >= 0 {
			return &own[i]
		}
	}
	return nil
}
