package content

import (
	"slices"

	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/rules/release/tracked"
)

// FindAlike pairs each branch-only change with the mainline's changes that add the same lines, in whatever files.
// A branch that keeps some code in another file gets its fix there.
func FindAlike(f *Files) {
	adders, sizes := map[fingerprint.Mark][]*tracked.Change{}, map[*tracked.Change]int{}
	for _, c := range f.branchOnly() {
		if added := f.addedLines(c); !c.IsDrop {
			sizes[c] = len(added)
			for _, mark := range added {
				adders[mark] = append(adders[mark], c)
			}
		}
	}
	for _, c := range f.Changes {
		if len(adders) == 0 || !c.Landed() {
			continue
		}
		added, common := f.addedLines(c), map[*tracked.Change]int{}
		for _, mark := range added {
			for _, other := range adders[mark] {
				common[other]++
			}
		}
		for other, count := range common {
			isMost := share{count, max(len(added), sizes[other]) - count}.reaches(leastAgreement)
			if lag := f.authoredAt(c) - f.authoredAt(other); count >= fewLines && isMost && max(lag, -lag) <= maxLag {
				c.Alike, other.Alike = append(c.Alike, other), append(other.Alike, c)
			}
		}
	}
}

// addedLines returns the distinct lines that a change adds to files that were there before.
func (f *Files) addedLines(c *tracked.Change) (added fingerprint.Marks) {
	for _, e := range f.mainEdits(c) {
		if e.diff.Old == noBlob {
			continue
		}
		for _, mark := range f.Contents.Marks(e.diff) {
			if !mark.Removed() && !mark.IsEdge() && !mark.IsWeak() {
				added = append(added, mark)
			}
		}
	}
	slices.Sort(added)
	return slices.Compact(added)
}
