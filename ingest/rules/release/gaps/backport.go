package gaps

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/release/content"
	"rocaudit/ingest/rules/release/tracked"
)

// judgeBackports finds the mainline's fixes that a stream's maintained branches lack and have no need of.
func judgeBackports(files *content.Files, stream tracked.Stream) {
	if files.IsMonorepo {
		return
	}
	maintained := maintainedBranches(files.Refs, stream)
	for _, c := range files.Changes {
		if !c.IsFix || !c.Landed() || c.IsDrop {
			continue
		}
		for branch := range maintained.Without(c.Held()).Without(c.Covered).All() {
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

// maintainedBranches returns the release branches from the newest release's series on, and the one before them.
func maintainedBranches(refs tracked.Refs, stream tracked.Stream) (indexes history.Set) {
	newest, isReleased := stream.Releases.Last()
	for _, branch := range slices.Backward(slices.Collect(stream.ReleaseBranches.All())) {
		indexes = indexes.With(branch)
		if !isReleased || refs[branch].Series() < refs[newest].Series() {
			break
		}
	}
	return indexes
}
