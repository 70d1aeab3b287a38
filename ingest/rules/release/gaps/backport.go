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
	branches := files.ReleaseBranches.Union(files.Refs.OfKind(model.Commit))
	for _, c := range files.Changes {
		if !c.IsFix || !c.Landed() || c.IsDrop {
			continue
		}
		for branch := range branches.Without(c.Held()).Without(c.Covered).All() {
			if !needs(files, branch, c) {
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
