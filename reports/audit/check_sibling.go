package audit

import (
	"fmt"
	"path"
	"slices"

	"rocaudit/reports/query"
)

// siblingGaps are findings of the component that lacks the fix.
func (in *inspection) siblingGaps() (found []finding) {
	type gap struct {
		change int64
		source string
		paths  query.LineList
	}
	for _, g := range selectRows(in.reader, func(g *gap) []any { return []any{&g.change, &g.source, &g.paths} }, `
		SELECT change, source, group_concat(path, char(10) ORDER BY path) FROM derived_sibling_gaps
		WHERE component = ? GROUP BY change, source ORDER BY source`, in.name) {
		source := in.componentNamed(g.source)
		c := source.change(g.change)
		if c == nil || !c.isFix() || in.isNamed && !in.sameIn(source).isRecent(c) ||
			slices.ContainsFunc(found, func(f finding) bool { return f.change == c.ID }) {
			continue
		}
		at := source.landedCopy(c)
		if !isMostlyIn(source.editsOf(at), g.paths) {
			continue
		}
		f := in.about(c, at, severityWarning)
		f.Reason = fmt.Sprintf("%s has this fix, and the copy of that code in %s lacks it", g.source, in.name)
		f.Evidence = []string{"still as before in " + inWords(g.paths)}
		f.Next = fmt.Sprintf("Apply %s of %s to those files.", query.ShortSHA(at.sha), in.repos[at.repo].name)
		if len(in.mainlines) > 0 {
			if newest := last(in.mainlines).DatedAt; newest < c.LandedAt {
				f.Severity = severityNote
				f.Evidence = append(f.Evidence,
					fmt.Sprintf("%s has had no commit since %s, before the fix", in.name, in.period.Day(newest)))
			}
		}
		found = append(found, f)
	}
	return found
}

// isMostlyIn reports whether some files take half of a commit's lines, tests and documents aside.
// If they take less, it is work on the component's own code that brushes the shared.
func isMostlyIn(edits []fileEdit, paths []string) bool {
	var inside, all int64
	for _, edit := range edits {
		if slices.ContainsFunc(paths, func(shared string) bool { return path.Base(shared) == path.Base(edit.path) }) {
			inside, all = inside+edit.lines, all+edit.lines
		} else if !edit.class.IsTestOrDocument() {
			all += edit.lines
		}
	}
	return 2*inside >= all
}
