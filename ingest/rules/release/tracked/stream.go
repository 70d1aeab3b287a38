package tracked

import (
	"cmp"
	"regexp"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// Stream is a line of releases that follow one another by version, such as rocm-7.0 to rocm-7.2. Another stream,
// such as therock-7.9 and on, can run beside it.
type Stream struct {
	Name                      string
	Releases, ReleaseBranches history.Set
	startedAt                 int64
}

// streams returns the streams of the refs, in the order in which they began.
func (refs Refs) streams() (streams []Stream) {
	for index, ref := range refs {
		if ref.Stream == "" {
			continue
		}
		i := slices.IndexFunc(streams, func(s Stream) bool { return s.Name == ref.Stream })
		if i < 0 {
			i, streams = len(streams), append(streams, Stream{Name: ref.Stream, startedAt: ref.DatedAt})
		}
		if s := &streams[i]; ref.Kind == model.Release {
			s.Releases, s.startedAt = s.Releases.With(index), min(s.startedAt, ref.DatedAt)
		} else {
			s.ReleaseBranches = s.ReleaseBranches.With(index)
		}
	}
	slices.SortStableFunc(streams, func(a, b Stream) int { return cmp.Compare(a.startedAt, b.startedAt) })
	return streams
}

// releaseFreeze is how long a release can come after its last commit, which is all that dates a plain tag. The series
// before it often gets a patch release in that time.
const releaseFreeze = 60 * 24 * 60 * 60

// IsLateFor reports whether a release of a lower version was cut after another, as 6.1.5 was after 6.2.0.
func (r Ref) IsLateFor(higher Ref) bool {
	switch {
	case higher.Kind != model.Release:
		return false
	case higher.IsOwn() && r.CommittedAt > higher.CommittedAt: // a library has no freeze
		return true
	case r.Series() == higher.Series(): // patch releases come in order
		return false
	case higher.IsAnnotated:
		return r.DatedAt > higher.DatedAt
	}
	return r.CommittedAt > higher.CommittedAt+releaseFreeze
}

// Precedes reports whether somebody could move on from a release to another ref.
func (r Ref) Precedes(other Ref) bool {
	order := r.order().Compare(other.order())
	return order < 0 || order == 0 && r.Stream != other.Stream // two streams can tag one commit
}

func (r Ref) order() model.ReleaseOrder {
	return model.ReleaseOrder{Stream: r.Stream, SortKey: r.SortKey, DatedAt: r.DatedAt}
}

// linkPrevious gives each release and release branch the release before it.
func (refs Refs) linkPrevious() {
	for index := range refs {
		refs[index].Previous = None
	}
	refs.findSeries()
	streams := refs.streams()
	for i, stream := range streams {
		newest, isReleased := stream.Releases.Last()
		older := slices.DeleteFunc(slices.Clone(streams[:i]), Stream.isOwn)
		if stream.isOwn() {
			older = slices.DeleteFunc(slices.Clone(streams), Stream.isOwn)
		}
		for index := range stream.Releases.Union(stream.ReleaseBranches).All() {
			ref := &refs[index]
			ref.Previous, ref.isSide = refs.previous(*ref, stream, older), refs.isSide(*ref)
			ref.IsUpcoming = ref.Kind == model.ReleaseBranch && !ref.isSide &&
				(!isReleased || ref.Series() > refs[newest].Series())
		}
	}
}

func (s Stream) isOwn() bool { return s.Name == model.OwnStream }

// findSeries tells whether a library cuts a branch for each patch level, as it does if it has release/v0.1.12 or mends
// a release by v0.1.12.post1. Then 0.1.12 is a series, as 6.2 is of ROCm.
func (refs Refs) findSeries() {
	hasPatchSeries := slices.ContainsFunc(refs, func(ref Ref) bool {
		isForOnePatch := ref.Kind == model.ReleaseBranch && len(ref.Version.numbers()) >= fullVersion
		return ref.IsOwn() && (isForOnePatch || ref.Version.isPostRelease())
	})
	for index, ref := range refs {
		refs[index].hasPatchSeries = hasPatchSeries && ref.IsOwn()
	}
}

// isSide finds the branches that are cut for a trial or a customer, and then left. Such a branch is for one build of a
// release, as rocm-rel-6.3.0.1 is, or for one day: release/bkc/therock-10.1-20260811, once there is a
// release/therock-10.1.
func (refs Refs) isSide(branch Ref) bool {
	isPlainer := func(other Ref) bool {
		return other.Kind == model.ReleaseBranch && other.Stream == branch.Stream && other.SortKey == branch.SortKey &&
			!dated.MatchString(other.Name)
	}
	return branch.Kind == model.ReleaseBranch && (len(branch.Version.numbers()) > fullVersion ||
		dated.MatchString(branch.Name) && slices.ContainsFunc(refs, isPlainer))
}

var dated = regexp.MustCompile(`\D\d{8}$`)

// dormancy is how long a library can release with ROCm alone before its own stream counts as begun anew.
const dormancy = 2 * 365 * 24 * 60 * 60

// previous returns the highest lower version of a ref's stream that was cut no later. The first of a stream follows
// the newest earlier release of an older stream. ROCm's streams never follow a library's own, whose tags tell nothing
// of what ROCm had.
func (refs Refs) previous(ref Ref, stream Stream, older []Stream) int {
	precedes := func(other Ref) bool { return other.Precedes(ref) }
	inStream := refs.highest(stream.Releases, func(other Ref) bool { return precedes(other) && !other.IsLateFor(ref) })
	if inStream == None { // where all lower versions were tagged in hindsight, their dates say nothing
		inStream = refs.highest(stream.Releases, func(other Ref) bool {
			return precedes(other) && (!ref.IsOwn() || other.CommittedAt <= ref.CommittedAt)
		})
	}
	newest := None
	for _, each := range older {
		found := refs.highest(each.Releases, precedes)
		if found != None && (newest == None || refs[found].DatedAt > refs[newest].DatedAt) {
			newest = found
		}
	}
	if inStream == None || ref.IsOwn() && newest != None && refs[newest].DatedAt > refs[inStream].DatedAt+dormancy {
		return newest
	}
	return inStream
}

// highest returns the highest of some indexes whose ref meets a condition, or None.
func (refs Refs) highest(among history.Set, meets func(Ref) bool) int {
	found := None
	for index := range among.All() {
		if meets(refs[index]) {
			found = index
		}
	}
	return found
}
