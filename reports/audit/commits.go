package audit

import (
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

func (comp *component) copiesOf(c *query.HeldChange) []query.PlacedCopy {
	if comp.copies[c.ID] == nil {
		copies, err := query.LoadPlacedCopies(comp.tx, c.InItsComponent())
		comp.fail(err)
		comp.copies[c.ID] = copies
	}
	return comp.copies[c.ID]
}

// copyWhere returns the first copy that fits, else the first.
func (comp *component) copyWhere(c *query.HeldChange, fits func(query.PlacedCopy) bool) query.PlacedCopy {
	copies := comp.copiesOf(c)
	if len(copies) == 0 { // after an error
		return query.PlacedCopy{}
	}
	return copies[max(0, slices.IndexFunc(copies, fits))]
}

func (comp *component) landedCopy(c *query.HeldChange) query.PlacedCopy {
	return comp.copyWhere(c, func(query.PlacedCopy) bool { return true })
}

// copyIn returns the copy that a tracked ref has. A release has its original, or else the copy on its branch.
func (comp *component) copyIn(c *query.HeldChange, ref query.TrackedRef) query.PlacedCopy {
	run, _ := c.At(ref)
	branches := query.RefNames(inSeriesOf(comp.branches, ref))
	return comp.copyWhere(c, func(p query.PlacedCopy) bool {
		switch {
		case run.Evidence == model.ByAncestor:
			return p.Commit == c.ID
		case ref.Kind != model.Release:
			return slices.Contains(p.Branches, ref.Name)
		}
		isOnItsBranch := slices.ContainsFunc(p.Branches, func(name string) bool {
			return slices.Contains(branches, name)
		})
		return p.Commit != c.ID && p.CommittedAt <= ref.DatedAt && (isOnItsBranch || len(p.Tags) > 0)
	})
}

func (comp *component) editsOf(p query.PlacedCopy) []query.CopyEdit {
	edits, err := p.LoadEdits(comp.tx)
	comp.fail(err)
	return edits
}

// hasFileOf reports whether a ref has had the file of one of a change's edits.
func (comp *component) hasFileOf(ref query.TrackedRef, c *query.HeldChange, edit query.CopyEdit) bool {
	found, err := edit.FileIsIn(comp.tx, ref, c.ID)
	comp.fail(err)
	return found
}

func pathsOf(edits []query.CopyEdit) []string {
	return lists.Map(edits, func(edit query.CopyEdit) string { return edit.Path })
}

// filesLine is evidence of what a commit touches.
func (comp *component) filesLine(p query.PlacedCopy) string {
	return "changes " + inWords(pathsOf(comp.editsOf(p)))
}

// whereIs says where a copy stands.
func (comp *component) whereIs(p query.PlacedCopy) string {
	refs := slices.Concat(p.Branches, p.Tags)
	if p.LandedAt != 0 {
		refs = []string{"the mainline"}
	}
	if p.Repo != comp.repo && comp.repo != 0 {
		return inWords(refs) + " of " + comp.repos[p.Repo].Name
	}
	return inWords(refs)
}

// lacksShown is how many of the changes that a ref lacks stand for them all.
const lacksShown = 3

// lacksLines is evidence that names the newest of some changes.
func (comp *component) lacksLines(changes []*query.HeldChange) (lines []string) {
	for _, c := range slices.Backward(changes[max(0, len(changes)-lacksShown):]) {
		lines = append(lines, "lacks "+comp.label(c))
	}
	return lines
}

// pickOnto returns the command that brings a copy to one of some refs. git alone can do it only in a repository that
// has both: a predecessor's commit, or a monorepo's, must be fetched and moved to another folder.
func pickOnto(p query.PlacedCopy, refs ...query.TrackedRef) string {
	if len(refs) == 0 || slices.ContainsFunc(refs, func(ref query.TrackedRef) bool { return ref.Repo == p.Repo }) {
		return "git cherry-pick -x " + query.ShortSHA(p.SHA)
	}
	return backportCommand(query.ShortSHA(p.SHA), last(refs).Name, last(refs).Component)
}

// branchOf returns the branch of a release's series, or else the ref itself.
func (comp *component) branchOf(ref query.TrackedRef) query.TrackedRef {
	if branches := query.PreferMain(inSeriesOf(comp.branches, ref)); ref.Kind == model.Release && len(branches) > 0 {
		return last(branches)
	}
	return ref
}
