package tracked

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/store"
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
	for position, ref := range refs {
		if ref.Kind == Mainline {
			continue
		}
		i := slices.IndexFunc(streams, func(s Stream) bool { return s.Name == ref.Stream })
		if i < 0 {
			i, streams = len(streams), append(streams, Stream{Name: ref.Stream, startedAt: ref.DatedAt})
		}
		if s := &streams[i]; ref.Kind == Release {
			s.Releases, s.startedAt = s.Releases.With(position), min(s.startedAt, ref.DatedAt)
		} else {
			s.ReleaseBranches = s.ReleaseBranches.With(position)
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
	case higher.Kind != Release || r.Series() == higher.Series(): // patch releases come in order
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

func (r Ref) order() store.ReleaseOrder {
	return store.ReleaseOrder{Stream: r.Stream, SortKey: r.SortKey, DatedAt: r.DatedAt}
}

// linkPrevious gives each release and release branch the release before it. That is the highest lower version of
// its stream that was cut no later. The first of a stream follows the newest earlier release of an older stream.
func (refs Refs) linkPrevious() {
	for position := range refs {
		refs[position].Previous = None
	}
	streams := refs.streams()
	for i, stream := range streams {
		newest, isReleased := stream.Releases.Last()
		for position := range stream.Releases.Union(stream.ReleaseBranches).All() {
			ref := &refs[position]
			ref.Previous = refs.previous(*ref, stream, streams[:i])
			ref.IsUpcoming = ref.Kind == ReleaseBranch && !ref.IsSide() &&
				(!isReleased || ref.Series() > refs[newest].Series())
		}
	}
}

func (refs Refs) previous(ref Ref, own Stream, older []Stream) int {
	inTime := func(other Ref) bool { return other.Precedes(ref) && !other.IsLateFor(ref) }
	if found := refs.highest(own.Releases, inTime); found != None {
		return found
	}
	// Where all lower versions were tagged in hindsight, their dates say nothing.
	if found := refs.highest(own.Releases, func(other Ref) bool { return other.Precedes(ref) }); found != None {
		return found
	}
	newest := None
	for _, stream := range older {
		found := refs.highest(stream.Releases, func(other Ref) bool { return other.Precedes(ref) })
		if found != None && (newest == None || refs[found].DatedAt > refs[newest].DatedAt) {
			newest = found
		}
	}
	return newest
}

// highest returns the highest of some positions whose ref meets a condition, or None.
func (refs Refs) highest(among history.Set, meets func(Ref) bool) int {
	found := None
	for position := range among.All() {
		if meets(refs[position]) {
			found = position
		}
	}
	return found
}
