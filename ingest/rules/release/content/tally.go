package content

import (
	"rocaudit/ingest/facts/history"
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

// tally is the evidence for and against some files holding a change.
type tally struct {
	pro, con         int // lines
	edgePro, edgeCon int // pairs of neighbouring lines
	silent           int // lines that tell nothing either way
	unreadable       bool
}

func (t *tally) add(mark fingerprint.Mark, agrees bool) {
	switch {
	case mark.IsEdge() && agrees:
		t.edgePro++
	case mark.IsEdge():
		t.edgeCon++
	case agrees:
		t.pro++
	default:
		t.con++
	}
}

// addWhole counts an edit that the very blobs confirm. A binary file counts as one line.
func (t *tally) addWhole(marks fingerprint.Marks) {
	t.pro += max(1, len(marks.Lines()))
	t.edgePro++
}

func (t tally) holds() bool {
	if t.pro+t.con < fewLines {
		return t.con == 0 && t.edgePro > 0 && (t.pro > 0 || t.edgeCon == 0)
	}
	return float64(t.pro) >= leastAgreement*float64(t.pro+t.con)
}

// weighPresence weighs edits against one state of the files, where there is no earlier state to compare it with.
func (f *Files) weighPresence(edits []edit, blobs map[*file]history.OID, way direction) (sum tally) {
	for _, e := range edits {
		blob, marks := blobs[e.file], f.Contents.Marks(e.diff)
		if way == forwards && blob == e.diff.New || way == backwards && blob == e.diff.Old {
			sum.addWhole(marks)
			continue
		}
		lines, readable := f.lines(blob)
		if !readable {
			sum.unreadable = true
			continue
		}
		for mark := range marks.Significant() {
			isExpected := mark.Removed() == (way == backwards)
			sum.add(mark, (lines.Count(mark) > 0) == isExpected)
		}
	}
	return sum
}
