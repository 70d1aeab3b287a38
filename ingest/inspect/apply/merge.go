package apply

import (
	"bytes"
	"cmp"
	"slices"

	"rocaudit/ingest/parse/diff"
)

// Span is the lines from Start up to End, counted from 0. An empty one is the gap before Start.
type Span struct{ Start, End int }

// touches is true of neighbours too: git merges two edits only if a kept line stands between them.
func (s Span) touches(other Span) bool { return s.Start <= other.End && other.Start <= s.End }

// Overlap is a stretch that both sides of a merge changed, each in its own way.
type Overlap struct{ InBase, InOurs Span }

// Merge makes the edits of both sides to base, as "git merge-file" does. Where they overlap it keeps ours, as
// -Xours does. It returns false for texts that are too large to compare.
func Merge(base, ours, theirs []byte) (merged []byte, overlaps []Overlap, ok bool) {
	ourDiff, oursOK := diff.CompareWhole(base, ours)
	theirDiff, theirsOK := diff.CompareWhole(base, theirs)
	if !oursOK || !theirsOK {
		return nil, nil, false
	}
	our, their := &side{rest: ourDiff.Hunks}, &side{rest: theirDiff.Hunks}
	var lines [][]byte
	done := 0 // lines of base
	for len(our.rest)+len(their.rest) > 0 {
		stretch := nextStretch(our.rest, their.rest)
		inOurs, weChanged := our.pass(stretch)
		inTheirs, theyChanged := their.pass(stretch)
		ourLines, theirLines := ourDiff.New[inOurs.Start:inOurs.End], theirDiff.New[inTheirs.Start:inTheirs.End]

		lines, done = append(lines, ourDiff.Old[done:stretch.Start]...), stretch.End
		switch {
		case !weChanged:
			lines = append(lines, theirLines...)
		case !theyChanged || slices.EqualFunc(ourLines, theirLines, bytes.Equal):
			lines = append(lines, ourLines...)
		default:
			lines, overlaps = append(lines, ourLines...), append(overlaps, Overlap{stretch, inOurs})
		}
	}
	return bytes.Join(append(lines, ourDiff.Old[done:]...), nil), overlaps, true
}

func oldSpan(h diff.Hunk) Span { return Span{h.OldStart, h.OldEnd} }
func newSpan(h diff.Hunk) Span { return Span{h.NewStart, h.NewEnd} }

// nextStretch returns the lines of base under the first hunk of either side, and under the hunks chained to it.
func nextStretch(ours, theirs []diff.Hunk) Span {
	if len(ours) == 0 || len(theirs) > 0 && theirs[0].OldStart < ours[0].OldStart {
		ours, theirs = theirs, ours
	}
	stretch := oldSpan(ours[0])
	for {
		switch {
		case len(ours) > 0 && stretch.touches(oldSpan(ours[0])):
			stretch.End, ours = max(stretch.End, ours[0].OldEnd), ours[1:]
		case len(theirs) > 0 && stretch.touches(oldSpan(theirs[0])):
			stretch.End, theirs = max(stretch.End, theirs[0].OldEnd), theirs[1:]
		default:
			return stretch
		}
	}
}

// side steps through the hunks from base to one side of a merge.
type side struct {
	rest  []diff.Hunk
	shift int // how many lines the hunks so far have added
}

// pass returns what the side has for a stretch of base, and whether it changed it.
func (s *side) pass(stretch Span) (own Span, changed bool) {
	own.Start = stretch.Start + s.shift
	for len(s.rest) > 0 && stretch.touches(oldSpan(s.rest[0])) {
		s.shift, s.rest, changed = s.rest[0].NewEnd-s.rest[0].OldEnd, s.rest[1:], true
	}
	own.End = stretch.End + s.shift
	return own, changed
}

// traceBack returns where the lines of a span stood before some hunks, and whether any hunk touches them.
func traceBack(s Span, hunks []diff.Hunk) (before Span, touched bool) {
	before = s
	first, _ := slices.BinarySearchFunc(hunks, s.Start, func(h diff.Hunk, start int) int {
		return cmp.Compare(h.NewEnd, start)
	})
	if first > 0 {
		shift := hunks[first-1].OldEnd - hunks[first-1].NewEnd
		before = Span{s.Start + shift, s.End + shift}
	}
	for _, h := range hunks[first:] {
		if !s.touches(newSpan(h)) {
			break
		}
		before.Start, before.End = min(before.Start, h.OldStart), h.OldEnd+max(0, s.End-h.NewEnd)
		touched = true
	}
	return before, touched
}
