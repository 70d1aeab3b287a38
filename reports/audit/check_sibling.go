package audit

import (
	"fmt"
	"path"
	"slices"

	"rocaudit/reports/query"
)

var siblingCheck = &check{
	name: "sibling", finds: "Fixes to code that another component carries a copy of, and lacks.",
	one: "sibling", many: "siblings", needs: "two components of which one was forked from the other",
	run: (*inspection).siblingGaps,
}

// siblingGaps are findings of the component that lacks the fix.
func (in *inspection) siblingGaps() (found []finding) {
	gaps, err := query.LoadSiblingGaps(in.tx, in.name)
	in.fail(err)
	siblings, err := in.siblingCounts()
	in.fail(err)
	in.examined = siblings[in.name]
	for _, g := range gaps {
		source := in.componentNamed(g.Source)
		c := source.change(g.Change)
		if c == nil || c.Fix == "" || in.isNamed && !in.inspect(source).isRecent(c) ||
			slices.ContainsFunc(found, func(f finding) bool { return f.change == c.ID }) {
			continue
		}
		at := source.landedCopy(c)
		if !isMostlyIn(source.editsOf(at), g.Paths) {
			continue
		}
		f := in.about(c, at, severityWarning)
		f.Reason = fmt.Sprintf("%s has this fix, and the copy of that code in %s lacks it", g.Source, in.name)
		f.Evidence = []string{"still as before in " + inWords(g.Paths)}
		f.Next = fmt.Sprintf("Apply %s of %s to those files.", query.ShortSHA(at.SHA), in.repos[at.Repo].Name)
		if newest := newestDate(in.mainlines); newest < c.LandedAt {
			f.Severity = severityNote
			f.Evidence = append(f.Evidence, in.name+" has had no commit since "+in.day(newest)+", before the fix")
		}
		found = append(found, f)
	}
	return found
}

// isMostlyIn reports whether some files take half of a commit's lines, tests and documents aside.
// If they take less, it is work on the component's own code that brushes the shared.
func isMostlyIn(edits []query.CopyEdit, paths []string) bool {
	var inside, all int64
	for _, edit := range edits {
		if slices.ContainsFunc(paths, func(shared string) bool { return path.Base(shared) == path.Base(edit.Path) }) {
			inside, all = inside+edit.Lines, all+edit.Lines
		} else if !edit.Class.IsTestOrDocument() {
			all += edit.Lines
		}
	}
	return 2*inside >= all
}
