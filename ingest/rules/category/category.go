// Package category tells, from a change's message and files, where it belongs in release notes,
// and whether it is a fix.
package category

import (
	"fmt"

	"rocaudit/store/model"
)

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
	Class          model.PathClass
	Added, Deleted int // lines
	IsNew          bool
	IsUnedited     bool // only renamed, or given another mode
	SetsVersion    bool // the product's own version number changed in it
}

// Of returns the category of a change.
func (c *Classifier) Of(change Change) model.Category {
	for _, rule := range c.rules {
		if rule.matches(change) {
			return rule.category
		}
	}
	subject, files := readSubject(change.Title), countFiles(change.Files)
	switch {
	case isVersionBump(subject, files):
		return model.Version
	case files.all > 0 && files.product.files == 0:
		return bySupportingFiles(subject, files)
	}
	if category := inPassing(subject, files); category != "" {
		return category
	}
	if namesOnlyAFile(change) {
		return model.Other
	}
	return productCategory(subject, files, change.Body)
}
