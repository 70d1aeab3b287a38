// Package category tells, from a change's title and paths, where it belongs in release notes.
package category

import (
	"fmt"
	"slices"
	"strings"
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

// Of returns the category of a change. The title is without tickets, and the paths are those within
// the component, without a monorepo's folder.
func (c *Classifier) Of(title string, paths []string) Category {
	for _, rule := range c.rules {
		if rule.matches(title, paths) {
			return rule.category
		}
	}
	subject, files := readSubject(title), countFiles(paths)
	switch {
	case isVersionBump(subject, files):
		return Version
	case files.areSupporting():
		return supportingCategory(subject, files)
	}
	return productCategory(subject, files)
}
