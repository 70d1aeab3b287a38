// Package gaps says what is new in a ref, what it lacks, and whether that matters.
//
// Its answers are about one change and one ref, and never about a pair of refs. So any range A..B can be read from
// them: new is what B lists and A did not have, and lost is what A had in effect and B has lost.
package gaps

import (
	"slices"

	"rocaudit/ingest/rules/release/content"
	"rocaudit/ingest/rules/release/tracked"
)

// Find fills in the Gaps of each change of a project whose holdings are known.
func Find(files *content.Files) {
	for _, c := range files.Changes {
		markListed(c)
		markProvisional(c, files.Project)
		markCovered(c, files.Project)
	}
	findLosses(files)
	judgeBackports(files)
}

// markCovered looks at the refs that should have a landed change: every mainline, and for a fix the release branches.
func markCovered(c *tracked.Change, p *tracked.Project) {
	if !c.Landed() || len(c.Reverts)+len(c.Contains)+len(c.Relands)+len(c.Alike) == 0 {
		return
	}
	expected := p.Mainlines
	if c.IsFix {
		expected = expected.Union(p.ReleaseBranches)
	}
	for index := range expected.Without(c.Held()).All() {
		if isCovered(c, index) {
			c.Covered = c.Covered.With(index)
		}
	}
}

// isCovered reports whether the history of a ref that lacks a change has it in another form, or has no use for it.
func isCovered(c *tracked.Change, index int) bool {
	isInEffect := func(other *tracked.Change) bool { return other.InEffect.Has(index) }
	isLacking := func(other *tracked.Change) bool { return !other.Held().Has(index) }

	revertsNothingThere := len(c.Reverts) > 0 && !slices.ContainsFunc(c.Reverts, isInEffect)
	hasEveryPart := len(c.Contains) > 0 && !slices.ContainsFunc(c.Contains, isLacking)
	hasFirstAttempt := slices.ContainsFunc(c.Relands, isInEffect)
	return revertsNothingThere || hasEveryPart || hasFirstAttempt || slices.ContainsFunc(c.Alike, isInEffect)
}
