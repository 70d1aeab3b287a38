package model

// CopyRule is a kind of evidence that two commits are one change. It is empty for the original.
type CopyRule string

// The copy rules, strongest first.
const (
	ByConfig     CopyRule = "config"
	ByMirror     CopyRule = "mirror"
	ByChangeID   CopyRule = "change-id"
	ByCherryPick CopyRule = "cherry-pick"
	ByPatch      CopyRule = "patch"
)

// MarshalJSON writes null for the original.
func (r CopyRule) MarshalJSON() ([]byte, error) { return Optional(r).MarshalJSON() }

// Scan takes NULL for the original.
func (r *CopyRule) Scan(value any) error { return (*Optional)(r).Scan(value) }

// Stage is how far a change has come in one component. Counts take the first two.
type Stage string

// The stages, the furthest first.
const (
	Landed      Stage = "landed"       // on a mainline
	ReleaseOnly Stage = "release-only" // on none, but in a release or on a release branch
	Squashed    Stage = "squashed"     // on a working branch, and taken in by a squash
	InProgress  Stage = "in-progress"  // only on other branches
)

// MarshalJSON writes null for a commit that is in no change.
func (s Stage) MarshalJSON() ([]byte, error) { return Optional(s).MarshalJSON() }

// Status is a change's release status in one component.
type Status string

// The release statuses.
const (
	Shipped    Status = "shipped"
	Reverted   Status = "reverted" // and in effect in no release
	Unreleased Status = "unreleased"
	Unknown    Status = "unknown"
)

// Evidence is what shows that a version holds a change. It is empty where none does.
type Evidence string

// The kinds of evidence, strongest first.
const (
	ByAncestor Evidence = "ancestor"
	ByCopy     Evidence = "copy"
	BySquash   Evidence = "squash"
	ByContent  Evidence = "content"
)

// MarshalJSON writes null for no evidence.
func (e Evidence) MarshalJSON() ([]byte, error) { return Optional(e).MarshalJSON() }

// Scan takes NULL for no evidence.
func (e *Evidence) Scan(value any) error { return (*Optional)(e).Scan(value) }

// GapKind is what there is to say of a version that does not hold a change.
type GapKind string

// The kinds of gap.
const (
	Lost      GapKind = "lost"      // it misses the change, which an earlier version has in effect
	Rewritten GapKind = "rewritten" // it has lost it, and changed the same lines in another way
	Covered   GapKind = "covered"   // a branch's history has it in another form
	Unneeded  GapKind = "unneeded"  // its files have this fix's lines, or nothing that it would mend
	Uncertain GapKind = "unknown"   // it may hold the change after all
)

// LineRelation is what only lines show of a change and a later one.
type LineRelation string

// The line relations.
const (
	UndoneBy      LineRelation = "undone-by"       // it put the lines back as they were, and is not known as a revert
	BroughtBackBy LineRelation = "brought-back-by" // it put the lines in again, and is not known as a re-land
)
