package query

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/store/model"
)

// versionName splits a name such as rocm-6.2, "ROCm 6.2", v0.1.19.post1 or rocm-6.2.x into word, "v" and version.
var versionName = regexp.MustCompile(`^(\pL*?)[-_ ]?(v?)(\d+(?:\.\d+)*(?:\.post\d+|\.x)?)$`)

// numbered returns the refs of one kind that a name gives the version of: 7.9, therock-7.9 and rocm-7.9.0 all find
// therock-7.9.0. A "v" marks a library's own numbers and another word ROCm's, which also go first for a bare number.
// A branch goes by its name without the folder too.
func numbered(refs []TrackedRef, kind model.RefKind, name string) []TrackedRef {
	name = strings.ToLower(strings.TrimSpace(name))
	hasOwn := slices.ContainsFunc(refs, TrackedRef.IsOwn)
	refs = lists.Where(refs, func(ref TrackedRef) bool { return ref.Kind == kind })
	parts := versionName.FindStringSubmatch(name)
	if parts == nil {
		return lists.Where(refs, func(ref TrackedRef) bool {
			return strings.HasSuffix(strings.ToLower(ref.Name), "/"+name)
		})
	}
	word, hasV, version := parts[1], parts[2] != "", parts[3]
	refs = lists.Where(refs, func(ref TrackedRef) bool {
		switch {
		case !ref.hasVersion(version):
			return false
		case word != "":
			return !ref.IsOwn()
		case !hasV || ref.IsOwn() || strings.Contains(ref.Name, "v"+string(ref.Version)):
			return true
		}
		return !hasOwn && strings.Contains(ref.Name, ref.Stream) // v6.2 can be rocm-6.2.0, but v1.6 never roc-1.6.0
	})
	refs = preferring(refs, func(ref TrackedRef) bool { return strings.EqualFold(ref.Stream, word) })
	return preferring(refs, func(ref TrackedRef) bool { return !ref.IsOwn() })
}

// hasVersion takes 6.2 and 6.2.0 for the same. A branch also has the number of its series, as 6.2.1 has 6.2.
func (ref TrackedRef) hasVersion(version string) bool {
	own := string(ref.Version)
	if ref.Kind == model.Release {
		return own != "" && (own == version || own == version+".0" || own+".0" == version)
	}
	version = strings.TrimSuffix(version, ".x")
	return strings.Contains(version, ".") && (strings.HasPrefix(own+".", version+".") || own+".0" == version)
}

// preferring returns the refs that pass a test, or all if none does.
func preferring(refs []TrackedRef, passes func(TrackedRef) bool) []TrackedRef {
	if best := lists.Where(refs, passes); len(best) > 0 {
		return best
	}
	return refs
}

// PreferMain leaves out the side branches, such as 6.3.0.1 or a dated one, unless there are no others.
func PreferMain(branches []TrackedRef) []TrackedRef {
	return preferring(branches, func(ref TrackedRef) bool { return !ref.IsSide })
}

// highest returns the ref with the highest version, and of such branches the one that moved last.
func highest(refs []TrackedRef) TrackedRef {
	return slices.MaxFunc(refs, func(a, b TrackedRef) int {
		if a.Kind == model.Release || a.rank() != b.rank() {
			return cmp.Compare(a.rank(), b.rank())
		}
		return cmp.Compare(a.DatedAt, b.DatedAt)
	})
}

// FindRelease takes a tag in any letter case, or its version.
func FindRelease(releases []TrackedRef, name string) (TrackedRef, error) {
	found := lists.Where(releases, func(ref TrackedRef) bool { return strings.EqualFold(ref.Name, name) })
	if len(found) == 0 {
		found = numbered(releases, model.Release, name)
	}
	if len(found) == 0 {
		return TrackedRef{}, Usagef("unknown release %q", name)
	}
	return highest(found), nil
}

// SameRelease returns a component's tag of a release, or nil: the one of that name, else of that version and stream,
// else of that version. A library's own numbers have nothing to do with another's, nor with ROCm's.
func SameRelease(own []TrackedRef, release TrackedRef) *TrackedRef {
	own = lists.Where(own, func(ref TrackedRef) bool {
		hasVersion := ref.SortKey != "" && ref.SortKey == release.SortKey && !ref.IsOwn() && !release.IsOwn()
		return ref.Kind == model.Release && (hasVersion || ref.Name == release.Name)
	})
	own = preferring(own, func(ref TrackedRef) bool { return ref.Name == release.Name })
	if own = preferring(own, func(ref TrackedRef) bool { return ref.Stream == release.Stream }); len(own) > 0 {
		return &own[0]
	}
	return nil
}

// unknownVersion names the newest releases or branches, with an equal share for each stream.
func unknownVersion(name string, refs []TrackedRef, wantsBranch bool) error {
	what := "release"
	if wantsBranch {
		what = "branch"
	}
	refs = lists.Where(refs, func(ref TrackedRef) bool { return wantsBranch != (ref.Kind == model.Release) })
	if len(refs) == 0 {
		return Usagef("unknown %s %q; no tag matches the patterns under [releases] in the configuration", what, name)
	}
	slices.SortStableFunc(refs, func(a, b TrackedRef) int { return cmp.Compare(b.rank(), a.rank()) })
	const mostNamed = 6
	var newest []string
	streams := ByStream(refs)
	for _, stream := range streams {
		byName := lists.GroupBy(RefNames(stream), strings.ToLower)
		for _, same := range lists.First(byName, max(1, mostNamed/len(streams))) {
			newest = append(newest, same[0])
		}
	}
	return Usagef(`unknown %s %q; the newest are %s. A branch, a commit, a nightly or a manifest will do too; `+
		`"rocaudit releases" lists what can be named`, what, name, strings.Join(newest, ", "))
}
