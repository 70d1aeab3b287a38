package query

import "rocaudit/reports/render"

// Status is a change's release status in one component.
type Status string

// The release statuses.
const (
	Shipped    Status = "shipped"
	Reverted   Status = "reverted" // and in effect in no release
	Unreleased Status = "unreleased"
	Unknown    Status = "unknown"
)

// Text shows the first release of a change that shipped, else its status.
func (s Status) Text(firstRelease Optional, orEarlier bool) render.Text {
	switch s {
	case Shipped:
		return ReleaseText(firstRelease, orEarlier)
	case Reverted:
		return render.Bad(string(s))
	}
	return render.Dim(string(s))
}

// RefKind is what a tracked ref is to its component.
type RefKind string

// The kinds of tracked refs, in the order of their positions.
const (
	Release       RefKind = "release"
	ReleaseBranch RefKind = "release-branch"
	Mainline      RefKind = "mainline"
)

// Category is the heading under which release notes file a change.
type Category string

// The categories.
const (
	Added     Category = "added"
	Changed   Category = "changed"
	Removed   Category = "removed"
	Optimized Category = "optimized"
	Fixed     Category = "fixed"
	Other     Category = "other"
	Docs      Category = "docs"
	Build     Category = "build"
	CI        Category = "ci"
	Tests     Category = "tests"
	Cleanup   Category = "cleanup"
	Version   Category = "version"
)

// MarshalJSON writes null for a commit that is in no change.
func (c Category) MarshalJSON() ([]byte, error) { return Optional(c).MarshalJSON() }

// Evidence is what shows that a tracked ref holds a change. It is empty where none does.
type Evidence string

// The evidence that a report treats in a way of its own.
const (
	ByAncestor Evidence = "ancestor"
	ByCopy     Evidence = "copy"
	ByContent  Evidence = "content"
)

// MarshalJSON writes null for no evidence.
func (e Evidence) MarshalJSON() ([]byte, error) { return Optional(e).MarshalJSON() }

// Scan takes NULL for no evidence.
func (e *Evidence) Scan(value any) error { return (*Optional)(e).Scan(value) }

// CopyRule is what joined a commit to its change. It is empty for the original.
type CopyRule string

// MarshalJSON writes null for the original.
func (r CopyRule) MarshalJSON() ([]byte, error) { return Optional(r).MarshalJSON() }

// Scan takes NULL for the original.
func (r *CopyRule) Scan(value any) error { return (*Optional)(r).Scan(value) }

// Symptom is what a fix cures. It is empty for a change that is no fix.
type Symptom string

// The symptoms that a report treats in a way of its own.
const (
	Crash Symptom = "crash"
	Hang  Symptom = "hang"
	Leak  Symptom = "leak"
)

// IsGrave reports whether the fix is of a crash, a hang or a leak.
func (s Symptom) IsGrave() bool { return s == Crash || s == Hang || s == Leak }

// PathClass is what a file is for. It is empty for plain code.
type PathClass string

// The classes that a report treats in a way of its own.
const (
	ChangelogFile      PathClass = "changelog"
	OtherChangelogFile PathClass = "other-changelog"
	DocsFile           PathClass = "docs"
	TestFile           PathClass = "tests"
	PackagingFile      PathClass = "packaging"
)

// IsChangelog reports whether the file is a changelog, whoever keeps it.
func (c PathClass) IsChangelog() bool { return c == ChangelogFile || c == OtherChangelogFile }

// IsTestOrDocument reports whether the file only checks or describes the product.
func (c PathClass) IsTestOrDocument() bool { return c == TestFile || c == DocsFile || c.IsChangelog() }
