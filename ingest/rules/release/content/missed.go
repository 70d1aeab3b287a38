package content

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/code"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

const (
	// leastSurvivingShare is how much of a change must be left in a ref for its loss to matter. With less,
	// that ref had all but rewritten it.
	leastSurvivingShare = 0.25
	// mostMissingShare is how much of what is left another ref may lack, and still have the change in its own way.
	mostMissingShare = 0.5
	// leastMendedShare is how much of what a fix edits a ref must have, to need that fix.
	leastMendedShare = 0.5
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

// HasCodeFor reports whether a ref has what a fix mends: most of the lines that it takes out, and of the spots where
// it puts lines in. With less, the fix is to a feature that the ref lacks or has in an earlier form.
func (f *Files) HasCodeFor(c *tracked.Change, index int) bool {
	files := f.view(index)
	var found share
	for _, e := range f.mainEdits(c) {
		blob := files.blob(e.file)
		isUntouched := blob == e.diff.Old
		var lines fingerprint.Marks
		if !isUntouched {
			var readable bool
			if e.file.isTable {
				return blob != noBlob
			} else if lines, readable = f.lines(blob); !readable {
				return true
			}
		}
		for mark := range f.Contents.Marks(e.diff).Significant() {
			if mark.Removed() {
				found.add(isUntouched || lines.Count(mark) > 0)
			}
		}
	}
	return found.reaches(leastMendedShare) || files.isUnreadable()
}

// IsCosmetic reports whether a change edits nothing but comments, changelogs and the project's version.
func (f *Files) IsCosmetic(c *tracked.Change) bool {
	known := f.log().isCosmetic
	if _, isKnown := known[c]; !isKnown { // each branch that lacks the change asks
		known[c] = !f.editsCode(c)
	}
	return known[c]
}

func (f *Files) editsCode(c *tracked.Change) bool {
	return slices.ContainsFunc(f.evidentEdits(c), func(e edit) bool {
		if e.file.class == model.VersionFile {
			return false
		}
		isEdited := e.diff.Old != noBlob && e.diff.New != noBlob && e.diff.Old != e.diff.New
		if e.diff.Kind != history.Text || !isEdited || e.file.isTable {
			return true
		}
		before, isBeforeKnown := f.Contents.CodeDigest(e.diff.Old, code.LanguageOf(e.file.Path))
		after, isAfterKnown := f.Contents.CodeDigest(e.diff.New, code.LanguageOf(e.file.Path))
		return !isBeforeKnown || !isAfterKnown || before != after
	})
}
