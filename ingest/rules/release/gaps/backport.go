package gaps

import (
	"rocaudit/ingest/rules/release/content"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// judgeBackports finds the mainline's fixes that a branch lacks and has no need of.
func judgeBackports(files *content.Files) {
	if files.IsMonorepo {
		return
	}
	for branch := range files.ReleaseBranches.Union(files.Refs.OfKind(model.Commit)).All() {
		for _, c := range files.Changes {
			isMissing := c.IsFix && c.Landed() && !c.IsDrop && !c.Held().Has(branch) && !c.Covered.Has(branch)
			if isMissing && !needs(files, branch, c) {
				c.Unneeded = c.Unneeded.With(branch)
			}
		}
	}
}

func needs(files *content.Files, branch int, fix *tracked.Change) bool {
	if ref := files.Refs[branch]; ref.IsUpcoming && ref.Previous != tracked.None && fix.Held().Has(ref.Previous) {
		return files.ShowsMissing(fix, ref.Previous, branch) && !files.IsCosmetic(fix)
	}
	return files.HasCodeFor(fix, branch) && !files.IsCosmetic(fix)
}
