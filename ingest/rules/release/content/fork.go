package content

import (
	"slices"

	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/release/tracked"
)

// leastUnmendedShare is how many of the lines that an edit took out a fork must still have, to need that edit.
const leastUnmendedShare = 0.5

// Fork is the mainline of a project that carries a copy of another's code.
type Fork struct {
	source, fork *Files
	counterparts map[*file]*file // of the source's files in the fork
	files        *view
}

// NewFork pairs the files of two projects by the changes that both have from the same commits.
func NewFork(source, fork *Files, mainline int, shared []change.ID) *Fork {
	f := &Fork{source: source, fork: fork, counterparts: map[*file]*file{}, files: fork.view(mainline)}
	for _, id := range shared {
		theirs := fork.editsOf(fork.ByID[id])
		for i, e := range source.editsOf(source.ByID[id]) {
			f.counterparts[e.file] = theirs[i].file
		}
	}
	return f
}

// UnmendedPaths returns the fork's files that are still as they were before a change of the source, in order.
func (f *Fork) UnmendedPaths(c *tracked.Change) (paths []string) {
	var edits []edit
	for _, e := range f.source.editsOf(c) {
		mends := e.diff.Old != e.diff.New && e.diff.New != noBlob // it neither moves the file nor deletes it
		if counterpart := f.counterparts[e.file]; mends && f.files.byFile[counterpart] != noBlob {
			edits = append(edits, edit{c, counterpart, e.diff})
		}
	}
	if len(edits) == 0 || !f.fork.weighState(edits, f.files, backwards).holds() {
		return nil
	}
	for _, e := range edits {
		if f.hasOldLines(e) {
			paths = append(paths, f.pathOf(e.file))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// hasOldLines reports whether the code that an edit mends is there. That its new lines are missing is not enough,
// and nor is boilerplate: a line that the mended file still has as often.
func (f *Fork) hasOldLines(e edit) bool {
	blob := f.files.byFile[e.file]
	lines, _ := f.fork.lines(blob)
	mended, _ := f.fork.lines(e.diff.New)
	var there, gone float64
	for mark := range f.fork.Contents.Marks(e.diff).Significant() {
		switch left := mended.Count(mark); {
		case mark.Removed() && lines.Count(mark) > left:
			there++
		case mark.Removed() && left == 0:
			gone++
		}
	}
	return blob == e.diff.Old || there > 0 && there >= leastUnmendedShare*(there+gone)
}

// pathOf goes by the blob, since the commits that a fork merges from its source name a moved file by its old path.
func (f *Fork) pathOf(wanted *file) string {
	blob := f.files.byFile[wanted]
	var paths []string
	for name, other := range f.files.byPath {
		if other == blob {
			paths = append(paths, name)
		}
	}
	if len(paths) == 0 || f.files.byPath[wanted.Path] == blob {
		return wanted.Path
	}
	return slices.Min(paths)
}
