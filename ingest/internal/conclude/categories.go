package conclude

import (
	"cmp"
	"strings"

	"rocaudit/ingest/internal/category"
	"rocaudit/ingest/internal/change"
)

// categoriesStage says of each change whether it is a fix, a feature and so on.
var categoriesStage = stage{draw: (*drawing).categorize}

func (c *drawing) categorize() error {
	c.categories = make([]string, len(c.h.Commits))
	for _, id := range c.changes.All {
		c.categories[id] = c.categoryOf(id)
	}
	return nil
}

func (c *drawing) categoryOf(id change.ID) string {
	override := c.override(id)
	if override.Category != "" {
		chosen, _ := category.Parse(override.Category) // validated
		return string(chosen)
	}
	original := &c.h.Commits[id]
	paths := make([]string, len(original.Files))
	for i, file := range original.Files {
		paths[i] = file.Path.Name
		for _, p := range c.layout.OfCommit[id] {
			paths[i] = strings.TrimPrefix(paths[i], p.Folder)
		}
	}
	return string(c.Classifier.Of(cmp.Or(override.Title, original.Message.Title), paths))
}
