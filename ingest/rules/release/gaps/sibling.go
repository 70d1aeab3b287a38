package gaps

import (
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release/content"
)

// InSibling is a change to code that another component carries a copy of, and still has as it was before.
type InSibling struct {
	Change            change.ID
	Source, Component *component.Component
	Path              string // in Component
}

// Sibling is a component with its files.
type Sibling struct {
	Component *component.Component
	Files     *content.Files
}

// Between returns the changes of a source that a fork of it lacks. The shared ones are those that the two mainlines
// have from the same commits.
func Between(source, fork Sibling, shared []change.ID) (found []InSibling) {
	mainline := fork.Files.NewestMainline(component.NoRepo)
	if mainline < 0 {
		return nil
	}
	files := content.NewFork(source.Files, fork.Files, mainline, shared)
	for _, c := range source.Files.Changes {
		if theirs := fork.Files.ByID[c.ID]; !c.Landed() || c.Undone || theirs != nil && theirs.Landed() {
			continue
		}
		for _, path := range files.UnmendedPaths(c) {
			found = append(found, InSibling{c.ID, source.Component, fork.Component, path})
		}
	}
	return found
}
