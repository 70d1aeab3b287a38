package query

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
)

// mostSuggested is how many releases an error names.
const mostSuggested = 6

// versioned splits a name such as rocm-6.2, "ROCm 6.2" or v6.2 into a word and a version.
var versioned = regexp.MustCompile(`^(\pL*)[-_ ]?v?(\d+(?:\.\d+)*)$`)

// FindRelease takes a tag in any letter case, or its version under any prefix or none: 7.9, therock-7.9 and
// rocm-7.9.0 all find therock-7.9.0.
func FindRelease(refs []TrackedRef, name string) (TrackedRef, error) {
	name = strings.TrimSpace(name)
	var prefix, version string
	if parts := versioned.FindStringSubmatch(strings.ToLower(name)); parts != nil {
		prefix, version = parts[1], parts[2]
	}
	hasVersion := func(ref TrackedRef) bool {
		own := string(ref.Version)
		return own != "" && (own == version || own == version+".0" || own+".0" == version)
	}
	for _, matches := range []func(TrackedRef) bool{
		func(ref TrackedRef) bool { return strings.EqualFold(ref.Name, name) },
		func(ref TrackedRef) bool { return strings.EqualFold(ref.Name, name+".0") },
		func(ref TrackedRef) bool { return hasVersion(ref) && strings.EqualFold(ref.Stream, prefix) },
		func(ref TrackedRef) bool { return hasVersion(ref) && string(ref.Version) == version },
		hasVersion,
	} {
		if found := releasesWhere(refs, matches); len(found) > 0 {
			return found[0], nil
		}
	}
	if i := slices.IndexFunc(refs, func(ref TrackedRef) bool { return strings.EqualFold(ref.Name, name) }); i >= 0 {
		return TrackedRef{}, Usagef("%s is a branch, and --release takes tags; "+
			"a range with no end, as in --release A.., reaches to the mainline", refs[i].Name)
	}
	releases := releasesWhere(refs, func(TrackedRef) bool { return true })
	if len(releases) == 0 {
		return TrackedRef{}, Usagef(
			"unknown release %q; no tag matches the patterns under [releases] in the configuration", name)
	}
	return TrackedRef{}, Usagef("unknown release %q; the newest are %s", name, strings.Join(newest(releases), ", "))
}

// releasesWhere returns the releases that pass a test, the highest version first.
func releasesWhere(refs []TrackedRef, passes func(TrackedRef) bool) []TrackedRef {
	releases := lists.Where(refs, func(ref TrackedRef) bool { return ref.Kind == Release && passes(ref) })
	slices.SortStableFunc(releases, func(a, b TrackedRef) int { return cmp.Compare(b.SortKey, a.SortKey) })
	return releases
}

// newest names the first of some releases, with an equal share for each stream.
func newest(releases []TrackedRef) (names []string) {
	streams := ByStream(releases)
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
// else of that version.
func SameRelease(own []TrackedRef, release TrackedRef) *TrackedRef {
	hasVersion := func(ref TrackedRef) bool { return ref.SortKey != "" && ref.SortKey == release.SortKey }
	for _, matches := range []func(TrackedRef) bool{
		func(ref TrackedRef) bool { return ref.Name == release.Name },
		func(ref TrackedRef) bool { return hasVersion(ref) && ref.Stream == release.Stream },
		hasVersion,
	} {
		if i := slices.IndexFunc(own, matches); i >= 0 {
			return &own[i]
		}
	}
	return nil
}
