package release

import "rocaudit/ingest/rules/release/tracked"

// Stage is how far a change has come in one component. Counts take the first two.
type Stage string

// The stages.
const (
	Landed      Stage = "landed"       // on a mainline
	ReleaseOnly Stage = "release-only" // on none, but in a release or on a release branch
	Squashed    Stage = "squashed"     // on a working branch, and taken in by a squash
	InProgress  Stage = "in-progress"  // only on other branches
)

func stageOf(c *tracked.Change) Stage {
	switch {
	case c.Landed():
		return Landed
	case c.IsBranchOnly():
		return ReleaseOnly
	case c.IsSquashed():
		return Squashed
	}
	return InProgress
}
