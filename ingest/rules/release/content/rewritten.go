package content

import (
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// A ref is plainly without a change if it has nearly all the lines that the change took out, and few of those that
// it put in. An insertion takes out none, so half of its spots must be as they were: neighbours change for many
// reasons.
const (
	leastOldLines = 0.8
	mostNewLines  = 0.25
	leastOldSpots = 0.5
)

// HasRewritten reports whether a ref that lacks a change also lacks the code as it was before the change.
// Then it has gone its own way there, and most often has the same work in a newer form.
func (f *Files) HasRewritten(c *tracked.Change, has, lacks int) bool {
	source, other := f.view(has), f.view(lacks)
	var t traces
	for _, e := range f.mainEdits(c) {
		f.trace(&t, e, source.blob(e.file), other.blob(e.file))
	}
	switch {
	case other.isUnreadable():
		return false
	case float64(t.newLines.pro) > mostNewLines*float64(t.newLines.pro+t.newLines.con):
		return true
	case t.oldLines != share{}:
		return !t.oldLines.reaches(leastOldLines)
	}
	return !t.oldSpots.reaches(leastOldSpots)
}

// traces is what a ref's files show of a change, and of the code before it.
type traces struct{ oldLines, newLines, oldSpots share }

// trace looks for one edit in a file's content there, against its content here, in a ref that has the change.
func (f *Files) trace(t *traces, e edit, here, there model.OID) {
	marks := f.Contents.Marks(e.diff)
	ours, _ := f.lines(here)
	theirs, isReadable := f.lines(there)
	isUntouched := there == e.diff.Old || !isReadable
	if len(marks) == 0 || e.diff.Old == noBlob || there == noBlob { // the file is the spot
		t.oldSpots.add(there == e.diff.Old)
	}
	for mark := range marks.Significant() {
		hasMore := isUntouched || theirs.Count(mark) > ours.Count(mark)
		switch {
		case mark.Removed() && mark.IsEdge():
			t.oldSpots.add(hasMore)
		case mark.Removed():
			t.oldLines.add(hasMore)
		case !mark.IsEdge() && ours.Count(mark) > 0:
			t.newLines.add(!isUntouched && theirs.Count(mark) >= ours.Count(mark))
		}
	}
}

// OnlyPins reports whether a change does no more than name other versions, its own or its dependencies'.
func (f *Files) OnlyPins(c *tracked.Change) bool {
	pins := false
	for _, e := range f.editsOf(c) {
		switch class := e.file.class; {
		case class == model.PinFile || class == model.VersionFile || e.diff.Kind == history.Submodule:
			pins = true
		case !class.IsChangelog():
			return false
		}
	}
	return pins
}
