package content

import (
	"slices"

	"rocaudit/ingest/parse/fingerprint"
)

const (
	// leastAgreement is the share of a change's lines that must be found. A backport is often adapted a little.
	leastAgreement = 0.75
	// fewLines is the number of lines below which a match could be chance, so that their neighbours must agree too.
	fewLines = 3
)

// direction says whether a change is looked for, or its undoing.
type direction bool

const (
	forwards  direction = true
	backwards direction = false
)

// of returns what a mark of the change stands for in that direction.
func (way direction) of(mark fingerprint.Mark) fingerprint.Mark {
	if way == backwards {
		return mark.Inverse()
	}
	return mark
}

// share counts the marks that agree and those that do not.
type share struct{ pro, con int }

func (s *share) add(agrees bool) {
	if agrees {
		s.pro++
	} else {
		s.con++
	}
}

// reaches is true of an empty share.
func (s share) reaches(least float64) bool { return float64(s.pro) >= least*float64(s.pro+s.con) }

// tally is the evidence for and against some files holding a change.
type tally struct {
	there, gone share // the lines that the files should have, and those that they should lack
	edges       share // pairs of neighbouring lines
	silent      int   // lines that tell nothing either way
	unreadable  bool
}

func (t *tally) add(mark fingerprint.Mark, agrees bool) {
	switch {
	case mark.IsEdge():
		t.edges.add(agrees)
	case mark.Removed():
		t.gone.add(agrees)
	default:
		t.there.add(agrees)
	}
}

// addWhole counts an edit that the very blobs confirm. A binary file counts as one line.
func (t *tally) addWhole(marks fingerprint.Marks, way direction) {
	lines := marks.Lines()
	for _, mark := range lines {
		t.add(way.of(mark), true)
	}
	if t.edges.pro++; len(lines) == 0 {
		t.there.pro++
	}
}

func (t tally) lines() share { return share{t.there.pro + t.gone.pro, t.there.con + t.gone.con} }

func (t tally) holds() bool {
	lines := t.lines()
	if lines.pro+lines.con < fewLines {
		return lines.con == 0 && t.edges.pro > 0 && (lines.pro > 0 || t.edges.con == 0)
	}
	return lines.reaches(leastAgreement)
}

// leansTo asks only that more agrees than not.
func (t tally) leansTo() bool { return t.lines().pro > t.lines().con || t.holds() }

// holdsBothWays also asks that of the new lines alone, and of the old. One line that a change adds can be its whole
// point, however many it deletes.
func (t tally) holdsBothWays() bool {
	return t.holds() && t.there.reaches(leastAgreement) && t.gone.reaches(leastAgreement)
}

// weighState weighs edits against one state of the files, where there is no earlier state to compare it with.
func (f *Files) weighState(edits []edit, files *view, way direction) tally {
	// Most candidates fail on all their lines, which spares reading the files as they were before each edit.
	if sum := f.weighMarks(edits, files, way, f.significantMarks); !sum.there.reaches(leastAgreement) {
		return tally{there: share{con: sum.there.con}}
	}
	return f.weighMarks(edits, files, way, f.ownMarks)
}

func (f *Files) weighMarks(edits []edit, files *view, way direction, marksOf func(edit) fingerprint.Marks) (sum tally) {
	for _, e := range edits {
		blob, wanted := files.blob(e.file), e.diff.New
		if way == backwards {
			wanted = e.diff.Old
		}
		if blob == wanted && blob != noBlob && e.diff.Old != e.diff.New {
			sum.addWhole(f.Contents.Marks(e.diff), way)
		} else if e.file.isTable {
			continue
		} else if lines, readable := f.lines(blob); readable && !files.isUnreadable() {
			for _, mark := range marksOf(e) {
				sum.add(way.of(mark), lines.Count(mark) > 0 != way.of(mark).Removed())
			}
		}
	}
	return sum
}

func (f *Files) significantMarks(e edit) fingerprint.Marks {
	return slices.Collect(f.Contents.Marks(e.diff).Significant())
}

// ownMarks leaves out what the file has both before and after an edit, such as one more "return status;".
func (f *Files) ownMarks(e edit) fingerprint.Marks {
	before, _ := f.lines(e.diff.Old)
	all := f.Contents.Marks(e.diff)
	return slices.DeleteFunc(f.significantMarks(e), func(mark fingerprint.Mark) bool {
		first, _ := slices.BinarySearch(all, mark)
		if count := before.Count(mark); mark.Removed() {
			return count > 0 && (first+count > len(all) || all[first+count-1] != mark) // it took out fewer
		}
		return before.Count(mark) > 0
	})
}
