package content

import (
	"cmp"

	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/rules/release/tracked"
)

const (
	// leastSurvivingShare is how much of a change must be left in a ref for its loss to matter. With less,
	// that ref had all but rewritten it.
	leastSurvivingShare = 0.25
	// mostMissingShare is how much of what is left another ref may lack, and still have the change in its own way.
	mostMissingShare = 0.5
)

// ShowsMissing reports whether a change still shows in the files of a ref that has it, and most of what shows is
// absent from a ref that lacks it. Where files cannot be read, history has the last word.
func (f *Files) ShowsMissing(c *tracked.Change, has, lacks int) bool {
	source, other := f.view(has), f.view(lacks)
	var lines, edges survival
	for _, e := range f.editsOf(c) {
		here, there := source.blob(e.file), other.blob(e.file)
		marks := f.Contents.Marks(e.diff)
		if len(marks) == 0 { // a binary file, or white space
			onlyModeOrName := e.diff.Old == e.diff.New
			if !onlyModeOrName && here == e.diff.New && here != there {
				return true
			}
			continue
		}
		ours, areOursReadable := f.lines(here)
		theirs, areTheirsReadable := f.lines(there)
		if !areOursReadable || !areTheirsReadable {
			return true
		}
		for mark := range marks.Significant() {
			if mark.IsEdge() {
				edges.add(mark, ours, theirs)
			} else {
				lines.add(mark, ours, theirs)
			}
		}
	}
	return source.isUnreadable() || cmp.Or(lines, edges).isMissing()
}

// survival counts a change's marks: those that still show in one ref, and of those, the ones that another lacks.
type survival struct{ all, surviving, missing float64 }

func (s *survival) add(mark fingerprint.Mark, ours, theirs fingerprint.Marks) {
	s.all++
	ahead := ours.Count(mark) - theirs.Count(mark)
	if mark.Removed() {
		ahead = -ahead
	}
	switch {
	case ahead > 0:
		s.surviving++
		s.missing++
	case !mark.Removed() && ours.Count(mark) > 0:
		s.surviving++
	}
}

func (s survival) isMissing() bool {
	return s.missing > mostMissingShare*s.surviving && s.surviving >= leastSurvivingShare*s.all
}

// HasCodeFor is false where a change rewrites lines, and a ref has none of them.
func (f *Files) HasCodeFor(c *tracked.Change, position int) bool {
	files, rewrites := f.view(position), false
	for _, e := range f.editsOf(c) {
		if e.diff.Old == noBlob {
			continue
		}
		blob := files.blob(e.file)
		if blob == e.diff.Old {
			return true
		}
		lines, readable := f.lines(blob)
		for _, mark := range f.Contents.Marks(e.diff) {
			if !mark.Removed() || mark.IsWeak() {
				continue
			}
			if !readable || lines.Count(mark) > 0 {
				return true
			}
			rewrites = rewrites || !mark.IsEdge()
		}
	}
	return !rewrites || files.isUnreadable()
}
