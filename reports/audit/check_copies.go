package audit

import (
	"fmt"
	"path"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

var copiesCheck = &check{
	name: "copies-differ", finds: "Copies of one change whose patches differ.", run: (*inspection).differingCopies,
	one: "release or branch", many: "releases and branches", needs: "a release, a release branch or a mirror",
}

// differingCopies compares the copies on other lines of history with those where the change first landed. Two copies
// on one mainline are a re-land, or the parts of a change to repositories that have since merged.
func (in *inspection) differingCopies() (found []finding) {
	in.examined = len(in.chosen()) + max(0, len(in.mainlines)-1)
	for _, c := range in.changes(in.withSeveralPatches()) {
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

// splitCopies leaves out the copies on working branches, which are drafts.
func (in *inspection) splitCopies(c *query.HeldChange) (originals, others []query.PlacedCopy) {
	for _, p := range in.copiesOf(c) {
		hasItsPatch := func(o query.PlacedCopy) bool { return o.Patch == p.Patch }
		switch {
		case len(p.Branches)+len(p.Tags) == 0:
		case len(originals) == 0 ||
			p.LandedAt != 0 && p.Repo == originals[0].Repo && p.IsMirror == originals[0].IsMirror:
			originals = append(originals, p)
		case !slices.ContainsFunc(originals, hasItsPatch) && in.takesCopy(p):
			others = append(others, p)
		}
	}
	return originals, others
}

func (in *inspection) takesCopy(p query.PlacedCopy) bool {
	return p.LandedAt != 0 || len(p.Tags) > 0 || len(in.chosenBranches) == 0 ||
		slices.ContainsFunc(in.chosenBranches, func(ref query.TrackedRef) bool {
			return slices.Contains(p.Branches, ref.Name)
		})
}

// compareCopy takes the originals together, since one copy can stand for the parts of a change to several repositories.
func (in *inspection) compareCopy(
	c *query.HeldChange, originals []query.PlacedCopy, other query.PlacedCopy,
) (f finding, differs bool) {
	original, edits := originals[0], in.editsOf(other)
	d := compareEdits(slices.Concat(lists.Map(originals, in.editsOf)...), edits)
	if ref, isKnown := in.refWith(other); isKnown {
		d.lacking = lists.Where(d.lacking, func(e query.CopyEdit) bool { return in.stillNeeds(ref, c, e) })
	}
	f = in.about(c, other, severityNote)
	f.At, f.Evidence = max(f.At, original.ArrivedAt()), d.describe()
	if len(other.Branches) > 0 {
		f.Ref = model.Optional(other.Branches[len(other.Branches)-1])
	}
	// Where the copy edits other files in their place, the branch has that code there.
	if len(d.lacking) > 0 && len(d.extra) == 0 {
		f.Severity = severityWarning.of(c)
	}
	how, originalSHA, otherSHA := "differs from", query.ShortSHA(original.SHA), query.ShortSHA(other.SHA)
	if len(edits) == 0 {
		how = "is empty, unlike"
	}
	f.Reason = fmt.Sprintf("the copy on %s %s %s on %s", in.whereIs(other), how, originalSHA, in.whereIs(original))
	f.advise("See whether that was meant:", fmt.Sprintf("git range-diff %s^! %s^!", originalSHA, otherSHA))
	if original.Repo != other.Repo {
		f.advise(fmt.Sprintf("See whether that was meant: compare %s in %s with %s in %s.",
			originalSHA, in.repos[original.Repo].Name, otherSHA, in.repos[other.Repo].Name), "")
	}
	return f, len(f.Evidence) > 0
}

// refWith returns a branch that has a copy, or else a release.
func (in *inspection) refWith(p query.PlacedCopy) (query.TrackedRef, bool) {
	for _, ref := range slices.Concat(in.branches, in.mainlines, in.releases) {
		if slices.Contains(p.Branches, ref.Name) && ref.Repo == p.Repo || slices.Contains(p.Tags, ref.Name) {
			return ref, true
		}
	}
	return query.TrackedRef{}, false
}

// stillNeeds is false of an edit that a copy was right to leave out: its ref lacks that file, or got the edit from
// another commit.
func (in *inspection) stillNeeds(ref query.TrackedRef, c *query.HeldChange, edit query.CopyEdit) bool {
	isMade, err := edit.IsMadeIn(in.tx, ref, c.ID)
	in.fail(err)
	return !isMade && (edit.IsNew || in.hasFileOf(ref, c, edit))
}

// editDifference is the files in which a copy departs from its original.
type editDifference struct{ lacking, extra, changed []query.CopyEdit }

// isKeptByEachBranch is true of the files in which branches differ by design, and that no user runs.
func isKeptByEachBranch(edit query.CopyEdit) bool {
	return edit.Class.IsTestOrDocument() || edit.Class == model.VersionFile || edit.Class == model.CIFile
}

// compareEdits pairs files by path, and then by name, since a branch can have another layout.
func compareEdits(original, copied []query.CopyEdit) (d editDifference) {
	d.lacking, d.extra = lists.Without(original, isKeptByEachBranch), lists.Without(copied, isKeptByEachBranch)
	for _, name := range []func(string) string{path.Clean, path.Base} {
		patches, isPaired := map[string][]int64{}, map[string]bool{}
		for _, edit := range d.lacking {
			patches[name(edit.Path)] = append(patches[name(edit.Path)], edit.Patch)
		}
		for _, edit := range d.extra {
			twins := patches[name(edit.Path)]
			isPaired[name(edit.Path)] = twins != nil
			if twins != nil && !slices.Contains(twins, edit.Patch) && !edit.IsUnreadable {
				d.changed = append(d.changed, edit)
			}
		}
		hasTwin := func(edit query.CopyEdit) bool { return isPaired[name(edit.Path)] }
		d.lacking, d.extra = slices.DeleteFunc(d.lacking, hasTwin), slices.DeleteFunc(d.extra, hasTwin)
	}
	return d
}

func (d editDifference) describe() (lines []string) {
	add := func(what string, edits []query.CopyEdit) {
		if len(edits) > 0 {
			lines = append(lines, what+" "+inWords(pathsOf(edits)))
		}
	}
	add("leaves out", d.lacking)
	add("also changes", d.extra)
	add("changes other lines in", d.changed)
	return lines
}
