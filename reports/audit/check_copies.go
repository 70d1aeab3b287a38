package audit

import (
	"fmt"
	"path"
	"slices"

	"rocaudit/reports/query"
)

// differingCopies compares the copies on other lines of history with those where the change first landed. Two copies
// on one mainline are a re-land, or the parts of a change to repositories that have since merged.
func (in *inspection) differingCopies() (found []finding) {
	for _, c := range in.suspectsIn(withSeveralPatches) {
		if !in.isRecent(c) {
			continue
		}
		originals, others := in.splitCopies(c)
		for _, other := range others {
			if f, differs := in.compareCopy(c, originals, other); differs {
				found = append(found, f)
				break
			}
		}
	}
	return found
}

const withSeveralPatches = `
	SELECT component, change FROM derived_change_components WHERE change IN (
		SELECT d.change FROM derived_commits d
		CROSS JOIN fact_commits c ON c.id = d.commit_id CROSS JOIN fact_commits original ON original.id = d.change
		WHERE +d.change <> d.commit_id AND c.patch IS NOT original.patch)`

// splitCopies leaves out the copies on working branches, which are drafts.
func (in *inspection) splitCopies(c *change) (originals, others []commitCopy) {
	for _, p := range in.copiesOf(c) {
		switch {
		case len(p.branches)+len(p.tags) == 0:
		case len(originals) == 0 ||
			p.landedAt != 0 && p.repo == originals[0].repo && p.isMirror == originals[0].isMirror:
			originals = append(originals, p)
		case !slices.ContainsFunc(originals, func(o commitCopy) bool { return o.patch == p.patch }) && in.takesCopy(p):
			others = append(others, p)
		}
	}
	return originals, others
}

func (in *inspection) takesCopy(p commitCopy) bool {
	return p.landedAt != 0 || len(p.tags) > 0 || len(in.chosenBranches) == 0 ||
		slices.ContainsFunc(in.chosenBranches, func(ref query.TrackedRef) bool {
			return slices.Contains(p.branches, ref.Name)
		})
}

func (in *inspection) compareCopy(c *change, originals []commitCopy, other commitCopy) (f finding, differs bool) {
	edits := in.editsOf(other)
	var nearest commitCopy
	var least editDifference
	var all []fileEdit
	for i, original := range originals {
		own := in.editsOf(original)
		if d := compareEdits(own, edits); i == 0 || d.size() < least.size() {
			nearest, least = original, d
		}
		all = append(all, own...)
	}
	if least.size() == 0 || compareEdits(all, edits).size() == 0 {
		return f, false
	}
	f = in.about(c, other, severityNote)
	f.At = max(f.At, nearest.arrivedAt())
	if len(other.branches) > 0 {
		f.Ref = query.Optional(other.branches[len(other.branches)-1])
	}
	f.Reason = fmt.Sprintf("the copy on %s differs from %s on %s", in.whereIs(other), query.ShortSHA(nearest.sha),
		in.whereIs(nearest))
	if len(edits) == 0 {
		f.Reason = fmt.Sprintf("the copy on %s is empty, unlike %s on %s", in.whereIs(other),
			query.ShortSHA(nearest.sha), in.whereIs(nearest))
	}
	if least.lacksMoreThanChangelog {
		f.Severity = c.severity(severityWarning)
	}
	f.Evidence = least.describe()
	nearestSHA, otherSHA := query.ShortSHA(nearest.sha), query.ShortSHA(other.sha)
	f.advise("See whether that was meant:", fmt.Sprintf("git range-diff %s^! %s^!", nearestSHA, otherSHA))
	if nearest.repo != other.repo {
		f.advise(fmt.Sprintf("See whether that was meant: compare %s in %s with %s in %s.",
			nearestSHA, in.repos[nearest.repo].name, otherSHA, in.repos[other.repo].name), "")
	}
	return f, true
}

// editDifference is the files in which a copy departs from its original.
type editDifference struct {
	lacking, extra, changed []string
	lacksMoreThanChangelog  bool
}

func (d editDifference) size() int { return len(d.lacking) + len(d.extra) + len(d.changed) }

// compareEdits pairs files by path, and then by name, since a branch can have another layout.
func compareEdits(original, copied []fileEdit) (d editDifference) {
	original, copied = slices.Clone(original), slices.Clone(copied)
	for _, name := range []func(string) string{path.Clean, path.Base} {
		unpaired := map[string][]int{}
		for i, edit := range copied {
			unpaired[name(edit.path)] = append(unpaired[name(edit.path)], i)
		}
		original = slices.DeleteFunc(original, func(edit fileEdit) bool {
			twins := unpaired[name(edit.path)]
			if len(twins) == 0 {
				return false
			}
			twin := &copied[twins[0]]
			if twin.patch != edit.patch && !twin.isUnreadable && !edit.isUnreadable {
				d.changed = append(d.changed, edit.path)
			}
			twin.path, unpaired[name(edit.path)] = "", twins[1:]
			return true
		})
		copied = slices.DeleteFunc(copied, func(edit fileEdit) bool { return edit.path == "" })
	}
	for _, edit := range original {
		d.lacking = append(d.lacking, edit.path)
		d.lacksMoreThanChangelog = d.lacksMoreThanChangelog || !edit.class.IsChangelog()
	}
	for _, edit := range copied {
		d.extra = append(d.extra, edit.path)
	}
	return d
}

func (d editDifference) describe() (lines []string) {
	add := func(what string, paths []string) {
		if len(paths) > 0 {
			lines = append(lines, what+" "+inWords(paths))
		}
	}
	add("leaves out", d.lacking)
	add("also changes", d.extra)
	add("changes other lines in", d.changed)
	return lines
}
