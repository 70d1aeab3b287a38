package model

import (
	"fmt"
	"slices"
	"strings"
)

// Category is the heading under which release notes file a change.
type Category string

// The categories. Those from Added to Other are what users of a library notice.
const (
	Added     Category = "added"
	Changed   Category = "changed"
	Removed   Category = "removed"
	Optimized Category = "optimized"
	Fixed     Category = "fixed"
	Other     Category = "other" // the title says nothing
	Docs      Category = "docs"
	Build     Category = "build"
	CI        Category = "ci"
	Tests     Category = "tests"
	Cleanup   Category = "cleanup"
	Version   Category = "version"
)

// Categories are all of them, in the order of the notes.
var Categories = []Category{Added, Changed, Removed, Optimized, Fixed, Other, Docs, Build, CI, Tests, Cleanup, Version}

// categoryHeadings are those of the notes that differ from the category's name.
var categoryHeadings = map[string]Category{"resolved issues": Fixed, "documentation": Docs, "cleanups": Cleanup}

// ParseCategory takes a name in any letter case, or its heading in the notes.
func ParseCategory(name string) (Category, error) {
	lower := strings.ToLower(strings.TrimSpace(name))
	if category, isHeading := categoryHeadings[lower]; isHeading {
		return category, nil
	}
	if !slices.Contains(Categories, Category(lower)) {
		return "", fmt.Errorf("unknown category %q; choose one of %s", name, strings.Join(Names(Categories), ", "))
	}
	return Category(lower), nil
}

// IsForUsers reports whether release notes show such changes in the open.
func (c Category) IsForUsers() bool {
	return slices.Contains([]Category{Added, Changed, Removed, Optimized, Fixed, Other}, c)
}

// MarshalJSON writes null for a commit that is in no change.
func (c Category) MarshalJSON() ([]byte, error) { return Optional(c).MarshalJSON() }

// Symptom is what a fix cures. It is empty for a change that is no fix.
type Symptom string

// The symptoms, the gravest first.
const (
	Crash        Symptom = "crash"
	Hang         Symptom = "hang"
	Leak         Symptom = "leak"
	OtherSymptom Symptom = "other"
)

// IsGrave reports whether the fix is of a crash, a hang or a leak.
func (s Symptom) IsGrave() bool { return s == Crash || s == Hang || s == Leak }

// PathClass is what a file is for.
type PathClass string

// The classes. The first three are the product; the others support it.
const (
	CodeFile           PathClass = "code"
	PublicHeaderFile   PathClass = "public-header"
	TuningFile         PathClass = "tuning" // tables from which a library picks its fastest kernels
	DocsFile           PathClass = "docs"   // samples too
	ChangelogFile      PathClass = "changelog"
	OtherChangelogFile PathClass = "other-changelog" // a packager's, or that of a project deep in the tree
	TestFile           PathClass = "tests"           // benchmarks too
	BuildFile          PathClass = "build"
	PackagingFile      PathClass = "packaging"
	PinFile            PathClass = "pin" // names the versions of dependencies
	VersionFile        PathClass = "version"
	CIFile             PathClass = "ci"
)

// IsProduct reports whether users run or compile against such a file.
func (c PathClass) IsProduct() bool { return c == CodeFile || c == PublicHeaderFile || c == TuningFile }

// IsChangelog reports whether the file is a changelog, whoever keeps it.
func (c PathClass) IsChangelog() bool { return c == ChangelogFile || c == OtherChangelogFile }

// IsTestOrDocument reports whether the file only checks or describes the product.
func (c PathClass) IsTestOrDocument() bool { return c == TestFile || c == DocsFile || c.IsChangelog() }

// EntryAction is what an edit of a changelog did with an entry.
type EntryAction string

// The actions.
const (
	EntryWritten  EntryAction = "wrote"
	EntryReworded EntryAction = "reworded"
	EntryRemoved  EntryAction = "removed"
)
