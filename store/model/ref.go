package model

// RefKind is what a ref is to its component.
type RefKind string

// The kinds of ref. The first three are tracked: what they hold is stored.
const (
	Release       RefKind = "release"
	ReleaseBranch RefKind = "release-branch"
	Mainline      RefKind = "mainline"
	Commit        RefKind = "commit" // tracked only while a command asks for it
	Branch        RefKind = "branch"
	Tag           RefKind = "tag"
)
