// Package category tells, from a change's message and files, where it belongs in release notes,
// and whether it is a fix.
package category

import (
	"fmt"
	"slices"
	"strings"

	"rocaudit/ingest/parse/paths"
)

// Category is a heading of the release notes. The values are stored.
type Category string

// The categories. Those from Added to Fixed are what users of a library notice.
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

var all = []Category{Added, Changed, Removed, Optimized, Fixed, Other, Docs, Build, CI, Tests, Cleanup, Version}

// IsForUsers reports whether release notes show such changes in the open.
func (c Category) IsForUsers() bool {
	return slices.Contains([]Category{Added, Changed, Removed, Optimized, Fixed, Other}, c)
}

// isKindOfFile reports whether the category is that of a kind of supporting file.
func (c Category) isKindOfFile() bool { return c == Docs || c == Build || c == CI || c == Tests }

// Parse returns the category of a name in any letter case, or of its heading in the notes.
func Parse(name string) (Category, error) {
	switch category := Category(strings.ToLower(strings.TrimSpace(name))); {
	case slices.Contains(all, category):
		return category, nil
	case category == "resolved issues":
		return Fixed, nil
	case category == "documentation":
		return Docs, nil
	}
	names := make([]string, len(all))
	for i, category := range all {
		names[i] = string(category)
	}
	return "", fmt.Errorf("unknown category %q; choose one of %s", name, strings.Join(names, ", "))
}

// Classifier gives changes their categories. It is safe for concurrent use.
type Classifier struct{ rules []compiledRule }

// New returns a classifier that tries the rules, in order, before its own.
func New(rules []Rule) (*Classifier, error) {
	var c Classifier
	for i, rule := range rules {
		compiled, err := rule.compile()
		if err != nil {
			return nil, fmt.Errorf("category rule %d: %w", i+1, err)
		}
		c.rules = append(c.rules, compiled)
	}
	return &c, nil
}

// Change is what the rules see of a change.
type Change struct {
	Title string // without tickets
	Body  string // the message below its subject
	Files []File
}

// File is a file of a change.
type File struct {
	Path           string // within the component, without a monorepo's folder
	Class          paths.Class
	Added, Deleted int // lines
	IsNew          bool
	IsUnedited     bool // only renamed, or given another mode
	SetsVersion    bool // the product's own version number changed in it
}

// Of returns the category of a change.
func (c *Classifier) Of(change Change) Category {
	for _, rule := range c.rules {
		if rule.matches(change) {
			return rule.category
		}
	}
	subject, files := readSubject(change.Title), countFiles(change.Files)
	switch {
	case isVersionBump(subject, files):
		return Version
	case files.all > 0 && files.product.files == 0:
		return bySupportingFiles(subject, files)
	}
	if category := inPassing(subject, files); category != "" {
		return category
	}
	if namesOnlyAFile(change) {
		return Other
	}
	return productCategory(subject, files, change.Body)
}
